package screen

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// The loops here carry bulk output. Each gives the same cells as put would, a character at a time.

// asciiRun returns the number of printable ASCII bytes at the start of p, testing eight at a time.
func asciiRun(p []byte) int {
	const each = 0x0101010101010101
	n := 0
	for ; n+8 <= len(p); n += 8 {
		w := le.Uint64(p[n : n+8 : n+8])
		if stops := ((w - ' '*each) | (w + each) | w) & (0x80 * each); stops != 0 {
			return n + bits.TrailingZeros64(stops)/8
		}
	}
	for n < len(p) && p[n] >= ' ' && p[n] < del {
		n++
	}
	return n
}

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
		s.pen.extra = s.penExtraOn(l)
		setASCII(l.claim(s.x, s.x+n), run, &s.pen)
		s.advance(n, stop)
		run = run[n:]
	}
}

func setASCII(cells []Cell, run []byte, pen *Cell) {
	for i, b := range run[:len(cells)] {
		cells[i] = *pen
		cells[i].Rune = rune(b)
	}
}

// readUnicode writes text that starts outside ASCII, up to the next control.
func (s *Screen) readUnicode(p []byte) int {
	if s.classes == nil {
		s.classes = loadClasses()
	}
	i := 0
	for i < len(p) {
		i += s.printSimple(p[i:])
		if i == len(p) || p[i] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRune(p[i:])
		if size == 1 && !utf8.FullRune(p[i:]) {
			s.state, s.held = inRune, copy(s.partial[:], p[i:])
			return len(p)
		}
		s.printRune(r, s.classes.of(r))
		i += size
	}
	return i
}

// printSimple writes the leading characters of p that neither join, wrap nor are malformed,
// and returns their size. That may be none.
func (s *Screen) printSimple(p []byte) int {
	l, stop := s.lines[s.y], s.rightStop()
	if s.wrapPending || s.insert || !s.charsets.plain() || s.x > len(l.Cells) ||
		l.Cell(s.x).Attrs&WideTail != 0 || s.x > 0 && l.attracts(l.head(s.x-1)) {
		return 0
	}
	if cap(l.Cells) <= stop {
		l.Cells = slices.Grow(l.Cells, stop+1-len(l.Cells))
	}
	s.pen.extra = s.penExtraOn(l)
	size, n := setSimple(l.Cells[s.x:stop+1], p, &s.pen, s.classes)
	if n == 0 {
		return 0
	}
	end := s.x + n
	if end >= len(l.Cells) {
		l.Cells = l.Cells[:end]
	} else if c := &l.Cells[end]; c.Attrs&WideTail != 0 {
		*c = Cell{BG: c.BG}
	}
	s.lastRune = l.Cells[l.head(end-1)].Rune
	s.damaged[s.y] = true
	s.advance(n, stop)
	return size
}

// setSimple fills cells from p, and returns how many bytes and cells it used. It decodes UTF-8
// in line because a call for each character would cost more than all else here.
func setSimple(cells []Cell, p []byte, pen *Cell, classes *classTable) (i, x int) {
	for i+utf8.UTFMax <= len(p) && x+1 < len(cells) {
		w := le.Uint32(p[i : i+4 : i+4])
		var (
			r, lowest uint32
			size      int
		)
		switch {
		case w&0x80 == 0:
			r, lowest, size = w&0x7f, ' ', 1
		case w&0xc0c0f0 == 0x8080e0:
			r, lowest, size = w&0x0f<<12|w&0x3f00>>2|w>>16&0x3f, 0x800, 3
		case w&0xc0e0 == 0x80c0:
			r, lowest, size = w&0x1f<<6|w>>8&0x3f, 0x80, 2
		case w&0xc0c0e0ff == 0x808080f0:
			r, lowest, size = w&0x1f00<<4|w&0x3f0000>>10|w>>24&0x3f, 0x10000, 4
		default:
			return i, x
		}
		class := classes[r%tabled]
		if r < lowest || class > wide {
			break
		}
		cells[x] = *pen
		cells[x].Rune = rune(r)
		if class == wide {
			cells[x].Attrs = pen.Attrs | Wide
			x++
			cells[x] = *pen
			cells[x].Attrs = pen.Attrs | WideTail
		}
		i, x = i+size, x+1
	}
	return i, x
}
