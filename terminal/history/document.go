// Package history is a pane's text at one instant, to scroll through, select
// from and search while the program goes on writing. It knows no window.
package history

import (
	"image"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/screen"
)

// pageRows is how many rows of colour are fetched at once; tmux serves that many in about 10 ms.
const pageRows = 250

// Document is the rows of one pane, oldest first; the last ones are its screen.
// Only Find may run beside other methods.
type Document struct {
	Pane wire.Pane
	// Scrolled is how many of the rows had left the screen.
	Scrolled int

	widths    screen.Widths
	rows      []wire.HistoryRow
	lines     []*screen.Line // Parsed from rows on first use.
	requested map[int]bool   // Pages of colour; nil when every row already has its own.
}

// FromScreen copies a screen model with its scrollback.
func FromScreen(s *screen.Screen) *Document {
	cols, rows := s.Size()
	pane := wire.Pane{Cols: cols, Rows: rows, Active: true, Alternate: s.Modes().Alternate}
	d := &Document{Pane: pane, Scrolled: s.ScrollbackLen()}
	add := func(count int, line func(int) *screen.Line) {
		for i := range count {
			kept := new(screen.Line)
			kept.CopyFrom(line(i))
			text := kept.Text()
			if kept.Wrapped {
				text = cellText(kept, 0, len(kept.Cells))
			}
			d.lines = append(d.lines, kept)
			d.rows = append(d.rows, wire.HistoryRow{Text: text, Wrapped: kept.Wrapped})
		}
	}
	add(d.Scrolled, s.ScrollbackLine)
	if d.Pane.Alternate {
		add(rows, s.HiddenLine)
	}
	add(rows, s.Line)
	return d
}

// FromSession takes a session's history. Its text is whole from the start; the
// colours of rows above the screen come later, through MissingColour and Colour.
func FromSession(h wire.History, widths screen.Widths) *Document {
	d := &Document{Pane: h.Pane, Scrolled: h.Scrolled, widths: widths, rows: h.Rows, requested: map[int]bool{}}
	for len(d.rows) < h.Pane.Rows {
		d.rows = append(d.rows, wire.HistoryRow{})
	}
	d.lines = make([]*screen.Line, len(d.rows))
	d.Colour(d.ScreenTop(), h.Screen)
	return d
}

// Len is the number of rows.
func (d *Document) Len() int { return len(d.rows) }

// ScreenTop is the row at the top of the pane's screen.
func (d *Document) ScreenTop() int { return len(d.rows) - d.Pane.Rows }

// Bounds is the pane's place in the terminal, in cells.
func (d *Document) Bounds() image.Rectangle { return Bounds(d.Pane) }

// Bounds is a pane's place in the terminal, in cells.
func Bounds(p wire.Pane) image.Rectangle {
	return image.Rect(p.Left, p.Top, p.Left+p.Cols, p.Top+p.Rows)
}

// Line returns a row's cells, which are never changed afterwards.
func (d *Document) Line(row int) *screen.Line {
	if d.lines[row] == nil {
		d.lines[row] = &d.widths.ParseRows(d.rows[row].Text+"\n", d.Pane.Cols)[0]
	}
	return d.lines[row]
}

// MissingColour returns a page of rows around row whose colours nobody has asked for yet.
func (d *Document) MissingColour(row int) (first, count int, ok bool) {
	page := row / pageRows
	if d.requested == nil || row < 0 || row >= d.Scrolled || d.requested[page] {
		return 0, 0, false
	}
	d.requested[page] = true
	first = page * pageRows
	return first, min(pageRows, d.Scrolled-first), true
}

// Colour gives rows from first on their colours and links. A row whose text
// differs stays plain: the session's history has moved since it was read.
func (d *Document) Colour(first int, styled string) {
	lines := d.widths.ParseRows(styled, d.Pane.Cols)
	for i := range min(len(lines), len(d.rows)-first) {
		if lines[i].Text() == d.Line(first+i).Text() {
			d.lines[first+i] = &lines[i]
		}
	}
}

// StillShows reports whether a row of the live terminal has the same text in this pane as row.
func (d *Document) StillShows(row int, live *screen.Line) bool {
	then := cellText(d.Line(row), 0, d.Pane.Cols)
	return then == cellText(live, d.Pane.Left, d.Pane.Left+d.Pane.Cols)
}

// logicalLine returns the first and last rows of the wrapped line that row is part of.
func (d *Document) logicalLine(row int) (first, last int) {
	first, last = row, row
	for first > 0 && d.rows[first-1].Wrapped {
		first--
	}
	for last < len(d.rows)-1 && d.rows[last].Wrapped {
		last++
	}
	return first, last
}

// joined is the text of rows first to last, as one line.
func (d *Document) joined(first, last int) string {
	if first == last {
		return d.rows[first].Text
	}
	var text strings.Builder
	for _, row := range d.rows[first : last+1] {
		text.WriteString(row.Text)
	}
	return text.String()
}

func cellText(line *screen.Line, from, to int) string {
	var text strings.Builder
	for x := from; x < to; x++ {
		text.WriteString(line.Grapheme(x))
	}
	return text.String()
}
