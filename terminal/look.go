package terminal

import (
	"cmp"
	"image/color"
	"reflect"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/terminal/paint"
	"archipelago-terminal/terminal/screen"
)

// look is the font and colours in force.
type look struct {
	font      *paint.Font // Nil until the window's scale is known.
	palette   screen.Palette
	selection color.NRGBA
}

// fontKey is what a font was made for.
type fontKey struct {
	family string
	pixels float64
}

func newLook(a wire.Appearance) look {
	tokens := assets.Tokens.Terminal
	var ansi [16]uint32
	for i, c := range tokens.ANSI {
		if i < len(a.ANSI) {
			c = override(c, a.ANSI[i])
		}
		ansi[i] = packed(c)
	}
	selection := override(tokens.Selection, a.Selection)
	if selection.A == 0xff {
		selection.A = tokens.Selection.A // An opaque tint could hide the text.
	}
	return look{
		selection: color.NRGBA(selection),
		palette: screen.NewPalette(packed(override(tokens.Foreground, a.Foreground)),
			packed(override(tokens.Background, a.Background)), packed(override(tokens.Cursor, a.Cursor)), ansi),
	}
}

func override(c assets.Color, written string) assets.Color {
	_ = c.UnmarshalText([]byte(written)) // Overrides come validated, and an empty one leaves c.
	return c
}

func packed(c assets.Color) uint32 { return uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B) }

// SetAppearance applies the owner's font and palette.
func (t *Terminal) SetAppearance(a wire.Appearance) {
	if reflect.DeepEqual(a, t.appearance) {
		return
	}
	t.appearance = a
	next := newLook(a)
	t.change(func() {
		if next.palette != t.look.palette {
			t.screen.SetPalette(next.palette)
		}
		next.font = t.look.font
		t.look = next
	})
	t.Refresh()
}

// ChosenFontSize returns the size of the text in units, or 0 for the default.
func (t *Terminal) ChosenFontSize() float64 { return t.appearance.FontSize }

func (t *Terminal) fontSize() float64 {
	return cmp.Or(t.appearance.FontSize, assets.Tokens.Terminal.FontSize)
}

// StepFontSize makes the text larger or smaller by some units.
func (t *Terminal) StepFontSize(by float64) {
	t.chooseFontSize(min(max(t.fontSize()+by, wire.MinFontSize), wire.MaxFontSize))
}

func (t *Terminal) chooseFontSize(size float64) {
	t.appearance.FontSize = size
	t.Refresh()
	call(t.events.FontSizeChanged)
}

// fontFor returns the font for a scale, making it only when that or the owner's choice has changed.
func (t *Terminal) fontFor(scale float32) *paint.Font {
	key := fontKey{t.appearance.FontFamily, t.fontSize() * float64(scale)}
	if key == t.fontKey {
		return t.look.font
	}
	t.fontKey = key
	font, err := paint.NewFont(paint.FontOptions{Family: key.family, Pixels: key.pixels})
	if err != nil {
		t.fail(err)
	}
	return font
}
