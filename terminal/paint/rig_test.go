package paint

import (
	"image"
	"os/exec"
	"strings"
	"testing"

	"archipelago-terminal/terminal/screen"
	"archipelago-terminal/test/testrig"
)

const (
	foreground  = 0xfff3f4f6
	background  = 0xff050608
	cursorColor = 0xfff7931a
)

var palette = screen.NewPalette(foreground&^opaque, background&^opaque, cursorColor&^opaque, [16]uint32{
	0x1f2430, 0xf87171, 0x4ade80, 0xfbbf24, 0x60a5fa, 0xc084fc, 0x22d3ee, 0xd1d5db,
	0x7b8494, 0xfca5a5, 0x86efac, 0xfde68a, 0x93c5fd, 0xd8b4fe, 0x67e8f9, 0xffffff,
})

// scales are those of the displays that must look crisp.
var scales = []float64{1, 1.25, 1.5, 2}

func painterAt(t testing.TB, pixels float64) *Painter {
	t.Helper()
	font, err := NewFont(FontOptions{Pixels: pixels})
	if err != nil {
		t.Fatal(err)
	}
	return NewPainter(font)
}

func newFrame(w, h int) Frame { return Frame{make([]uint32, w*h), w, h} }

func (f Frame) bounds() image.Rectangle { return image.Rect(0, 0, f.Width, f.Height) }

func (f Frame) at(x, y int) uint32 { return f.Pix[y*f.Width+x] }

// ink returns the box around the pixels of area that are not the background.
func (f Frame) ink(area image.Rectangle) (box image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if f.at(x, y) != background {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func (f Frame) count(match func(pixel uint32) bool) (n int) {
	for _, pixel := range f.Pix {
		if match(pixel) {
			n++
		}
	}
	return n
}

func is(color uint32) func(uint32) bool { return func(pixel uint32) bool { return pixel == color } }

func rowOf(styled string, cols int) *Row {
	return &Row{Line: &screen.ParseRows(styled+"\n", cols)[0], Cols: cols, Palette: &palette}
}

func paintRow(p *Painter, row *Row) Frame {
	frame := newFrame(row.Cols*p.font.width, p.font.height)
	p.Row(frame, frame.bounds(), image.Point{}, row)
	return frame
}

// paintText draws lines of text with SGR sequences.
func paintText(p *Painter, styled string, cols int) Frame {
	lines := screen.ParseRows(styled, cols)
	frame := newFrame(cols*p.font.width, len(lines)*p.font.height)
	paintLines(p, frame, lines, cols)
	return frame
}

func paintLines(p *Painter, frame Frame, lines []screen.Line, cols int) {
	for y := range lines {
		p.Row(frame, frame.bounds(), image.Pt(0, y*p.font.height), &Row{Line: &lines[y], Cols: cols, Palette: &palette})
	}
}

// needFont returns the file of an installed font that matches a fontconfig pattern, or skips the test.
func needFont(t testing.TB, pattern string) string {
	t.Helper()
	out, err := exec.Command(testrig.Need(t, "fc-list"), "--format=%{file}\n", pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	file, _, _ := strings.Cut(string(out), "\n")
	if file == "" {
		t.Skipf("no installed font matches %q", pattern)
	}
	return file
}

const emojiFont, cjkFont = "Noto Color Emoji", ":charset=6f22 3042 d55c"
