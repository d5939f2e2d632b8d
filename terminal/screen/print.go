package screen

// maxRepeat bounds REP, so that a few bytes cannot buy much work.
const maxRepeat = MaxCols

// printASCII writes a run of printable ASCII, a row at a time.
func (s *Screen) printASCII(run []byte) {
	if s.insert || !s.charsets.plain() {
		for _, b := range run {
			s.put(s.charsets.translate(b), 1)
		}
		return
	}
	s.lastRune = rune(run[len(run)-1])
	for len(run) > 0 {
		if s.wrapPending {
			s.wrap()
		}
		stop := s.rightStop()
		n := min(len(run), stop+1-s.x)
		l := s.edit(s.y)
		extra := s.penExtraOn(l)
		setASCII(l.claim(s.x, s.x+n), run, &s.pen, extra)
		s.advance(n, stop)
		run = run[n:]
	}
}

func setASCII(cells []Cell, run []byte, pen *Cell, extra uint16) {
	fg, bg, attrs := pen.FG, pen.BG, pen.Attrs
	for i, b := range run[:len(cells)] {
		c := &cells[i]
		c.Rune, c.FG, c.BG, c.Attrs, c.extra = rune(b), fg, bg, attrs, extra
	}
}

// printRune writes a character outside ASCII.
func (s *Screen) printRune(r rune) {
	class := classOf(r)
	if class == unprintable {
		return
	}
	width := s.widths.of(class)
	l, x := s.lines[s.y], s.previousColumn()
	if width == 0 {
		l.pad(x + 1) // A mark joins even a blank.
	}
	if x >= 0 && x < len(l.Cells) {
		if l.Cells[x].Attrs&WideTail != 0 {
			x--
		}
		// An ordinary character can continue only a cluster or a skin tone.
		if c := &l.Cells[x]; (class > wide || c.extra != 0 || c.Rune >= firstSkinTone) && s.join(x, r, class) {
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
	if s.insert {
		l.shift(s.x, stop+1, width, DefaultColor)
	}
	extra := s.penExtraOn(l)
	cells := l.claim(s.x, s.x+width)
	c := &cells[0]
	c.Rune, c.FG, c.BG, c.Attrs, c.extra = r, s.pen.FG, s.pen.BG, s.pen.Attrs, extra
	if width > 1 {
		c.Attrs |= Wide
		t := &cells[1]
		t.Rune, t.FG, t.BG, t.Attrs, t.extra = 0, s.pen.FG, s.pen.BG, s.pen.Attrs|WideTail, extra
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
	if s.x += n; s.x > stop {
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
