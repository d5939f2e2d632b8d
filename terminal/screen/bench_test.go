package screen

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// workloads are kinds of bulk output. Each function returns a piece of a line and the cells it takes.
var workloads = []struct {
	name  string
	piece func(r *rand.Rand) (string, int)
}{
	{"Plain", word},
	{"ColorPerWord", func(r *rand.Rand) (string, int) {
		text, cells := word(r)
		return randomColor(r, 38) + text, cells
	}},
	{"ColorPerCell", func(r *rand.Rand) (string, int) { return randomColor(r, 38) + randomColor(r, 48) + "x", 1 }},
	{"CJK", func(r *rand.Rand) (string, int) { return string(0x4e00 + r.Int32N(5000)), 2 }},
	{"Unicode", func(r *rand.Rand) (string, int) {
		words := [...]string{
			"日本語", "한국어", "naïve ", "crème ", "слово ", "cafe\u0301, ", "Vie\u0323\u0302t, ",
			"🙂 🚀 ", "👩\u200d💻 ok ", "❤\ufe0f 👍🏽 ", "├─── ",
		}
		return words[r.IntN(len(words))], 6
	}},
}

func word(r *rand.Rand) (string, int) {
	n := 2 + r.IntN(8)
	return "abcdefghij"[:n] + " ", n + 1
}

func randomColor(r *rand.Rand, code int) string {
	return fmt.Sprintf("\x1b[%d;2;%d;%d;%dm", code, r.IntN(256), r.IntN(256), r.IntN(256))
}

// bulk returns about a megabyte of lines of 20 to 140 cells.
func bulk(piece func(*rand.Rand) (string, int)) []byte {
	r := rand.New(rand.NewPCG(1, 2))
	var output []byte
	for len(output) < 1<<20 {
		for room := 20 + r.IntN(120); room > 0; {
			text, cells := piece(r)
			output, room = append(output, text...), room-cells
		}
		output = append(output, "\r\n"...)
	}
	return output
}

// filledScreen returns a screen whose scrollback is full of output.
func filledScreen(output []byte, scrollback int) *Screen {
	s := New(Options{Cols: 160, Rows: 50, Scrollback: scrollback})
	for s.ScrollbackDropped() < scrollback {
		_, _ = s.Write(output)
	}
	return s
}

func BenchmarkWrite(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			output := bulk(w.piece)
			s := filledScreen(output, 10_000)
			b.SetBytes(int64(len(output)))
			b.ReportAllocs()
			for b.Loop() {
				_, _ = s.Write(output)
			}
			b.ReportMetric(float64(s.history.bytes)/1e6, "MB-scrollback")
		})
	}
}

// BenchmarkRegion scrolls lines of one word between two rows that stay, as editors and tmux do.
func BenchmarkRegion(b *testing.B) {
	output := []byte(strings.Repeat("tide\r\n", 1<<17))
	s := New(Options{Cols: 160, Rows: 50})
	_, _ = s.Write([]byte(csi("^[?1049h^[2;40r^[40H")))
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		_, _ = s.Write(output)
	}
}

func BenchmarkResize(b *testing.B) {
	s := filledScreen(bulk(word), 10_000)
	for cols := 80; b.Loop(); cols = 240 - cols {
		s.Resize(cols, 50)
	}
}

func BenchmarkParseRow(b *testing.B) {
	row := csi("^[32m$^[39m ") + strings.Repeat("make ", 6) + "\n"
	b.ReportAllocs()
	for b.Loop() {
		ParseRows(row, 80)
	}
}
