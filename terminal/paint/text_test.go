package paint

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func colorful(pixel uint32) bool {
	r, g, b := uint8(pixel>>16), uint8(pixel>>8), uint8(pixel)
	return max(r, g, b)-min(r, g, b) > 60
}

func inkOf(p *Painter, text string, cols int) image.Rectangle {
	frame := paintText(p, text, cols)
	return frame.ink(frame.bounds())
}

// distinct fails if any two of the texts paint alike.
func distinct(t *testing.T, p *Painter, texts ...string) {
	t.Helper()
	for i, a := range texts {
		for _, b := range texts[:i] {
			if slices.Equal(paintText(p, a, 4).Pix, paintText(p, b, 4).Pix) {
				t.Errorf("%+q and %+q look the same", a, b)
			}
		}
	}
}

func TestLettersSitOnThePixelGrid(t *testing.T) {
	for _, scale := range scales {
		p := painterAt(t, 13*scale)
		f := p.font
		for _, sgr := range []string{"", "\x1b[1m", "\x1b[3m"} {
			for letters, height := range map[string]int{"acemnorsuvwxz": f.xHeight, "BCEGHOSTZ0238": f.capHeight} {
				for _, r := range letters {
					if box := inkOf(p, sgr+" "+string(r), 3); box.Max.Y != f.baseline || box.Dy() != height {
						t.Errorf("scale %g: %q covers %v, want %d rows above row %d",
							scale, sgr+string(r), box, height, f.baseline)
					}
				}
			}
		}
		for _, text := range []string{"E", "=", "-"} {
			frame := paintText(p, text, 1)
			for y := range frame.Height {
				if pixel := frame.at(f.width/2, y); pixel != foreground && pixel != background {
					t.Errorf("scale %g: a bar of %q is blurred into row %d", scale, text, y)
				}
			}
		}
		if box := inkOf(p, "H", 1); max(box.Min.X-(f.width-box.Max.X), f.width-box.Max.X-box.Min.X) > 1 {
			t.Errorf("scale %g: H at %v is off centre", scale, box)
		}
	}
}

func TestEveryRenditionLooksDifferent(t *testing.T) {
	var texts []string
	for _, sgr := range strings.Fields("0 1 2 3 1;3 7 8 9 53 4 4:2 4:3 4:4 4:5 4;58:5:1") {
		texts = append(texts, "\x1b["+sgr+"mag")
	}
	for _, scale := range scales {
		distinct(t, painterAt(t, 13*scale), texts...)
	}
}

func TestItalicOverhangSurvivesTheNextBackground(t *testing.T) {
	p := painterAt(t, 26)
	frame := paintText(p, "\x1b[3mW\x1b[48;2;5;6;8m ", 2)
	if box := frame.ink(frame.bounds()); box.Max.X <= p.font.width {
		t.Errorf("the ink ends at %d, inside a cell of %d", box.Max.X, p.font.width)
	}
}

func TestUnderlinesRunUnbroken(t *testing.T) {
	for pixels := 8.0; pixels <= 40; pixels++ {
		p := painterAt(t, pixels)
		for style := 1; style <= 3; style++ {
			frame := paintText(p, "\x1b[4:"+strconv.Itoa(style)+"m \u3000 ", 4)
			previous := frame.ink(image.Rect(0, 0, 1, frame.Height))
			for x := 1; x < frame.Width; x++ {
				column := frame.ink(image.Rect(x, 0, x+1, frame.Height))
				if !column.Overlaps(previous.Add(image.Pt(1, 0))) {
					t.Fatalf("%g px, style %d: broken at column %d", pixels, style, x)
				}
				previous = column
			}
		}
	}
}

func TestCombiningMarksSitOnTheirLetter(t *testing.T) {
	p := painterAt(t, 26)
	if !slices.Equal(paintText(p, "e\u0301", 2).Pix, paintText(p, "é", 2).Pix) {
		t.Error("a composed and a decomposed é differ")
	}
	for _, c := range []struct {
		base, mark string
		above      bool
	}{
		{"q", "\u0307", true}, {"Q", "\u0307", true}, {"x", "\u0304", true},
		{"g", "\u0303", true}, {"m", "\u0325", false},
	} {
		plain, marked := inkOf(p, " "+c.base, 3), inkOf(p, " "+c.base+c.mark, 3)
		beyond := marked.Max.Y - plain.Max.Y
		if c.above {
			beyond = plain.Min.Y - marked.Min.Y
		}
		if beyond < 3 || marked.Min.X != plain.Min.X || marked.Max.X != plain.Max.X {
			t.Errorf("%+q covers %v, and the letter alone %v", c.base+c.mark, marked, plain)
		}
	}
}

func TestEmojiAreColoredAndJoined(t *testing.T) {
	needFont(t, emojiFont)
	for _, scale := range scales {
		p := painterAt(t, 13*scale)
		for _, emoji := range []string{"😀", "👍🏽", "👩‍💻", "🇬🇧", "🏳️‍🌈", "❤️"} {
			frame := paintText(p, " "+emoji, 6)
			box := frame.ink(frame.bounds())
			if frame.count(colorful) < 20 || !box.In(p.cells(image.Point{}, 1, 3)) || box.Dx() <= p.font.width {
				t.Errorf("scale %g: %+q has %d coloured pixels in %v", scale, emoji, frame.count(colorful), box)
			}
		}
	}
	p := painterAt(t, 13)
	distinct(t, p, "👍", "👍🏽", "👩", "👩‍💻", "🇬🇧", "🇬🇷", "❤", "❤️", "1", "1️⃣")
	for _, text := range []string{"⚠", "⚡\ufe0e", "#", "©", "⏺"} {
		if paintText(p, text, 2).count(colorful) != 0 {
			t.Errorf("%+q should take the text's colour", text)
		}
	}
}

func TestIdeographsFillTheirTwoCells(t *testing.T) {
	needFont(t, cjkFont)
	for _, scale := range scales {
		p := painterAt(t, 13*scale)
		for _, text := range []string{"漢", "あ", "한", "\x1b[1m漢"} {
			if box := inkOf(p, " "+text, 4); !box.In(p.cells(image.Point{}, 1, 3)) || box.Dx() <= p.font.width {
				t.Errorf("scale %g: %q covers %v", scale, text, box)
			}
		}
		distinct(t, p, "漢", "字", "あ", "한", "\x1b[1m漢", "\x1b[3m漢")
	}
}

func TestOversizeSymbolsAreFitted(t *testing.T) {
	needFont(t, ":charset=27f9 2460")
	p := painterAt(t, 26)
	for _, text := range []string{"⟹", "①"} {
		cell := p.cells(image.Point{}, 2, 3)
		if box := inkOf(p, "  "+text, 5); box.Empty() || !box.In(cell.Inset(-p.font.width/8-1)) {
			t.Errorf("%s covers %v; its cell is %v", text, box, cell)
		}
	}
}

func TestWhatNoFontHasIsABox(t *testing.T) {
	p := painterAt(t, 13)
	frame := paintText(p, "\U0005fff0", 1)
	box := frame.ink(frame.bounds())
	if box.Dy() != p.font.capHeight || frame.count(is(foreground)) != 2*(box.Dx()+box.Dy())-4 {
		t.Errorf("%d pixels in %v are not a hollow box", frame.count(is(foreground)), box)
	}
	if box := inkOf(p, "\u00a0\u2003\u3000", 4); !box.Empty() {
		t.Errorf("spaces have ink at %v", box)
	}
}
