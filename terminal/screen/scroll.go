package screen

import "slices"

// index moves down a row, and scrolls at the bottom margin.
func (s *Screen) index() {
	s.wrapPending = false
	switch {
	case s.y != s.margins.bottom:
		s.y = min(s.y+1, s.rows-1)
	case s.betweenSideMargins():
		s.scrollUp(1)
	}
}

// reverseIndex moves up a row, and scrolls at the top margin.
func (s *Screen) reverseIndex() {
	s.wrapPending = false
	switch {
	case s.y != s.margins.top:
		s.y = max(s.y-1, 0)
	case s.betweenSideMargins():
		s.scroll(s.margins, 1)
	}
}

// scrollUp scrolls within the margins, and keeps whole lines that leave the top of the primary screen.
func (s *Screen) scrollUp(n int) {
	if s.margins.top == 0 && !s.modes.Alternate && s.fullWidth() {
		for _, l := range s.lines[:min(n, s.margins.bottom+1)] {
			s.history.push(l)
		}
	}
	s.scroll(s.margins, -n)
}

func (s *Screen) fullWidth() bool { return s.margins.left == 0 && s.margins.right == s.cols-1 }

// shiftLines inserts n blank lines at the cursor, or deletes -n lines.
func (s *Screen) shiftLines(n int) {
	if !s.insideMargins() {
		return
	}
	area := s.margins
	area.top = s.y
	s.scroll(area, n)
	s.carriageReturn()
}

// scroll moves the text in area down by n rows, or up by -n.
func (s *Screen) scroll(area margins, n int) {
	s.allDamaged = true
	lines := s.lines[area.top : area.bottom+1]
	n = clamp(n, -len(lines), len(lines))
	if !s.fullWidth() {
		s.scrollBetween(lines, area.left, area.right+1, n)
		return
	}
	exposed := lines[len(lines)+min(n, 0):]
	if n > 0 {
		exposed = lines[:n]
	}
	rotate(lines, n)
	for _, l := range exposed {
		s.clearLine(l)
	}
	// Lines whose continuations have gone no longer run on.
	if area.top > 0 {
		s.lines[area.top-1].Wrapped = false
	}
	if n > 0 {
		lines[len(lines)-1].Wrapped = false
	}
}

// rotate moves each line n places towards the end, and round to the start.
func rotate(lines []*Line, n int) {
	if n == -1 {
		first := lines[0]
		lines[copy(lines, lines[1:])] = first
		return
	}
	if n < 0 {
		n += len(lines)
	}
	slices.Reverse(lines)
	slices.Reverse(lines[:n])
	slices.Reverse(lines[n:])
}

// scrollBetween scrolls only the columns from from up to to.
func (s *Screen) scrollBetween(lines []*Line, from, to, n int) {
	for i := range lines {
		y := i
		if n > 0 {
			y = len(lines) - 1 - i
		}
		if source := y - n; source >= 0 && source < len(lines) {
			lines[source].cut(from)
			lines[source].cut(to)
			lines[y].copyCells(from, lines[source], from, to)
		} else {
			lines[y].erase(from, to, s.pen.BG)
		}
		lines[y].Wrapped = false
	}
}
