package history

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/terminal/screen"
)

// Point is a cell of a document.
type Point struct{ Row, Col int }

// Before reports whether p comes earlier than q in reading order.
func (p Point) Before(q Point) bool { return p.Row < q.Row || p.Row == q.Row && p.Col < q.Col }

// Span is the cells from From up to, but without, To, in reading order.
type Span struct{ From, To Point }

// Empty reports whether s holds no cell.
func (s Span) Empty() bool { return !s.From.Before(s.To) }

// Union is the shortest span that holds s and t.
func (s Span) Union(t Span) Span {
	if t.From.Before(s.From) {
		s.From = t.From
	}
	if s.To.Before(t.To) {
		s.To = t.To
	}
	return s
}

// Columns returns the part of a row, cols wide, that s covers.
func (s Span) Columns(row, cols int) (from, to int, ok bool) {
	from, to = 0, cols
	if row == s.From.Row {
		from = s.From.Col
	}
	if row == s.To.Row {
		to = s.To.Col
	}
	return from, to, s.From.Row <= row && row <= s.To.Row && from < to
}

// Unit is the step by which a selection grows.
type Unit int

// The units, in the order of one, two and three clicks.
const (
	Character Unit = iota
	Word
	WholeLine
)

// Around returns the unit that holds p, which is first moved inside the document.
func (d *Document) Around(p Point, unit Unit) Span {
	p = Point{min(max(p.Row, 0), d.Len()-1), min(max(p.Col, 0), d.Pane.Cols-1)}
	switch {
	case unit == WholeLine:
		first, last := d.logicalLine(p.Row)
		return Span{Point{first, 0}, Point{last, d.Pane.Cols}}
	case unit == Word && d.inWord(p):
		return d.grow(p, d.inWord)
	default:
		return d.character(p)
	}
}

func (d *Document) character(p Point) Span {
	span := Span{p, Point{p.Row, p.Col + 1}}
	attrs := d.Line(p.Row).Cell(p.Col).Attrs
	if attrs&screen.WideTail != 0 {
		span.From.Col--
	}
	if attrs&screen.Wide != 0 {
		span.To.Col++
	}
	return span
}

// inWord keeps paths, addresses and flags in one piece.
func (d *Document) inWord(p Point) bool {
	r, _ := utf8.DecodeRuneInString(d.Line(p.Row).Grapheme(d.character(p).From.Col))
	return !unicode.IsSpace(r) && !strings.ContainsRune("\"'`,;|()[]{}<>│", r)
}

// grow extends p both ways, across wrapped rows, over the cells that belong.
func (d *Document) grow(p Point, belongs func(Point) bool) Span {
	first, last := d.logicalLine(p.Row)
	cols := d.Pane.Cols
	point := func(i int) Point { return Point{i / cols, i % cols} }
	from, to := p.Row*cols+p.Col, p.Row*cols+p.Col
	for from > first*cols && belongs(point(from-1)) {
		from--
	}
	for to < (last+1)*cols-1 && belongs(point(to+1)) {
		to++
	}
	return Span{point(from), Point{to / cols, to%cols + 1}}
}

// Text returns what s covers. Wrapped rows are joined, and other rows lose their trailing blanks.
func (d *Document) Text(s Span) string {
	var text strings.Builder
	for row := s.From.Row; row <= s.To.Row; row++ {
		from, to, _ := s.Columns(row, d.Pane.Cols)
		line := d.Line(row)
		if d.rows[row].Wrapped {
			text.WriteString(cellText(line, from, min(to, len(line.Cells))))
			continue
		}
		text.WriteString(strings.TrimRight(cellText(line, from, to), " "))
		if row < s.To.Row {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// SameAt reports whether s covers the same text here as in an earlier reading of the same pane.
func (d *Document) SameAt(s Span, earlier *Document) bool {
	if d.Pane.ID != earlier.Pane.ID || s.To.Row >= d.Len() {
		return false
	}
	return d.Text(s) == earlier.Text(s)
}
