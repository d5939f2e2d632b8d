package screen

// maxRepeat bounds REP, so that a few bytes cannot buy much work.
const maxRepeat = MaxCols

// printRune writes a character outside ASCII.
func (s *Screen) printRune(r rune, class class) {
	if class == unprintable {
		return
	}
	width := s.widths.of(class)
	l, x := s.lines[s.y], s.previousColumn()
	if width == 0 {
		l.pad(x + 1) // A mark joins even a blank.
	}
	if x >= 0 && x < len(l.Cells) {
		x = l.head(x)
		if (class > wide || l.attracts(x)) && s.join(x, r, class) {
			return
		}
	}
	if width > 0 {
		s.put(r, width)
	}
}

// previousColumn returns the column of the last cell written, had the cursor not moved since.
func (s *Screen) previousColumn() int {
	if s.wrapPending {
		return s.x
	}
	return s.x - 1
}

// put writes a character of one or two cells.
func (s *Screen) put(r rune, width int) {
	s.lastRune = r
	if s.wrapPending || s.x+width-1 > s.rightStop() {
		if !s.autoWrap && width > 1 {
			return
		}
		s.wrap()
	}
	stop := s.rightStop()
	l := s.edit(s.y)
	if s.insert && s.betweenSideMargins() {
		l.shift(s.x, stop+1, width, DefaultColor)
	}
	s.pen.extra = s.penExtraOn(l)
	cells := l.claim(s.x, s.x+width)
	cells[0] = s.pen
	cells[0].Rune = r
	if width > 1 {
		cells[0].Attrs |= Wide
		cells[1] = s.pen
		cells[1].Attrs |= WideTail
	}
	s.advance(width, stop)
}

// penExtraOn returns the value of Cell.extra for text written on l.
func (s *Screen) penExtraOn(l *Line) uint16 {
	if s.penExtra.UnderlineColor == DefaultColor && s.penExtra.Link == "" {
		return 0
	}
	return l.addExtra(s.penExtra)
}

func (s *Screen) advance(n, stop int) {
	s.x += n
	if s.x > stop {
		s.x, s.wrapPending = stop, true
	}
}

// wrap goes to the start of the next row, unless wrapping is off.
func (s *Screen) wrap() {
	s.wrapPending = false
	if !s.autoWrap {
		return
	}
	s.edit(s.y).Wrapped = s.fullWidth()
	s.index()
	s.x = s.margins.left
}

// repeat is REP.
func (s *Screen) repeat(n int) {
	if s.lastRune == 0 {
		return
	}
	width := s.widths.of(classOf(s.lastRune))
	for range min(n, maxRepeat) {
		s.put(s.lastRune, width)
	}
}
