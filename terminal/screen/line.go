package screen

import (
	"slices"
	"unicode/utf8"
)

// Text returns the line's text without trailing blanks.
func (l *Line) Text() string { return string(l.appendText(make([]byte, 0, 256))) }

// Grapheme returns the text at column x: " " for a blank, and "" for the tail of a wide character.
func (l *Line) Grapheme(x int) string {
	c := l.Cell(x)
	switch cluster := l.Extra(c).Cluster; {
	case c.Attrs&WideTail != 0:
		return ""
	case cluster != "":
		return cluster
	case c.Rune == 0:
		return " "
	default:
		return string(c.Rune)
	}
}

func (l *Line) appendText(text []byte) []byte {
	end := len(text)
	for _, c := range l.Cells {
		switch cluster := l.Extra(c).Cluster; {
		case c.Attrs&WideTail != 0:
		case cluster != "":
			text = append(text, cluster...)
			end = len(text)
		case c.Rune == 0 || c.Rune == ' ':
			text = append(text, ' ')
		default:
			text = utf8.AppendRune(text, c.Rune)
			end = len(text)
		}
	}
	return text[:end]
}

func blankLines(n int) []*Line {
	lines := make([]*Line, n)
	for y := range lines {
		lines[y] = new(Line)
	}
	return lines
}

// reset empties the line and keeps its memory.
func (l *Line) reset() {
	l.Cells, l.extras, l.Wrapped = l.Cells[:0], l.extras[:0], false
}

// pad makes the line at least n cells long.
func (l *Line) pad(n int) {
	if old := len(l.Cells); n > old {
		l.Cells = slices.Grow(l.Cells, n-old)[:n]
		clear(l.Cells[old:])
	}
}

// used returns the line's length without trailing blank cells.
func (l *Line) used() int {
	n := len(l.Cells)
	for n > 0 && l.Cells[n-1].front()|l.Cells[n-1].back() == 0 {
		n--
	}
	return n
}

// cut makes the left edge of column x a boundary, by blanking a wide character that lies across it.
func (l *Line) cut(x int) {
	if x < len(l.Cells) && l.Cells[x].Attrs&WideTail != 0 {
		blank := Cell{BG: l.Cells[x].BG}
		l.Cells[x-1], l.Cells[x] = blank, blank
	}
}

// truncate drops the cells from column x on.
func (l *Line) truncate(x int) {
	l.cut(x)
	l.Cells = l.Cells[:min(x, len(l.Cells))]
}

// claim returns the cells from column from up to to. They hold rubbish, so the caller must set them all.
func (l *Line) claim(from, to int) []Cell {
	if from != len(l.Cells) || to > cap(l.Cells) {
		l.cut(from)
		l.cut(to)
		l.pad(to)
	} else {
		l.Cells = l.Cells[:to]
	}
	return l.Cells[from:to]
}

// erase blanks the cells from column from up to to.
func (l *Line) erase(from, to int, bg Color) {
	if bg == DefaultColor && to >= len(l.Cells) {
		l.truncate(from)
		return
	}
	fill(l.claim(from, to), Cell{BG: bg})
}

func fill(cells []Cell, c Cell) {
	for i := range cells {
		cells[i] = c
	}
}

// shift moves the cells between columns from and to by n, rightwards if n is positive, and blanks the gap.
func (l *Line) shift(from, to, n int, bg Color) {
	l.pad(to)
	l.cut(from)
	l.cut(to)
	cells := l.Cells[from:to]
	if n > 0 {
		n = min(n, len(cells))
		l.cut(to - n)
		copy(cells[n:], cells)
		fill(cells[:n], Cell{BG: bg})
	} else {
		n = min(-n, len(cells))
		l.cut(from + n)
		fill(cells[copy(cells, cells[n:]):], Cell{BG: bg})
	}
}

// copyCells copies the cells of src between columns from and to, which must be boundaries, to column x.
func (l *Line) copyCells(x int, src *Line, from, to int) {
	src.pad(to)
	cells := l.claim(x, x+to-from)
	if len(src.extras) == 0 {
		copy(cells, src.Cells[from:to])
		return
	}
	clear(cells)
	for i, c := range src.Cells[from:to] {
		if c.extra != 0 {
			c.extra = l.addExtra(src.Extra(c))
		}
		cells[i] = c
	}
}

// spareExtras is how many extras a line may hold beyond two for each cell.
const spareExtras = 16

// addExtra returns the value of Cell.extra that stands for e. It may renumber the line's
// extras, so a value that is not yet in one of the line's cells does not survive the next call.
// An extra with a cluster belongs to one cell alone.
func (l *Line) addExtra(e Extra) uint16 {
	n := len(l.extras)
	if e.Cluster == "" && n > 0 && l.extras[n-1] == e {
		return uint16(n)
	}
	if n >= 2*len(l.Cells)+spareExtras {
		l.dropUnusedExtras()
	}
	l.extras = append(l.extras, e)
	return uint16(len(l.extras))
}

func (l *Line) dropUnusedExtras() {
	var renumbered [2*(MaxCols+overhang) + spareExtras + 1]uint16
	for _, c := range l.Cells {
		renumbered[c.extra] = 1
	}
	renumbered[0] = 0
	kept := l.extras[:0]
	for i, e := range l.extras {
		if renumbered[i+1] != 0 {
			kept = append(kept, e)
			renumbered[i+1] = uint16(len(kept))
		}
	}
	clear(l.extras[len(kept):])
	l.extras = kept
	for x := range l.Cells {
		l.Cells[x].extra = renumbered[l.Cells[x].extra]
	}
}

// setCluster makes the cell at column x show a grapheme of several code points.
func (l *Line) setCluster(x int, cluster string) {
	c := &l.Cells[x]
	switch {
	case c.extra == 0:
		c.extra = l.addExtra(Extra{Cluster: cluster})
	case l.extras[c.extra-1].Cluster != "":
		l.extras[c.extra-1].Cluster = cluster
	default:
		e := l.extras[c.extra-1]
		e.Cluster = cluster
		c.extra = l.addExtra(e)
	}
}

// cluster returns the grapheme at column x, or "" if it is a single code point.
func (l *Line) cluster(x int) string {
	if extra := l.Cells[x].extra; extra != 0 {
		return l.extras[extra-1].Cluster
	}
	return ""
}

// head returns the first column of the character that covers column x.
func (l *Line) head(x int) int {
	if l.Cells[x].Attrs&WideTail != 0 {
		return x - 1
	}
	return x
}

// tail returns the second cell of a wide character whose first is c.
func (c Cell) tail() Cell {
	c.Rune, c.Attrs = 0, c.Attrs&^Wide|WideTail
	return c
}
