package screen

// place is where the next character goes.
type place struct {
	x, y int
	// wrapPending is set once the last column is written: the cursor stays on that column,
	// and the next character wraps first.
	wrapPending bool
}

// cursor is where and how the next character is written.
type cursor struct {
	place
	pen      Cell  // Colours and attributes. Its extra is set afresh for each line written.
	penExtra Extra // Underline colour and link only.
	charsets charsets
}

// savedCursor is what DECSC keeps. Restoring the zero value homes the cursor.
type savedCursor struct {
	cursor
	origin bool
}

// margins is a rectangle that includes its edges.
type margins struct{ top, bottom, left, right int }

func (s *Screen) wholeScreen() margins { return margins{bottom: s.rows - 1, right: s.cols - 1} }

func (s *Screen) resetMargins() { s.margins = s.wholeScreen() }

// addressable returns the area that absolute positions count from and are confined to.
func (s *Screen) addressable() margins {
	if s.origin {
		return s.margins
	}
	return s.wholeScreen()
}

func (s *Screen) betweenSideMargins() bool { return s.x >= s.margins.left && s.x <= s.margins.right }

func (s *Screen) insideMargins() bool {
	return s.betweenSideMargins() && s.y >= s.margins.top && s.y <= s.margins.bottom
}

// leftStop and rightStop return the furthest columns that the cursor reaches by relative moves.
// A margin stops only a cursor that is not already beyond it.
func (s *Screen) leftStop() int {
	if s.x < s.margins.left {
		return 0
	}
	return s.margins.left
}

func (s *Screen) rightStop() int {
	if s.x > s.margins.right {
		return s.cols - 1
	}
	return s.margins.right
}

func (s *Screen) moveTo(x, y int) {
	area := s.addressable()
	s.x, s.y = clamp(x, area.left, area.right), clamp(y, area.top, area.bottom)
	s.wrapPending = false
}

func (s *Screen) home() { s.moveTo(0, 0) }

func (s *Screen) moveUp(n int) {
	stop := s.margins.top
	if s.y < stop {
		stop = 0
	}
	s.y, s.wrapPending = max(s.y-n, stop), false
}

func (s *Screen) moveDown(n int) {
	stop := s.margins.bottom
	if s.y > stop {
		stop = s.rows - 1
	}
	s.y, s.wrapPending = min(s.y+n, stop), false
}

func (s *Screen) moveRight(n int) { s.x, s.wrapPending = min(s.x+n, s.rightStop()), false }

func (s *Screen) moveLeft(n int) {
	stop := s.leftStop()
	if s.reverseWrap && s.autoWrap {
		if s.wrapPending {
			n--
		}
		for n > s.x-stop && s.y > 0 && s.y != s.margins.top && s.lines[s.y-1].Wrapped {
			n -= s.x - stop + 1
			s.x, s.y = s.margins.right, s.y-1
		}
	}
	s.x, s.wrapPending = max(s.x-n, stop), false
}

func (s *Screen) carriageReturn() {
	s.x, s.wrapPending = s.leftStop(), false
	if s.origin {
		s.x = s.margins.left
	}
}

func (s *Screen) saveCursor() { s.saved = savedCursor{s.cursor, s.origin} }

func (s *Screen) restoreCursor() {
	link := s.penExtra.Link // A link is not part of the rendition.
	s.cursor, s.origin = s.saved.cursor, s.saved.origin
	s.penExtra.Link = link
	s.moveTo(s.x, s.y)
	s.wrapPending = s.saved.wrapPending && s.x == s.rightStop()
}

// setVerticalMargins takes rows counted from 1, where a bottom of 0 means the last.
func (s *Screen) setVerticalMargins(top, bottom int) {
	if bottom == 0 || bottom > s.rows {
		bottom = s.rows
	}
	if top < bottom {
		s.margins.top, s.margins.bottom = top-1, bottom-1
		s.home()
	}
}

// setSideMargins takes columns counted from 1, where a right of 0 means the last.
func (s *Screen) setSideMargins(left, right int) {
	if right == 0 || right > s.cols {
		right = s.cols
	}
	if left < right {
		s.margins.left, s.margins.right = left-1, right-1
		s.home()
	}
}

const tabWidth = 8

// extendTabStops gives the default stops to columns that have none on record.
func (s *Screen) extendTabStops() {
	for x := len(s.tabStops); x < s.cols; x++ {
		s.tabStops = append(s.tabStops, x%tabWidth == 0)
	}
}

func (s *Screen) clearTabStops(which int) {
	switch which {
	case 0:
		s.tabStops[s.x] = false
	case 3:
		clear(s.tabStops)
	}
}

func (s *Screen) tabForward(n int) {
	for stop := s.rightStop(); n > 0 && s.x < stop; {
		s.x++
		if s.tabStops[s.x] {
			n--
		}
	}
}

func (s *Screen) tabBack(n int) {
	for stop := s.addressable().left; n > 0 && s.x > stop; {
		s.x--
		if s.tabStops[s.x] {
			n--
		}
	}
	s.wrapPending = false
}
