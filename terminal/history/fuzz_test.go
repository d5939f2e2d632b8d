package history

import (
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/screen"
)

// FuzzDocument searches, selects and follows links in any output, as our own model and as tmux would give it.
func FuzzDocument(f *testing.F) {
	f.Add("see (https://example.org/a_(b)).\n漢字 e\u0301\x1b]8;;http://a\x1b\\link\x1b]8;;\a\tend", "e")
	f.Add("👩‍👩‍👧 İß\n\x1b[31mmailto:a@b", "ß")
	f.Fuzz(func(t *testing.T, output, query string) {
		captured := wire.History{Pane: wire.Pane{Cols: 10, Rows: 2}, Screen: output}
		for i, row := range strings.Split(output, "\n") {
			captured.Rows = append(captured.Rows, wire.HistoryRow{Text: row, Wrapped: i%3 == 0})
		}
		for _, d := range []*Document{printed(output), FromSession(captured, screen.StandardWidths)} {
			matches, _ := d.Find(query)
			for _, match := range matches {
				span := d.Span(match)
				if span.From.Row < match.FirstRow || span.To.Row > match.LastRow || span.To.Before(span.From) {
					t.Errorf("the match %+v covers %+v", match, span)
				}
			}
			for cell := range 10 * min(d.Len(), 8) {
				p := Point{cell / 10, cell % 10}
				if link := d.LinkAt(p); strings.ContainsAny(link, "\n\r") {
					t.Errorf("the link at %v is %q", p, link)
				}
				d.Text(d.Around(p, Word).Union(d.Around(p, WholeLine)))
			}
		}
	})
}
