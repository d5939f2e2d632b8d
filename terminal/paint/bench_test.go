package paint

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/terminal/screen"
)

const benchCols, benchRows = 160, 47

// fullScreen fills every cell, from a function that gives the text of character number i.
func fullScreen(cellsEach int, character func(i int) string) []screen.Line {
	var text strings.Builder
	for i := range benchRows * benchCols / cellsEach {
		text.WriteString(character(i))
		if (i+1)%(benchCols/cellsEach) == 0 {
			text.WriteByte('\n')
		}
	}
	return screen.ParseRows(text.String(), benchCols)
}

func prose(i int) string {
	const text = "The quick brown fox jumps over the lazy dog, 0123456789 times (if x >= y). "
	return text[i%len(text):][:1]
}

func ideograph(i int) string { return string(rune(0x4e00 + i)) }

func screenFrame(p *Painter) Frame { return newFrame(benchCols*p.font.width, benchRows*p.font.height) }

func BenchmarkWarmScreen(b *testing.B) {
	for _, c := range []struct {
		name  string
		lines []screen.Line
	}{
		{"blank", make([]screen.Line, benchRows)},
		{"prose", fullScreen(1, prose)},
		{"truecolor", fullScreen(1, func(i int) string {
			return fmt.Sprintf("\x1b[38;2;%d;200;%d;48;2;%d;20;40m%c", i%256, i*7%256, i*3%256, '!'+i%94)
		})},
		{"boxes", fullScreen(1, func(i int) string { return string(rune(0x2500 + i%160)) })},
		{"cjk", fullScreen(2, ideograph)},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := painterAt(b, defaultPixels)
			frame := screenFrame(p)
			paintLines(p, frame, c.lines, benchCols)
			b.ReportAllocs()
			for b.Loop() {
				paintLines(p, frame, c.lines, benchCols)
			}
		})
	}
}

func BenchmarkUnchangedScreen(b *testing.B) {
	p, lines := painterAt(b, defaultPixels), fullScreen(1, prose)
	frame, drawn := screenFrame(p), make([]Drawn, benchRows)
	for b.Loop() {
		for y := range lines {
			row := Row{Line: &lines[y], Cols: benchCols, Palette: &palette, Previous: &drawn[y]}
			p.Row(frame, frame.bounds(), image.Pt(0, y*p.font.height), &row)
		}
	}
}

// BenchmarkColdGlyphs paints characters that the painter has not seen, from fonts already open.
func BenchmarkColdGlyphs(b *testing.B) {
	for _, c := range []struct {
		name, font string
		distinct   int
		character  func(int) string
	}{
		{"cjk", cjkFont, benchRows * benchCols / 2, ideograph},
		{"emoji", emojiFont, 187, func(i int) string { return string(rune(0x1f442 + i%187)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			needFont(b, c.font)
			lines, frame := fullScreen(2, c.character), screenFrame(painterAt(b, defaultPixels))
			b.ReportAllocs()
			for b.Loop() {
				paintLines(painterAt(b, defaultPixels), frame, lines, benchCols)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*c.distinct), "µs/glyph")
		})
	}
}

// BenchmarkFirstRow is a new font and painter, and their first line of text.
func BenchmarkFirstRow(b *testing.B) {
	text, err := os.ReadFile("testdata/sampler.txt")
	if err != nil {
		b.Fatal(err)
	}
	row := rowOf(string(text), 100)
	for b.Loop() {
		paintRow(painterAt(b, defaultPixels), row)
	}
}
