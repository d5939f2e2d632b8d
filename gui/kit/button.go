package kit

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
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
	Key              // A character of the on-screen keyboard.
	Function         // Any other key.
	Held             // A modifier key that is locked down.
)

// Button is anything that can be tapped. It is never smaller than a touch target, and a tap does not
// move the focus.
type Button struct {
	widget.BaseWidget
	// OnTap runs on a tap, Enter or Space.
	OnTap func()
	// OnTapAt, if set, is also called, with the position of the tap.
	OnTapAt func(fyne.Position)
	// Help says what the button does. With it, or with no label, a long press explains and is no tap.
	Help string
	// OnHint receives the button's name when it is pointed at or focused, and "" when that ends.
	OnHint func(name string)

	name    string
	kind    Kind
	icon    Icon
	content fyne.CanvasObject
	glyph   *canvas.Image
	label   *Label
	surface *canvas.Rectangle
	// view outlives the renderer, which Fyne drops while the button is hidden and never lays out again.
	view *fyne.Container

	alarming bool // A quiet button whose action is destructive.
	on       bool // It is a Toggle that is on, which its slider shows.
	iconOnly bool
	gap      float32 // Around the surface, and still part of the target.

	hovered, focused, selected, disabled, sunk bool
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
	b := newFaced(name, icon, Quiet, Control, onTap, func(glyph, _ fyne.CanvasObject) fyne.CanvasObject {
		return Centre(glyph)
	})
	b.iconOnly = true
	return b
}

// NewListItem makes a row of a menu, list or sidebar.
func NewListItem(label string, icon Icon, kind Kind, style TextStyle, onTap func()) *Button {
	return newFaced(label, icon, kind, style, onTap, func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		return Pad(12, 12, Row(12, glyph, Grow(label)))
	})
}

// NewPicker makes a row that shows somebody else's text, such as the folder that has been chosen.
func NewPicker(label string, icon Icon, onTap func()) *Button {
	b := NewListItem(label, icon, Standard, Control, onTap)
	b.label.foreign = true
	return b
}

// NewTab makes a button with its icon above a small label.
func NewTab(label string, icon Icon, kind Kind, onTap func()) *Button {
	return newFaced(label, icon, kind, Tag.Fixed(), onTap, func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		return Pad(4, 4, Centre(Column(2, Centre(glyph), Centre(label))))
	})
}

// NewSegment makes one of a row of tabs, which shows only its label.
func NewSegment(label string, onTap func()) *Button {
	face := func(_, label fyne.CanvasObject) fyne.CanvasObject { return Pad(8, 8, Centre(label)) }
	return newFaced(label, NoIcon, Destination, Control.Fixed(), onTap, face)
}

// NewKey makes a key that shows an icon, or its face if it has none. Keys are laid edge to edge,
// so that no touch falls between two of them.
func NewKey(name, face string, icon Icon, kind Kind) *Button {
	style := Control.Fixed()
	if utf8.RuneCountInString(face) == 1 {
		style.size = assets.Tokens.Text.CardTitle
	} else if len(face) > len("Esc") {
		style = Tag.Fixed()
	}
	b := newFaced(face, icon, kind, style, nil, func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		if icon != NoIcon {
			return Centre(glyph)
		}
		return Centre(label)
	})
	b.name = name
	b.gap = 2
	return b
}

func newFaced(
	name string, icon Icon, kind Kind, style TextStyle, onTap func(),
	face func(glyph, label fyne.CanvasObject) fyne.CanvasObject,
) *Button {
	b := NewTile(name, kind, nil, onTap)
	b.icon = icon
	b.label = NewParagraph(name, style)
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
		b.name = name
		b.icon = icon
		b.kind = kind
		if b.label != nil && kind != Held {
			b.label.SetText(name)
			SetVisible(b.glyph, icon != NoIcon)
		}
		b.restyle()
	}
}

// SetSelected marks the button as the chosen one, or as switched on.
func (b *Button) SetSelected(selected bool) { b.set(&b.selected, selected) }

// SetDisabled dims the button and makes it ignore input.
func (b *Button) SetDisabled(disabled bool) { b.set(&b.disabled, disabled) }

// SetSunk makes the button look pressed, for a control that takes the pointer on its behalf.
func (b *Button) SetSunk(sunk bool) { b.set(&b.sunk, sunk) }

// IsCharacter reports whether it is a key that types one, and so may be narrower than a touch target.
func (b *Button) IsCharacter() bool { return b.kind == Key }

// IsSelected reports what SetSelected, or a Toggle's Set, set.
func (b *Button) IsSelected() bool { return b.selected || b.on }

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
	if (pressed == b || b.sunk) && !b.disabled {
		lift = 16
	} else if b.hovered && !b.disabled {
		lift = 8
	}
	white := Colors.Title
	switch {
	case b.kind == Held:
		return Colors.Brand, Colors.Brand, Colors.OnBrand
	case b.kind == Primary || b.selected && b.kind != Destination:
		return Colors.Accent.Alpha(18 + lift), Colors.Accent.Alpha(35), Colors.AccentText
	case b.kind == Destructive:
		return Colors.Error.Alpha(18 + lift), Colors.Error.Alpha(35), Colors.ErrorText
	case b.alarming:
		return Colors.Error.Alpha(2 * lift), white.Alpha(0), Colors.ErrorText
	case b.selected:
		return white.Alpha(9 + lift/2), Colors.Border, white
	case b.kind == Key:
		return white.Alpha(13 + lift), white.Alpha(0), white
	case b.kind == Function:
		return white.Alpha(6 + lift), white.Alpha(0), Colors.Control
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
	s.FillColor = fill
	s.StrokeColor = border
	s.StrokeWidth = 1
	s.CornerRadius = Radii.Button
	switch b.kind {
	case Tile:
		s.CornerRadius = Radii.Card
	case Quiet, Destination, Key, Function, Held:
		s.CornerRadius = Radii.Input
	default:
	}
	if b.focused {
		s.StrokeColor = Colors.Accent
		s.StrokeWidth = 2
	}
	if b.label != nil {
		b.label.SetColor(text)
		SetGlyph(b.glyph, b.icon, text)
	}
	s.Refresh()
}

func (b *Button) children() []fyne.CanvasObject { return []fyne.CanvasObject{b.content} }

func (b *Button) naturalWidth() float32 { return max(widthOf(b.content), Sizes.Target) }

func (b *Button) heightFor(width float32) float32 {
	return max(HeightFor(b.content, width), Sizes.Target)
}

// MinSize implements fyne.CanvasObject.
func (b *Button) MinSize() fyne.Size {
	return b.content.MinSize().Max(fyne.NewSquareSize(Sizes.Target))
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	if b.view == nil {
		b.view = &fyne.Container{Layout: fill{}, Objects: []fyne.CanvasObject{Pad(b.gap, b.gap, b.surface), b.content}}
	}
	return widget.NewSimpleRenderer(b.view)
}
