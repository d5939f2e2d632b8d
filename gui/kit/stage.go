package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// How long the toast shows a message, and a word of confirmation.
const toastTime, confirmTime = 6 * time.Second, 1500 * time.Millisecond

// stage is the program's only stage. Controls pass it the keys that they do not use.
var stage *Stage

// Stage holds a window's content, and above it the dialogs, menus and toast.
// They are not Fyne overlays, which would take the pointer from everything else.
type Stage struct {
	View *fyne.Container
	// Toast is the object that shows passing messages.
	Toast *fyne.Container
	// Tip is the object that holds what ShowTip shows.
	Tip *fyne.Container
	// OnEscape and OnRune receive the keys that no control or dialog has used. Enter is '\r'.
	OnEscape func()
	OnRune   func(rune)
	// OnCovered is called when the first dialog or menu opens, and when the last one closes.
	OnCovered func(covered bool)
	// ShowAtOnce paints a rectangle's new colours before the next frame. It may be nil.
	ShowAtOnce func(*canvas.Rectangle)
	// Keyboard is docked below the content and dialogs, which shrink to make room for it.
	Keyboard Keyboard

	window      fyne.Window
	content     fyne.CanvasObject
	layers      []*Layer
	floor       *floor
	curtain     *curtain
	sealed      bool
	toastText   *Label
	toastShield *shield
	toastTimer  *time.Timer
}

// NewStage makes the stage for a window.
func NewStage(window fyne.Window) *Stage {
	s := &Stage{
		Tip:       &fyne.Container{Layout: fill{}, Hidden: true},
		window:    window,
		floor:     newFloor(),
		content:   Stack(),
		Keyboard:  noKeyboard{Stack()},
		toastText: NewParagraph("", Control),
	}
	s.toastShield = newShield(Stack(), nil)
	s.Toast = Stack(surface(Colors.Menu, Colors.Border, Radii.Button), s.toastShield, Pad(12, 12, s.toastText))
	s.Toast.Hide()
	s.View = Custom(s.layout)
	window.Canvas().SetOnTypedKey(s.typedKey)
	window.Canvas().SetOnTypedRune(s.typedRune)
	stage = s
	return s
}

// SetContent sets what lies under the dialogs.
func (s *Stage) SetContent(content fyne.CanvasObject) {
	s.content = content
	s.restack()
}

// Seal shows only content. Until Unseal, no dialog, menu or message appears, even for a request that
// was made earlier.
func (s *Stage) Seal(content fyne.CanvasObject) {
	s.CloseLayers()
	s.Toast.Hide()
	s.window.Canvas().Unfocus()
	s.sealed = true
	s.SetContent(content)
}

// Unseal ends Seal, with other content.
func (s *Stage) Unseal(content fyne.CanvasObject) {
	s.sealed = false
	s.SetContent(content)
}

// Front returns what the owner can act on: the top dialog or menu, or else the content.
func (s *Stage) Front() fyne.CanvasObject {
	if len(s.layers) > 0 {
		return s.layers[len(s.layers)-1].view
	}
	return s.content
}

// Scale is how many pixels a unit has.
func (s *Stage) Scale() float32 { return s.window.Canvas().Scale() }

// Covered reports whether a dialog or menu is open.
func (s *Stage) Covered() bool { return len(s.layers) > 0 }

func (s *Stage) restack() {
	s.HideTip()
	s.View.Objects = []fyne.CanvasObject{s.floor, s.content}
	for _, layer := range s.layers {
		s.View.Objects = append(s.View.Objects, layer.view)
	}
	s.View.Objects = append(s.View.Objects, s.Keyboard.View(), s.Toast, s.Tip)
	if s.curtain != nil {
		s.View.Objects = []fyne.CanvasObject{s.curtain}
		s.Focus(s.curtain)
	}
	s.Keyboard.Review()
	s.Arrange()
	if s.OnCovered != nil {
		s.OnCovered(s.Covered())
	}
}

// Arrange lays the stage out again, and keeps the focused control in view.
func (s *Stage) Arrange() {
	before := s.content.Size()
	s.View.Layout.Layout(nil, s.View.Size())
	if focused, ok := s.Focused().(fyne.CanvasObject); ok && s.content.Size() != before {
		s.Reveal(focused)
	}
	s.requestFrame()
}

// Crowds reports whether the keyboard, as it now is, leaves too little room for all that scrolls with a control.
func (s *Stage) Crowds(control fyne.CanvasObject) bool {
	s.View.Layout.Layout(nil, s.View.Size())
	scroller := scrollerAround(control)
	return scroller != nil && HeightFor(scroller, scroller.Size().Width) > scroller.Size().Height
}

// requestFrame makes Fyne draw a frame. Refreshing any object does that, so it picks a small one.
func (s *Stage) requestFrame() { s.window.Canvas().Refresh(s.Toast) }

func (s *Stage) layout(size fyne.Size) {
	if s.curtain != nil {
		s.curtain.Resize(size)
	}
	if size != s.floor.Size() {
		s.HideTip()
	}
	s.floor.Resize(size)
	keys := s.Keyboard.Fit(size)
	size.Height -= keys
	Place(s.Keyboard.View(), 0, size.Height, size.Width, keys)
	s.content.Resize(size)
	for _, layer := range s.layers {
		layer.view.Resize(size)
	}
	width := min(s.Toast.MinSize().Width, Sizes.Dialog, size.Width-32)
	Place(s.Toast, size.Width-width-16, 64, width, HeightFor(s.Toast, width))
}

// Say shows a message for a few seconds.
func (s *Stage) Say(message string, tone Tone) { s.Offer(message, tone, func() {}) }

// Confirm says for a moment that something has been done. The owner is already going on, so a tap
// reaches what it covers.
func (s *Stage) Confirm(message string) {
	s.toast(message, Success, confirmTime, func() {})
	s.toastShield.Hide()
}

// ToastTakesTaps is false for a confirmation, which lets them through.
func (s *Stage) ToastTakesTaps() bool { return s.toastShield.Visible() }

// Unsay takes a message back early, if it is still shown.
func (s *Stage) Unsay(message string) {
	if s.toastText.Text() == printable(message, true) {
		SetVisible(s.Toast, false)
	}
}

// Offer is Say for a message that leads somewhere. A tap puts any message away.
func (s *Stage) Offer(message string, tone Tone, follow func()) {
	s.toast(message, tone, toastTime, follow)
}

func (s *Stage) toast(message string, tone Tone, lasting time.Duration, follow func()) {
	if s.sealed {
		return
	}
	s.toastShield.Show()
	s.toastShield.onTap = func() {
		s.Toast.Hide()
		follow()
	}
	if s.toastTimer != nil {
		s.toastTimer.Stop()
	}
	s.toastText.SetText(message)
	s.toastText.SetColor(tone.Text())
	s.Toast.Show()
	s.Arrange()
	s.toastTimer = After(lasting, s.Toast.Hide)
}

// Report shows an error, if there is one, for a few seconds.
func (s *Stage) Report(err error) {
	if err != nil {
		s.Say(Sentence(err), Danger)
	}
}
