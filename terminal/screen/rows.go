package screen

import (
	"bytes"
	"strings"
)

// overhang is the room past a captured row's end, where text that does not fit lands and is cut off.
const overhang = 2

// ParseRows reads the output of `tmux capture-pane -p`, with or without -e and -N, into one
// Line for each row, cut to cols. Rendition, line drawing and links carry on from row to row.
func ParseRows(styled string, cols int) []Line { return StandardWidths.ParseRows(styled, cols) }

// ParseRows is like the function of that name, and measures by w.
func (w Widths) ParseRows(styled string, cols int) []Line {
	cols = clamp(cols, 1, MaxCols)
	// A narrower screen serves for a short input, where only tabs take more cells than bytes.
	width := min(cols, len(styled)+tabWidth*strings.Count(styled, "\t")) + overhang
	row := &Line{Cells: make([]Cell, 0, width)}
	s := Screen{
		host: noHost{}, widths: w, capture: true,
		cols: width, rows: 1, grid: grid{lines: []*Line{row}}, damaged: make([]bool, 1),
	}
	s.resetMargins()
	s.charsets.slots[1] = lineDrawing

	lines := make([]Line, 0, strings.Count(styled, "\n")+1)
	for text := range bytes.Lines([]byte(styled)) {
		row.reset()
		s.state, s.place = inText, place{}
		_, _ = s.Write(text)
		row.truncate(cols)
		lines = append(lines, Line{})
		lines[len(lines)-1].CopyFrom(row)
	}
	return lines
}

// capturedControl expands the tabs that tmux 3.6 keeps. A tab never passes the last column.
func (s *Screen) capturedControl(b byte) {
	if b != '\t' {
		return
	}
	for stop := min(s.x+tabWidth-s.x%tabWidth, s.cols-overhang-1); s.x < stop; {
		s.put(' ', 1)
	}
}
