package rich_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

func drawn(t *rich.Text) (texts []*canvas.Text) {
	for _, object := range test.WidgetRenderer(t).Objects() {
		if text, isText := object.(*canvas.Text); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

func letters(text string) string { return strings.Join(strings.Fields(text), "") }

func TestWrappedTextIsAllThereAndWithinItsWidth(t *testing.T) {
	words := []string{"a ", "tide ", "WAVY ", "  ", "é", "naïve ", "**", "/usr/local/share/archipelago/", "=> ", "\t"}
	random := rand.New(rand.NewPCG(1, 2))
	guitest.Run(t, "seeded", func(*guitest.Window) {
		for range 150 {
			var line wire.Line
			for range 1 + random.IntN(6) {
				span := wire.Span{Bold: random.IntN(4) == 0, Code: random.IntN(4) == 0}
				for range random.IntN(12) {
					span.Text += words[random.IntN(len(words))]
				}
				line = append(line, span)
			}
			width := float32(60 + random.IntN(700))
			for _, text := range []*rich.Text{rich.Prose(line), rich.Code(line)} {
				text.Resize(fyne.NewSize(width, text.HeightFor(width)))
				var shown string
				for _, piece := range drawn(text) {
					shown += piece.Text
					ink := *piece
					ink.Text = strings.TrimRight(piece.Text, " ")
					// Kerning may take a little of the margin that every text has around it.
					if end := piece.Position().X + ink.MinSize().Width; end > width+8 {
						t.Fatalf("%q ends at %g, past %g", piece.Text, end, width)
					}
				}
				if letters(shown) != letters(line.String()) {
					t.Fatalf("at %g, %q is drawn as %q", width, line, shown)
				}
			}
		}
	})
}

func TestCharactersThatCouldDisguiseTextAreDrawnAsMarks(t *testing.T) {
	guitest.Run(t, "output", func(*guitest.Window) {
		text := rich.Code(rich.Plain("safe\u202e\x1b[2K\rrm\r\n")...)
		text.Resize(fyne.NewSize(400, 20))
		if got := drawn(text)[0].Text; got != "safe¤¤[2K¤rm" {
			t.Errorf("it is drawn as %q", got)
		}
	})
}

func TestOnlyTheLinesInViewAreDrawn(t *testing.T) {
	guitest.Run(t, "list", func(w *guitest.Window) {
		var lines []wire.Line
		for n := range 20_000 {
			lines = append(lines, wire.Line{{Text: fmt.Sprint("line ", n)}})
		}
		text := rich.Code(lines...)
		list := kit.NewList(strings.Clone, func(string) fyne.CanvasObject { return kit.Below(100, text) })
		w.Stage.SetContent(kit.AtLeast(fyne.Size{}, list.View))
		list.Show([]string{"all"})
		w.Settle()
		list.View.ScrollTo(100 + 7000*kit.Code.LineHeight())
		if shown := drawn(text); shown[0].Text != "line 7000" || len(shown) > 50 || len(shown) < 45 {
			t.Errorf("%d lines are drawn, from %q", len(shown), shown[0].Text)
		}
	})
}

func TestAnExcerptMarksWhatWasSoughtInAnyCase(t *testing.T) {
	// The capital İ has more bytes than its small letter.
	line, found := rich.Excerpt("İİİ the Tide\nis in", "tIDE")
	if !found || line[1].Text != "Tide" || !line[1].Marked || line.String() != "İİİ the Tide is in" {
		t.Errorf("got %+v", line)
	}
}
