package screen

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain seeds the property tests. The command line may override each of these.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	graphemes = []string{"a", "b", "é", "e\u0301", "ж", "中", "한", "🙂", "❤\ufe0f", "👩\u200d💻", "👍🏽", "🇬🇧"}

	// fragments are whole and broken pieces of output, for putting together in any order.
	fragments = append(strings.Split(csi(
		"word |longer than a row|中文字符|слово |\u0301|\u200d|\ufe0f|🏽|🇬|☝|𠀀|"+
			"\xe4\xb8|\xf0\x9f|\xff|\xed\xa0\x80|\xc0\x80|\u009b|\x7f|"+
			"\r|\n|\r\n|\b|\t|\a|\x0e|\x0f|\x18|\x1b|^[|\x1b]|\x1bP|\x1b\\|;|:|?|2|"+
			"\x1b6|\x1b7|\x1b8|\x1b9|\x1bD|\x1bH|\x1bM|\x1bN|\x1bc|\x1b#8|\x1b(0|\x1b(B|\x1b)0|"+
			"^[!p|^[4h|^[4l|^[?69h^[2;5s|"+
			"^[m|^[1;44m|^[4:3;58:5:9m|^[38;2;1;2;3m|\x1b]8;;https://example.com/\x1b\\|\x1b]8;;\a|"+
			"\x1b]2;✳ title\a|\x1b]52;c;aGk=\a|\x1b]4;1;#123\a|\x1b]11;?\x1b\\|\x1bP$qm\x1b\\|"+
			"^[6n|^[?7$p|^[22t|^[23t"), "|"),
		graphemes...)

	anyCols, anyRows = rapid.IntRange(MinCols, 14), rapid.IntRange(MinRows, 6)

	anySequence = rapid.Custom(func(t *rapid.T) string {
		final := rapid.SampledFrom(strings.Split("@,A,B,C,D,G,I,J,K,L,M,P,S,T,X,Z,b,d,g, @, A,'},'~,;2H,;4r,;4s", ","))
		return fmt.Sprintf("\x1b[%d%s", rapid.IntRange(0, 15).Draw(t, "count"), final.Draw(t, "final"))
	})
	anyMode = rapid.Custom(func(t *rapid.T) string {
		mode := rapid.SampledFrom([]int{3, 5, 6, 7, 45, 47, 69, 1047, 1048, 1049})
		return fmt.Sprintf("\x1b[?%d%c", mode.Draw(t, "mode"), rapid.SampledFrom([]rune("hlsr")).Draw(t, "final"))
	})
	anyPiece  = rapid.OneOf(rapid.SampledFrom(fragments), rapid.SampledFrom(graphemes), anySequence, anyMode)
	anyOutput = joined(anyPiece, 40)
)

func joined(piece *rapid.Generator[string], most int) *rapid.Generator[string] {
	join := func(pieces []string) string { return strings.Join(pieces, "") }
	return rapid.Map(rapid.SliceOfN(piece, most/4, most), join)
}

func TestAnyOutputSplitAnywhereBetweenAnyResizes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		widths := Widths(rapid.IntRange(0, int(Tmux36Widths)).Draw(t, "widths"))
		w := newTwins(anyCols.Draw(t, "cols"), anyRows.Draw(t, "rows"), widths)
		for range rapid.IntRange(1, 5).Draw(t, "writes") {
			pieceSize := func() int { return rapid.IntRange(1, 9).Draw(t, "piece") }
			if err := w.write(anyOutput.Draw(t, "output"), pieceSize); err != nil {
				t.Fatal(err)
			}
			w.resize(anyCols.Draw(t, "cols"), anyRows.Draw(t, "rows"))
			if err := w.whole.check(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestRecordingsReplayTheSameByteByByte(t *testing.T) {
	t.Parallel()
	for name := range recordings {
		w := newTwins(80, 24, StandardWidths)
		for i, page := range readPages(t, name) {
			if err := w.write(page, func() int { return 1 }); err != nil {
				t.Fatalf("%s, page %d: %v", name, i+1, err)
			}
		}
	}
}

// transcript returns the scrollback and the primary screen, with wrapped lines joined and with each character's style.
func (s *Screen) transcript() string {
	var text strings.Builder
	lines := s.everyLine()[:s.ScrollbackLen()]
	for y := range s.rows {
		lines = append(lines, s.HiddenLine(y))
	}
	for _, l := range lines {
		for x, c := range l.Cells[:l.used()] {
			if c.Attrs&WideTail == 0 {
				fmt.Fprintf(&text, "%s{%x %x %s}", l.Grapheme(x), c.FG, c.Attrs&^Wide, l.Extra(c).Link)
			}
		}
		if !l.Wrapped {
			text.WriteByte('\n')
		}
	}
	return strings.TrimRight(text.String(), "\n")
}

// The emoji that a later code point widens are left out: in the last column they stay narrow.
func TestResizesKeepTheTextAndTheCursorOnIt(t *testing.T) {
	t.Parallel()
	text := joined(rapid.SampledFrom([]string{
		"a", "two words", "e\u0301", "中", "中文字", "🙂", "👩\u200d💻",
		"\r\n", "\x1b[1;31m", "\x1b[m", "\x1b]8;;x:y\a", "\x1b]8;;\a",
	}), 24)
	rapid.Check(t, func(t *rapid.T) {
		resized := New(Options{Cols: anyCols.Draw(t, "cols"), Rows: anyRows.Draw(t, "rows"), Scrollback: 1000})
		wide := New(Options{Cols: MaxCols, Rows: 1, Scrollback: 1000})
		for range rapid.IntRange(1, 4).Draw(t, "writes") {
			output := text.Draw(t, "text")
			wide.feed(output)
			resized.feed(output)
			covered := rapid.Bool().Draw(t, "covered")
			if covered {
				resized.feed(csi("^[?1049h^[Heditor"))
			}
			resized.Resize(anyCols.Draw(t, "cols"), anyRows.Draw(t, "rows"))
			if covered {
				resized.feed(csi("^[?1049l"))
			}
			if got, want := resized.transcript(), wide.transcript(); got != want {
				t.Fatalf("after the resize:\n%s\nwant:\n%s", got, want)
			}
		}
	})
}
