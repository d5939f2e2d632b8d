package screen

// Resize changes the size, within the limits. The primary screen and the scrollback are
// wrapped anew, with the cursor kept on its text; the alternate screen is cropped.
func (s *Screen) Resize(cols, rows int) {
	cols, rows = clampSize(cols, rows)
	if cols == s.cols && rows == s.rows {
		return
	}
	if s.modes.Alternate {
		s.reflow(&s.hidden, &s.left, cols, rows)
		s.crop(&s.place, cols, rows)
	} else {
		s.reflow(&s.grid, &s.place, cols, rows)
		s.hidden.crop(&place{}, cols, rows)
	}
	s.cols, s.rows = cols, rows
	s.resetMargins()
	s.extendTabStops()
	s.damaged, s.allDamaged = make([]bool, rows), true
}

// crop fits the grid to a size. It drops rows from the bottom, or from the top to keep the cursor's.
func (g *grid) crop(cursor *place, cols, rows int) {
	top := max(cursor.y+1-rows, 0)
	lines := blankLines(rows)
	copy(lines, g.lines[top:])
	for _, l := range lines {
		l.truncate(cols)
		l.Wrapped = false
	}
	g.lines = lines
	for _, p := range [...]*place{cursor, &g.saved.place} {
		p.fit(top, cols, rows)
	}
}

// fit brings p onto a screen whose first row was row top.
func (p *place) fit(top, cols, rows int) {
	p.wrapPending = p.wrapPending && p.x == cols-1
	p.x, p.y = min(p.x, cols-1), clamp(p.y-top, 0, rows-1)
}

// reflow wraps the scrollback and the primary grid to a new size.
func (s *Screen) reflow(g *grid, cursor *place, cols, rows int) {
	used := s.rows
	for used > cursor.y+1 && g.lines[used-1].used() == 0 {
		used--
	}
	w := rewrapper{oldCols: s.cols, cols: cols}
	// There is room for all that the visible rows can become, so none of that is dropped.
	w.out.limit = s.history.limit + rows + used*(s.cols/(cols-1)+2)
	w.addHistory(&s.history)

	var corner place
	saved := &g.saved.place
	saved.y = min(saved.y, used-1)
	anchors := []anchor{{place: &corner}, {place: cursor, holdsBlanks: true}, {place: saved}}
	w.addRows(g.lines[:used], anchors)

	// A full screen stays full, drawing on the scrollback; otherwise its first row stays first.
	oldest, end := w.out.dropped, w.row()
	top := max(end-rows, oldest)
	if used < s.rows {
		top = max(top, corner.y)
	}
	top = max(min(top, cursor.y), oldest)

	s.history.clear()
	for y := max(oldest, top-s.history.limit); y < top; y++ {
		s.history.pushPacked(w.out.packed(y - oldest))
	}
	g.lines = blankLines(rows)
	for y := top; y < min(end, top+rows); y++ {
		unpack(g.lines[y-top], w.out.packed(y-oldest))
	}
	g.lines[rows-1].Wrapped = false
	cursor.fit(top, cols, rows)
	saved.fit(top, cols, rows)
}
