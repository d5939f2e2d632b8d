package paint

import (
	"image"
	"image/color"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/terminal/screen"
)

var pieces = []string{
	"a", "W", "f", "j", "_", " ", " ", "漢", "😀", "❤️", "q\u0307", "─", "█", "░", "①", "\ue0b0", "\uf013", "\U0010fffd",
	"\x1b[1m", "\x1b[3m", "\x1b[3mW", "\x1b[0m", "\x1b[0m", "\x1b[2m", "\x1b[7m", "\x1b[8m", "\x1b[9m", "\x1b[53m",
	"\x1b[4:3m", "\x1b[4m", "\x1b[58:5:1m", "\x1b[58:5:2m", "\x1b[31m", "\x1b[44m", "\x1b[38;2;9;99;199m",
}

// changingRow makes one small random change to a row at a time.
type changingRow struct {
	*rand.Rand
	Row
	text []string
}

func newChangingRow(seed uint64, cols int) *changingRow {
	colors := palette
	c := &changingRow{
		Rand: rand.New(rand.NewPCG(seed, 0)), Row: Row{Cols: cols, Palette: &colors}, text: make([]string, 2*cols),
	}
	for i := range c.text {
		c.text[i] = pieces[c.IntN(len(pieces))]
	}
	return c
}

func (c *changingRow) change() {
	column := func() int { return c.IntN(c.Cols+4) - 2 }
	switch c.IntN(16) {
	case 0, 1:
		c.Cursor = &Cursor{column(), screen.CursorShape(c.IntN(3)), c.IntN(3) == 0}
	case 2:
		c.Cursor = nil
	case 3:
		c.Marks = append(c.Marks, Mark{column(), column(), color.NRGBA{200, 99, 0, 77}, c.IntN(3) == 0})
	case 4:
		c.Marks = nil
	case 5:
		c.ReverseVideo = !c.ReverseVideo
	case 6:
		*[]*uint32{&c.Palette.Foreground, &c.Palette.Background, &c.Palette.Cursor}[c.IntN(3)] = c.Uint32N(1 << 24)
	default:
		c.text[c.IntN(len(c.text))] = pieces[c.IntN(len(pieces))]
	}
	c.Line = rowOf(strings.Join(c.text, ""), c.Cols).Line
}

func TestRepaintingEqualsPaintingAfresh(t *testing.T) {
	for seed, pixels := range []float64{7, 13, 19.5} {
		p, row := painterAt(t, pixels), newChangingRow(uint64(seed), 2*stripCells+5)
		var drawn Drawn
		frame := paintRow(p, &row.Row)
		for step := range 1500 {
			row.change()
			before, again := slices.Clone(frame.Pix), row.Row
			again.Previous = &drawn
			changed := p.Row(frame, frame.bounds(), image.Point{}, &again)
			if !slices.Equal(frame.Pix, paintRow(p, &row.Row).Pix) {
				t.Fatalf("%g px, step %d: repainting %v left wrong pixels in %q", pixels, step, changed, row.text)
			}
			for i := range before {
				if before[i] != frame.Pix[i] && !image.Pt(i%frame.Width, i/frame.Width).In(changed) {
					t.Fatalf("%g px, step %d: a pixel outside %v changed", pixels, step, changed)
				}
			}
		}
	}
}

func TestClippingHidesPixelsAndChangesNone(t *testing.T) {
	p, row := painterAt(t, 13), newChangingRow(9, stripCells+9)
	var drawn Drawn
	for range 300 {
		row.change()
		whole, frame := paintRow(p, &row.Row), newFrame(300, 30)
		origin := image.Pt(row.IntN(80)-40, row.IntN(60)-25)
		clip := image.Rect(row.IntN(400)-50, row.IntN(50)-10, row.IntN(400)-50, row.IntN(50)-10)
		moved := row.Row
		moved.Previous = &drawn
		want := whole.bounds().Add(origin).Intersect(clip).Intersect(frame.bounds())
		if got := p.Row(frame, clip, origin, &moved); got != want {
			t.Fatalf("origin %v, clip %v: painted %v, want %v", origin, clip, got, want)
		}
		for i, got := range frame.Pix {
			var pixel uint32
			at := image.Pt(i%frame.Width, i/frame.Width)
			if at.In(want) {
				pixel = whole.at(at.X-origin.X, at.Y-origin.Y)
			}
			if got != pixel {
				t.Fatalf("origin %v, clip %v: pixel %v is %#x, want %#x", origin, clip, at, got, pixel)
			}
		}
	}
}

func TestTypingRepaintsTwoCells(t *testing.T) {
	p := painterAt(t, 13)
	frame := newFrame(80*p.font.width, p.font.height)
	var drawn Drawn
	expect := func(text string, from, to int) {
		t.Helper()
		row := rowOf(text, 80)
		row.Cursor, row.Previous = &Cursor{X: len(text)}, &drawn
		got := p.Row(frame, frame.bounds(), image.Point{}, row)
		if want := p.cells(image.Point{}, from, to); !got.Eq(want) {
			t.Errorf("%q: painted %v, want %v", text, got, want)
		}
	}
	expect("$ l", 0, 80)
	expect("$ ls", 3, 5)
	expect("$ ls", 0, 0)
	drawn.Forget()
	expect("$ ls", 0, 80)
}

func TestWarmPaintingAllocatesNothing(t *testing.T) {
	p, row := painterAt(t, 13), rowOf(strings.Join(pieces, "x"), 80)
	row.Previous, row.Cursor, row.Marks = &Drawn{}, &Cursor{X: 3}, []Mark{{From: 1, To: 9}}
	frame := paintRow(p, row)
	if n := testing.AllocsPerRun(50, func() {
		row.Previous.Forget()
		p.Row(frame, frame.bounds(), image.Point{}, row)
	}); n != 0 {
		t.Errorf("%v allocations a row", n)
	}
}

func TestGlyphCacheIsBounded(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	p := painterAt(t, 200)
	first, before := paintText(p, "a", 1), heap()
	for r := rune(0x2800); r <= 0x28ff; r++ { // With the styles, some 30 MB of glyphs.
		paintText(p, strings.ReplaceAll("x\x1b[1mx\x1b[3mx\x1b[22mx", "x", string(r)), 4)
	}
	if grown := heap() - before; grown > cacheBytes*5/4 || grown < cacheBytes/2 {
		t.Errorf("the heap grew by %d bytes; the cache should be full at %d", grown, cacheBytes)
	}
	if !slices.Equal(paintText(p, "a", 1).Pix, first.Pix) {
		t.Error("a letter changed after the flood")
	}
}

func TestColorsOfCells(t *testing.T) {
	const red, blue, dark = 0xfff87171, 0xff60a5fa, 0xff0a0a0a
	tint := color.NRGBA{0x85, 0x86, 0x88, 0x7f}
	for _, c := range []struct {
		name, sgr string
		row       Row
		fg, bg    uint32
	}{
		{"default", "", Row{}, foreground, background},
		{"indexed", "31;44", Row{}, red, blue},
		{"true colour", "38;2;1;2;3;48;2;4;5;6", Row{}, 0xff010203, 0xff040506},
		{"reverse", "31;7", Row{}, background, red},
		{"faint", "2;38;2;200;200;200;48;2;0;0;0", Row{}, 0xff787878, 0xff000000},
		{"hidden", "8;4;9;44", Row{}, blue, blue},
		{"reverse video", "", Row{ReverseVideo: true}, background, foreground},
		{"reverse video keeps chosen colours", "31", Row{ReverseVideo: true}, red, foreground},
		{"tint", "31", Row{Marks: []Mark{{0, 1, tint, false}}}, red, 0xff444547},
		{"solid mark", "31", Row{Marks: []Mark{{0, 1, tint, true}}}, dark, 0xff858688},
		{"block cursor", "31;44", Row{Cursor: &Cursor{}}, dark, cursorColor},
	} {
		c.row.Line, c.row.Cols, c.row.Palette = rowOf("\x1b["+c.sgr+"m▌", 1).Line, 1, &palette
		frame := paintRow(painterAt(t, 13), &c.row)
		if fg, bg := frame.at(0, 2), frame.at(frame.Width-1, 2); fg != c.fg || bg != c.bg {
			t.Errorf("%s: %#x on %#x, want %#x on %#x", c.name, fg, bg, c.fg, c.bg)
		}
	}
}

func TestCursorShapes(t *testing.T) {
	p := painterAt(t, 13) // Cells of 8 by 18.
	for _, c := range []struct {
		text   string
		cursor Cursor
		box    image.Rectangle
		pixels int
	}{
		{"", Cursor{X: 1}, image.Rect(8, 0, 16, 18), 8 * 18},
		{"", Cursor{X: 1, Shape: screen.BarCursor}, image.Rect(8, 0, 10, 18), 2 * 18},
		{"", Cursor{X: 1, Shape: screen.UnderlineCursor}, image.Rect(8, 16, 16, 18), 8 * 2},
		{"", Cursor{X: 1, Hollow: true}, image.Rect(8, 0, 16, 18), 8*18 - 6*16},
		{"\u3000", Cursor{X: 0}, image.Rect(0, 0, 16, 18), 16 * 18},
		{"\u3000", Cursor{X: 1, Hollow: true}, image.Rect(0, 0, 16, 18), 16*18 - 14*16},
		{"", Cursor{X: 3}, image.Rectangle{}, 0},
	} {
		row := rowOf(c.text, 3)
		row.Cursor = &c.cursor
		frame := paintRow(p, row)
		if box, pixels := frame.ink(frame.bounds()), frame.count(is(cursorColor)); box != c.box || pixels != c.pixels {
			t.Errorf("%+v on %q: %d pixels in %v, want %d in %v", c.cursor, c.text, pixels, box, c.pixels, c.box)
		}
	}
}

func TestFrequentAndRareColorsPaintAlike(t *testing.T) {
	p := painterAt(t, 13)
	for i, text := range []string{"\x1b[31mg", "\x1b[32;7m漢"} {
		first := paintText(p, text, 2)
		for range 2 * rampWorthUses {
			if !slices.Equal(paintText(p, text, 2).Pix, first.Pix) {
				t.Fatalf("case %d changed once its colours were frequent", i)
			}
		}
	}
}
