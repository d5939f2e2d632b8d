package screen

// erase blanks part of row y with the pen's background colour.
func (s *Screen) erase(y, from, to int) {
	l := s.edit(y)
	l.erase(from, to, s.pen.BG)
	if to == s.cols {
		l.Wrapped = false
	}
}

func (s *Screen) eraseRows(from, to int) {
	for y := from; y < to; y++ {
		s.clearLine(s.edit(y))
	}
}

func (s *Screen) clearLine(l *Line) {
	l.reset()
	if s.pen.BG != DefaultColor {
		l.erase(0, s.cols, s.pen.BG)
	}
}

func (s *Screen) eraseInLine(which int) {
	switch which {
	case 0:
		// xterm would erase the character just written, and so eats a letter of grep's coloured output.
		if s.wrapPending && s.autoWrap {
			return
		}
		s.erase(s.y, s.x, s.cols)
	case 1:
		s.erase(s.y, 0, s.x+1)
	case 2:
		s.eraseRows(s.y, s.y+1)
	default:
		return
	}
	s.wrapPending = false
}

func (s *Screen) eraseInDisplay(which int) {
	switch which {
	case 0:
		s.eraseInLine(0)
		s.eraseRows(s.y+1, s.rows)
	case 1:
		s.eraseRows(0, s.y)
		s.eraseInLine(1)
	case 2:
		s.eraseRows(0, s.rows)
		s.wrapPending = false
	case 3:
		s.history.clear()
	}
}

// shiftCharacters inserts n blanks at the cursor, or deletes -n characters.
func (s *Screen) shiftCharacters(n int) {
	if s.betweenSideMargins() {
		s.edit(s.y).shift(s.x, s.margins.right+1, n, s.pen.BG)
		s.wrapPending = false
	}
}

// shiftColumns inserts n blank columns at column x, or deletes -n.
func (s *Screen) shiftColumns(x, n int) {
	if !s.insideMargins() {
		return
	}
	for y := s.margins.top; y <= s.margins.bottom; y++ {
		s.edit(y).shift(x, s.margins.right+1, n, s.pen.BG)
	}
}

// indexSideways moves the cursor a column, or the text if the cursor is at a margin.
func (s *Screen) indexSideways(step int) {
	if step < 0 && s.x == s.margins.left || step > 0 && s.x == s.margins.right {
		s.shiftColumns(s.margins.left, -step)
	} else {
		s.moveTo(s.x+step, s.y)
	}
}

// alignmentPattern is DECALN.
func (s *Screen) alignmentPattern() {
	s.origin = false
	s.resetMargins()
	s.home()
	for y := range s.rows {
		l := s.edit(y)
		l.reset()
		fill(l.claim(0, s.cols), Cell{Rune: 'E'})
	}
}
