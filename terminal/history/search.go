package history

import (
	"regexp"
	"slices"
	"strings"
)

// MaxMatches bounds a search. Past it, the newest matches are the ones kept.
const MaxMatches = 50_000

// Match is a run of bytes in one wrapped line.
type Match struct {
	FirstRow, LastRow int // Of the whole line.
	from, to          int
}

// Find returns the occurrences of query, oldest first, and whether there were
// more than MaxMatches. Case matters only if the query has a capital.
func (d *Document) Find(query string) (matches []Match, more bool) {
	if query == "" {
		return nil, false
	}
	expression := regexp.QuoteMeta(strings.ToValidUTF8(query, "\uFFFD"))
	if query == strings.ToLower(query) {
		expression = "(?i)" + expression
	}
	pattern := regexp.MustCompile(expression)
	for row := d.Len() - 1; row >= 0 && len(matches) <= MaxMatches; {
		first, last := d.logicalLine(row)
		for _, at := range slices.Backward(pattern.FindAllStringIndex(d.joined(first, last), -1)) {
			matches = append(matches, Match{first, last, at[0], at[1]})
		}
		row = first - 1
	}
	more = len(matches) > MaxMatches
	matches = matches[:min(len(matches), MaxMatches)]
	slices.Reverse(matches)
	return matches, more
}

// Span returns the cells that m covers.
func (d *Document) Span(m Match) Span {
	return Span{d.character(d.pointAt(m.FirstRow, m.from)).From, d.character(d.pointAt(m.FirstRow, m.to-1)).To}
}

// pointAt returns the cell that holds a byte of the line that starts at row.
func (d *Document) pointAt(row, offset int) Point {
	for offset >= len(d.rows[row].Text) {
		offset -= len(d.rows[row].Text)
		row++
	}
	line, text := d.Line(row), d.rows[row].Text
	col, passed := 0, 0
	for ; col < d.Pane.Cols-1; col++ {
		if text[passed] == '\t' && (col+1)%8 != 0 && passed < offset {
			continue // Newer versions of tmux keep a tab as one byte for all its cells.
		}
		passed += len(line.Grapheme(col))
		if passed > offset {
			break
		}
	}
	return Point{row, col}
}
