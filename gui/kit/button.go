package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/assets"
)

// Kind is a button's purpose, which sets its colours.
type Kind int

// The kinds of button.
const (
	Standard    Kind = iota
	Primary          // The one action that a screen or dialog is for.
	Destructive      // Ends or removes something.
	Quiet            // No surface until it is pointed at: toolbars, menus, list rows.
	Destination      // A navigation entry; white when selected.
	Tile             // A card that can be tapped.
)

// pressed is the button under a finger that has not yet lifted or begun to scroll.
var pressed *Button

// Button is anything that can be tapped. It is never smaller than a touch
// target, and a tap leaves the keyboard focus where it was.
type Button struct {
	widget.BaseWidget
	// OnTap runs on a tap, Enter or Space.
	OnTap func()
	// OnHint hears the button's name while it is pointed at or focused, and then "".
	OnHint func(name string)

	name    string
	kind    Kind
	icon    Icon
	content fyne.CanvasObject
	glyph   *canvas.Image
	label   *Label
	surface *canvas.Rectangle

	alarming bool // A quiet button whose action is destructive.

	hovered, focused, selected, disabled bool
}

// NewTile makes a button of any content. Its name is not shown.
func NewTile(name string, kind Kind, content fyne.CanvasObject, onTap func()) *Button {
	b := &Button{name: name, kind: kind, content: content, OnTap: onTap, surface: new(canvas.Rectangle)}
	b.ExtendBaseWidget(b)
	b.restyle()
	return b
}

// NewButton makes a button with a label and, unless it is NoIcon, an icon.
func NewButton(label string, icon Icon, kind Kind, onTap func()) *Button {
	return newFaced(label, icon, kind, Control, onTap, func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		return Pad(16, 8, Centre(Row(8, glyph, Shrink(label))))
	})
}

// NewIconButton makes a square button that shows only an icon.
func NewIconButton(name string, icon Icon, onTap func()) *Button {
	return newFaced(name, icon, Quiet, Control, onTap, func(glyph, _ fyne.CanvasObject) fyne.CanvasObject {
		return Centre(glyph)
	})
}

// NewListItem makes a row of a menu, list or sidebar.
func NewListItem(label string, icon Icon, kind Kind, style TextStyle, onTap func()) *Button {
	return newFaced(label, icon, kind, style, onTap, func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		return Pad(14, 12, Row(12, glyph, Grow(label)))
	})
}

// NewTab makes a button with its icon above a small label.
func NewTab(label string, icon Icon, kind Kind, onTap func()) *Button {
	return newFaced(label, icon, kind, Tag, onTap, func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		return Pad(4, 6, Centre(Column(2, Centre(glyph), Centre(label))))
	})
}

func newFaced(name string, icon Icon, kind Kind, style TextStyle, onTap func(), face func(glyph, label fyne.CanvasObject) fyne.CanvasObject) *Button {
	b := NewTile(name, kind, nil, onTap)
	b.icon, b.label = icon, NewLabel(name, style)
	b.glyph = &canvas.Image{Resource: icon.resource(Colors.Control)}
	b.glyph.SetMinSize(fyne.NewSquareSize(20))
	b.glyph.Hidden = icon == NoIcon
	b.content = face(b.glyph, b.label)
	b.restyle()
	return b
}

// Name is what the button is called, whether or not it shows that.
func (b *Button) Name() string { return b.name }

// SetFace changes the name, icon and kind.
func (b *Button) SetFace(name string, icon Icon, kind Kind) {
	if name != b.name || icon != b.icon || kind != b.kind {
		b.name, b.icon, b.kind = name, icon, kind
		if b.label != nil {
			b.label.SetText(name)
			SetVisible(b.glyph, icon != NoIcon)
		}
		b.restyle()
	}
}

// SetSelected marks the button as the chosen one, or as switched on.
func (b *Button) SetSelected(selected bool) { b.set(&b.selected, selected) }

// SetDisabled makes the button faint and deaf.
func (b *Button) SetDisabled(disabled bool) { b.set(&b.disabled, disabled) }

// IsDisabled reports what SetDisabled set.
func (b *Button) IsDisabled() bool { return b.disabled }

func (b *Button) set(state *bool, value bool) {
	if *state != value {
		*state = value
		b.restyle()
	}
}

// colors returns the fill, border and text for the button's kind and state.
func (b *Button) colors() (fill, border, text assets.Color) {
	lift := 0
	if pressed == b {
		lift = 16
	} else if b.hovered && !b.disabled {
		lift = 8
	}
	white := Colors.Title
	switch {
	case b.kind == Primary || b.selected && b.kind != Destination:
		return Colors.Accent.Alpha(18 + lift), Colors.Accent.Alpha(35), Colors.AccentText
	case b.kind == Destructive:
		return Colors.Error.Alpha(18 + lift), Colors.Error.Alpha(35), Colors.ErrorText
	case b.alarming:
		return Colors.Error.Alpha(2 * lift), white.Alpha(0), Colors.ErrorText
	case b.selected:
		return white.Alpha(9 + lift/2), Colors.Border, white
	case b.kind == Standard:
		return white.Alpha(6 + lift), white.Alpha(12), Colors.Control
	case b.kind == Tile:
		return Colors.Card.Alpha(65 - 2*lift), white.Alpha(18 + lift), Colors.Control
	default:
		return white.Alpha(lift), white.Alpha(0), white.Alpha(78 + lift)
	}
}

func (b *Button) restyle() {
	fill, border, text := b.colors()
	if b.disabled {
		fill.A, border.A, text = fill.A/2, border.A/2, Colors.Faint
	}
	s := b.surface
	s.FillColor, s.StrokeColor, s.StrokeWidth, s.CornerRadius = fill, border, 1, Radii.Button
	switch b.kind {
	case Tile:
		s.CornerRadius = Radii.Card
	case Quiet, Destination:
		s.CornerRadius = Radii.Input
	default:
	}
	if b.focused {
		s.StrokeColor, s.StrokeWidth = Colors.Accent, 2
	}
	s.Hidden = fill.A == 0 && border.A == 0 && !b.focused // Software OpenGL pays for clear pixels too.
	if b.label != nil {
		b.label.SetColor(text)
		SetGlyph(b.glyph, b.icon, text)
	}
	s.Refresh()
}

func (b *Button) hint(shown bool) {
	if b.OnHint != nil && shown {
		b.OnHint(b.name)
	} else if b.OnHint != nil {
		b.OnHint("")
	}
}

// Tap acts as a tap does.
func (b *Button) Tap() {
	if !b.disabled && b.OnTap != nil {
		b.OnTap()
	}
}

// MouseDown implements desktop.Mouseable. Fyne's own tap is lost when a finger moves two units.
func (b *Button) MouseDown(event *desktop.MouseEvent) {
	if event.Button == desktop.MouseButtonPrimary && !stopFling() && !b.disabled {
		pressed = b
		b.restyle()
	}
}

// MouseUp implements desktop.Mouseable.
func (b *Button) MouseUp(*desktop.MouseEvent) {
	tapped := pressed == b
	cancelPress()
	if tapped {
		b.MouseOut() // A lifted finger hovers over nothing.
		b.Tap()
	}
}

func cancelPress() {
	if b := pressed; b != nil {
		pressed = nil
		b.restyle()
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(event *desktop.MouseEvent) {
	b.set(&b.hovered, event.Button == 0)
	b.hint(true)
}

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() {
	if pressed == b {
		cancelPress()
	}
	b.set(&b.hovered, false)
	b.hint(false)
}

// Cursor implements desktop.Cursorable.
func (b *Button) Cursor() desktop.Cursor { return desktop.PointerCursor }

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() {
	b.set(&b.focused, true)
	b.hint(true)
}

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() {
	b.set(&b.focused, false)
	b.hint(false)
}

// AcceptsTab implements fyne.Tabbable: the stage moves the focus, and keeps it inside a dialog.
func (b *Button) AcceptsTab() bool { return true }

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter {
		b.Tap()
	} else {
		stage.typedKey(event)
	}
}

// TypedRune implements fyne.Focusable. Space acts here, after its key event, so that none of it reaches what opens.
func (b *Button) TypedRune(r rune) {
	if r == ' ' {
		b.Tap()
	} else {
		stage.typedRune(r)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (b *Button) TypedShortcut(shortcut fyne.Shortcut) { stage.typedShortcut(shortcut) }

func (b *Button) children() []fyne.CanvasObject { return []fyne.CanvasObject{b.content} }

func (b *Button) heightFor(width float32) float32 {
	return max(HeightFor(b.content, width), Sizes.Target)
}

// MinSize implements fyne.CanvasObject.
func (b *Button) MinSize() fyne.Size {
	return b.content.MinSize().Max(fyne.NewSquareSize(Sizes.Target))
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(&fyne.Container{Layout: fill{}, Objects: []fyne.CanvasObject{b.surface, b.content}})
}
