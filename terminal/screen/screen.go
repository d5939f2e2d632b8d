// Package screen is the terminal's model: it turns a program's output into a grid of cells,
// as xterm does, and knows nothing of windows, fonts or PTYs.
//
// Output is untrusted. Every sequence is bounded in time and memory, and the result does not
// depend on how the bytes were split between writes. See docs/escape-sequences.md.
package screen

import (
	"fmt"
	"strconv"
	"strings"
)

// The limits to which sizes are clamped.
const (
	MinCols       = 2 // Room for one wide character.
	MaxCols       = 2048
	MinRows       = 1
	MaxRows       = 1024
	MaxScrollback = 100_000
)

// Host hears what a program asks of the terminal. Its methods are called from within Write
// and must not write to or resize the Screen.
type Host interface {
	// Reply carries one whole answer to a query. The slice is valid only during the call.
	Reply([]byte)
	// TitleChanged carries one bounded line of plain text.
	TitleChanged(string)
	Bell()
	// CopyRequested carries bounded, valid UTF-8 that a program wants on the clipboard.
	CopyRequested(text string)
}

type noHost struct{}

func (noHost) Reply([]byte)         {}
func (noHost) TitleChanged(string)  {}
func (noHost) Bell()                {}
func (noHost) CopyRequested(string) {}

// Options configures a Screen.
type Options struct {
	Cols, Rows int
	Scrollback int // Lines kept above the primary screen.
	Palette    Palette
	Host       Host // May be nil.
	Widths     Widths
}

// Screen is a terminal's state. It is not safe for concurrent use.
type Screen struct {
	host       Host
	cols, rows int

	grid          // The one shown.
	hidden  grid  // The other of primary and alternate.
	left    place // Where the cursor left the primary screen.
	history history

	cursor
	margins  margins
	tabStops []bool
	settings
	savedModes map[int]bool
	lastRune   rune // What REP repeats.

	widths  Widths
	classes *classTable // Nil until text outside ASCII arrives, as is joints.
	joints  *jointCache

	damaged    []bool
	allDamaged bool

	palette, basePalette  *Palette
	cellWidth, cellHeight int
	title                 string
	titleStack            []string

	parser
	capture bool // Reading captured rows: only text, rendition and links count.
	reply   []byte
}

// grid is the primary or the alternate screen.
type grid struct {
	lines []*Line
	saved savedCursor
}

// New returns a blank screen.
func New(o Options) *Screen {
	s := &Screen{host: o.Host, widths: o.Widths, palette: new(Palette), basePalette: &o.Palette}
	if s.host == nil {
		s.host = noHost{}
	}
	s.cols, s.rows = clampSize(o.Cols, o.Rows)
	s.history.limit = clamp(o.Scrollback, 0, MaxScrollback)
	s.lines, s.hidden.lines = blankLines(s.rows), blankLines(s.rows)
	s.damaged = make([]bool, s.rows)
	s.Reset()
	return s
}

// Reset returns to the state after New, at the present size. It drops the scrollback
// and any unfinished sequence, and does not call the Host.
func (s *Screen) Reset() {
	s.parser = parser{}
	s.history.clear()
	s.title = ""
	s.hardReset()
}

// hardReset is RIS.
func (s *Screen) hardReset() {
	for y := range s.rows {
		s.lines[y].reset()
		s.hidden.lines[y].reset()
	}
	s.cursor, s.saved, s.hidden.saved = cursor{}, savedCursor{}, savedCursor{}
	s.settings, s.savedModes = defaultSettings, nil
	s.resetMargins()
	s.tabStops = s.tabStops[:0]
	s.extendTabStops()
	s.lastRune = 0
	s.titleStack = nil
	*s.palette = *s.basePalette
	s.allDamaged = true
}

// Size returns the number of columns and rows.
func (s *Screen) Size() (cols, rows int) { return s.cols, s.rows }

// Line returns visible row y. It is valid until the screen next changes.
func (s *Screen) Line(y int) *Line { return s.lines[y] }

// HiddenLine returns row y of the primary screen, even while the alternate one covers it.
func (s *Screen) HiddenLine(y int) *Line {
	if s.modes.Alternate {
		return s.hidden.lines[y]
	}
	return s.lines[y]
}

// ScrollbackLen returns the number of lines above the primary screen.
func (s *Screen) ScrollbackLen() int { return s.history.count }

// ScrollbackLine returns line i of the scrollback, where 0 is the oldest.
// Later output leaves it intact; the caller must not change it.
func (s *Screen) ScrollbackLine(i int) *Line { return s.history.line(i) }

// ScrollbackDropped counts the lines that have left the top of the scrollback. Added to a
// line's index it gives a number that stays the same until the next Resize.
func (s *Screen) ScrollbackDropped() int { return s.history.dropped }

// Cursor returns the cursor as it should be drawn.
func (s *Screen) Cursor() Cursor {
	return Cursor{X: s.x, Y: s.y, Visible: s.cursorVisible, Blinking: s.cursorBlinks, Shape: s.cursorShape}
}

// Text returns the visible rows, each right-trimmed and ended by a newline.
func (s *Screen) Text() string {
	var text []byte
	for _, l := range s.lines {
		text = append(l.appendText(text), '\n')
	}
	return string(text)
}

// Palette returns the colours in force, with the program's changes. The caller must not change them.
func (s *Screen) Palette() *Palette { return s.palette }

// SetPalette replaces the colours, and drops the program's changes.
func (s *Screen) SetPalette(p Palette) {
	*s.palette, *s.basePalette = p, p
	s.allDamaged = true
}

// SetCellSize sets the size of a cell in pixels, for programs that ask.
func (s *Screen) SetCellSize(w, h int) { s.cellWidth, s.cellHeight = max(w, 0), max(h, 0) }

// SetWidths changes how later output is measured.
func (s *Screen) SetWidths(w Widths) { s.widths, s.joints = w, nil }

// TakeDamage calls visit, from the top down, for each row that may have changed since the
// last call. Moving the cursor is no damage.
func (s *Screen) TakeDamage(visit func(y int)) {
	for y, damaged := range s.damaged {
		if damaged || s.allDamaged {
			visit(y)
		}
	}
	clear(s.damaged)
	s.allDamaged = false
}

// edit returns row y and marks it as damaged.
func (s *Screen) edit(y int) *Line {
	s.damaged[y] = true
	return s.lines[y]
}

// ParseSize reads a size such as "80x24".
func ParseSize(size string) (cols, rows int, err error) {
	c, r, _ := strings.Cut(size, "x")
	cols, colsErr := strconv.Atoi(c)
	rows, rowsErr := strconv.Atoi(r)
	if colsErr != nil || rowsErr != nil {
		return 0, 0, fmt.Errorf("%q is not a size: write COLSxROWS, such as 80x24", size)
	}
	if c, r := clampSize(cols, rows); c != cols || r != rows {
		return 0, 0, fmt.Errorf("size %s is out of range: use %dx%d to %dx%d", size, MinCols, MinRows, MaxCols, MaxRows)
	}
	return cols, rows, nil
}

func clampSize(cols, rows int) (int, int) {
	return clamp(cols, MinCols, MaxCols), clamp(rows, MinRows, MaxRows)
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
