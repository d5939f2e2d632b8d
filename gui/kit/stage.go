package kit

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
)

const toastTime = 6 * time.Second

// stage is the program's one stage, which controls hand their unused keys to.
var stage *Stage

// Stage holds a window's content, and above it the dialogs, menus and toast.
// They are not Fyne overlays, which would take the pointer from everything else.
type Stage struct {
	View *fyne.Container
	// Toast is the object that shows passing messages.
	Toast *fyne.Container
	// OnEscape and OnRune hear the keys that no control or dialog has used. Enter is '\r'.
	OnEscape func()
	OnRune   func(rune)
	// OnCovered hears when the first dialog or menu opens, and when the last one closes.
	OnCovered func(covered bool)

	window     fyne.Window
	content    fyne.CanvasObject
	layers     []*Layer
	toastText  *Label
	toastTimer *time.Timer
}

// NewStage makes the stage for a window.
func NewStage(window fyne.Window) *Stage {
	s := &Stage{window: window, content: Stack(), toastText: NewParagraph("", Control)}
	s.Toast = Panel(14, s.toastText)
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

// Front returns what the owner can act on: the top dialog or menu, or else the content.
func (s *Stage) Front() fyne.CanvasObject {
	if len(s.layers) > 0 {
		return s.layers[len(s.layers)-1].view
	}
	return s.content
}

// Covered reports whether a dialog or menu is open.
func (s *Stage) Covered() bool { return len(s.layers) > 0 }

func (s *Stage) restack() {
	s.View.Objects = []fyne.CanvasObject{s.content}
	for _, layer := range s.layers {
		s.View.Objects = append(s.View.Objects, layer.view)
	}
	s.View.Objects = append(s.View.Objects, s.Toast)
	s.View.Layout.Layout(nil, s.View.Size())
	s.window.Canvas().Refresh(s.Toast) // Any object serves to ask for a frame.
	if s.OnCovered != nil {
		s.OnCovered(s.Covered())
	}
}

func (s *Stage) layout(size fyne.Size) {
	s.content.Resize(size)
	for _, layer := range s.layers {
		layer.view.Resize(size)
	}
	width := min(s.Toast.MinSize().Width, Sizes.Dialog, size.Width-32)
	Place(s.Toast, size.Width-width-16, 64, width, HeightFor(s.Toast, width))
}

// Say shows a message for a few seconds.
func (s *Stage) Say(message string, tone Tone) {
	if s.toastTimer != nil {
		s.toastTimer.Stop()
	}
	s.toastText.SetText(message)
	s.toastText.SetColor(tone.Text())
	s.Toast.Show()
	s.restack()
	s.toastTimer = time.AfterFunc(toastTime, func() { fyne.Do(s.Toast.Hide) })
}

// Report shows an error, if there is one, for a few seconds.
func (s *Stage) Report(err error) {
	if err != nil {
		s.Say(Sentence(err), Danger)
	}
}

// Layer is an open dialog or menu.
type Layer struct {
	// OnClosed runs after the layer has closed, for whatever reason.
	OnClosed func()

	stage   *Stage
	view    *fyne.Container
	body    *Scroller
	restore fyne.Focusable
}

// open shows a layer, and gives the keyboard to focus, which may be nil.
func (s *Stage) open(layer *Layer, focus fyne.Focusable) *Layer {
	layer.stage, layer.restore = s, s.window.Canvas().Focused()
	s.window.Canvas().Unfocus()
	s.layers = append(s.layers, layer)
	s.restack()
	if focus != nil {
		s.Focus(focus)
	}
	return layer
}

// Close removes the layer, and those above it, and gives the keyboard back. Closing twice is harmless.
func (l *Layer) Close() {
	s := l.stage
	index := slices.Index(s.layers, l)
	if index < 0 {
		return
	}
	if index+1 < len(s.layers) {
		s.layers[index+1].Close()
	}
	s.window.Canvas().Unfocus()
	s.layers = s.layers[:index]
	s.restack()
	if l.restore != nil {
		s.Focus(l.restore)
	}
	if l.OnClosed != nil {
		l.OnClosed()
	}
}

// CloseLayers closes every dialog and menu.
func (s *Stage) CloseLayers() {
	if s.Covered() {
		s.layers[0].Close()
	}
}
