package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

const leastMenu = 220

// Dialog is a question or form. Its title and buttons stay put while its body scrolls.
type Dialog struct {
	Title   string
	Body    []fyne.CanvasObject
	Buttons []fyne.CanvasObject
	// Wide is for code, which reads badly when it wraps.
	Wide bool
	// Alert, if any, stays in view above the buttons.
	Alert *Alert
	// Focus gets the keyboard first. It may be nil.
	Focus fyne.Focusable
}

// ShowDialog opens a dialog. Escape and its close button close it.
func (s *Stage) ShowDialog(d Dialog) *Layer {
	layer := new(Layer)
	frame := newDialogFrame(d, layer.Close)
	layer.body = frame.body
	layer.view = frame.view
	return s.open(layer, d.Focus)
}

// ShowSheet opens a dialog that draws its own surface and its own way to close. The content gets the height
// that it needs, or that of the window. moved is called whenever it changes its place or size.
func (s *Stage) ShowSheet(content fyne.CanvasObject, moved func()) *Layer {
	const widest, edge = 680, 8
	layer := new(Layer)
	scrim := newShield(canvas.NewRectangle(Colors.Scrim), nil)
	var placed box
	layer.view = Custom(func(size fyne.Size) {
		width := min(widest*textScale, size.Width-2*edge)
		height := min(HeightFor(content, width), size.Height-2*edge)
		next := box{fyne.NewPos((size.Width-width)/2, (size.Height-height)*0.4), fyne.NewSize(width, height)}
		scrim.Resize(size)
		place(content, next.at, next.size)
		if next != placed {
			placed = next
			moved()
		}
	}, scrim, content)
	return s.open(layer, nil)
}

// Ask offers an action and Cancel. The keyboard starts on Cancel, so that a stray Enter does no harm.
func (s *Stage) Ask(title string, action Action, body ...fyne.CanvasObject) *Layer {
	var layer *Layer
	cancel := NewButton("Cancel", NoIcon, Standard, func() { layer.Close() })
	confirm := NewButton(action.Name, action.Icon, action.Kind, func() {
		layer.Close()
		action.Do()
	})
	layer = s.ShowDialog(Dialog{Title: title, Body: body, Buttons: []fyne.CanvasObject{cancel, confirm}, Focus: cancel})
	return layer
}

// ShowMenuAt opens a menu at a point. An action with no name is a divider.
func (s *Stage) ShowMenuAt(at fyne.Position, actions []Action) *Layer {
	layer := new(Layer)
	items := Column(0)
	for _, action := range actions {
		if action.Name == "" {
			items.Add(Pad(8, 4, Divider()))
			continue
		}
		item := NewListItem(action.Name, action.Icon, Quiet, Control, func() {
			layer.Close()
			action.Do()
		})
		item.Help = action.Help
		item.SetDisabled(action.Disabled)
		item.SetSelected(action.Selected)
		item.alarming = action.Kind == Destructive
		item.restyle()
		items.Add(item)
	}
	panel := Panel(4, NewScroller(items))
	outside := newShield(Stack(), layer.Close)
	layer.view = Custom(func(size fyne.Size) {
		const edge = 8
		width := min(max(panel.MinSize().Width+16, leastMenu), Sizes.Dialog, size.Width-2*edge)
		height := min(HeightFor(panel, width), size.Height-2*edge)
		outside.Resize(size)
		x := max(min(at.X, size.Width-width-edge), edge)
		y := max(min(at.Y, size.Height-height-edge), edge)
		Place(panel, x, y, width, height)
	}, outside, panel)

	_, byKeyboard := s.window.Canvas().Focused().(*Button)
	s.open(layer, nil)
	if byKeyboard {
		s.moveFocus(fyne.KeyDown)
	}
	return layer
}

// ShowMenu opens a menu below a control.
func (s *Stage) ShowMenu(below fyne.CanvasObject, actions []Action) *Layer {
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(below)
	return s.ShowMenuAt(at.AddXY(max(below.Size().Width-leastMenu, 0)/2, below.Size().Height+4), actions)
}

// ScrollToTop shows the start of a dialog's body.
func (l *Layer) ScrollToTop() { l.body.ScrollTo(0) }
