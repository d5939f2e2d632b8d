package screen

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Widths is a rule for measuring emoji. Versions of tmux count different widths for the very
// same bytes, so the terminal has to be told which one it shows.
type Widths uint8

// The rules. docs/escape-sequences.md compares them.
const (
	// StandardWidths gives two cells to every emoji sequence. It suits a program on a bare PTY.
	StandardWidths Widths = iota
	Tmux33Widths          // Up to tmux 3.3a.
	Tmux35Widths          // tmux 3.4 and 3.5.
	Tmux36Widths          // tmux 3.6 and later.
)

// WidthsOfTmux returns the rule for a version as tmux prints it, such as "3.3a" or "tmux 3.5a".
// A version without a number is taken for the newest.
func WidthsOfTmux(version string) Widths {
	var major, minor int
	digits := strings.TrimLeftFunc(version, func(r rune) bool { return !unicode.IsDigit(r) })
	_, err := fmt.Sscanf(digits, "%d.%d", &major, &minor)
	switch number := 100*major + minor; {
	case err != nil || number >= 306:
		return Tmux36Widths
	case number >= 304:
		return Tmux35Widths
	default:
		return Tmux33Widths
	}
}

// class is how a code point takes up cells.
type class uint8

const (
	narrow class = iota
	wide
	mark // It joins the cell before.
	skinTone
	flagLetter
	narrowPerson // Narrow to the C library, but wide to newer tmux.
	newlyWide    // Wide since Unicode 16, which is newer than the systems that have tmux 3.3.
	oldWide      // Likewise no longer wide.
	unprintable
	classes
)

// cellsOf gives each class's width under each rule.
var cellsOf = [...][classes]uint8{
	StandardWidths: {narrow: 1, wide: 2, skinTone: 2, flagLetter: 1, narrowPerson: 1, newlyWide: 2},
	Tmux33Widths:   {narrow: 1, wide: 2, skinTone: 2, flagLetter: 1, narrowPerson: 1, newlyWide: 1, oldWide: 2},
	Tmux35Widths:   {narrow: 1, wide: 2, skinTone: 2, flagLetter: 2, narrowPerson: 2, newlyWide: 2},
	Tmux36Widths:   {narrow: 1, wide: 2, skinTone: 2, flagLetter: 1, narrowPerson: 2, newlyWide: 2},
}

func (w Widths) of(c class) int { return int(cellsOf[w][c]) }

// span is a range of code points that includes both ends.
type span struct{ first, last rune }

func within(spans []span, r rune) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return r >= s.first && r <= s.last })
}

// classSpans lists the code points of each class. A later class takes precedence.
var classSpans = [classes][]span{
	wide:       wideSpans[:],
	mark:       markSpans[:],
	skinTone:   {{firstSkinTone, lastSkinTone}},
	flagLetter: {{0x1f1e6, 0x1f1ff}},
	narrowPerson: {
		{0x261d, 0x261d}, {0x26f9, 0x26f9}, {0x270c, 0x270d},
		{0x1f3cb, 0x1f3cc}, {0x1f574, 0x1f575}, {0x1f590, 0x1f590},
	},
	newlyWide:   {{0x2630, 0x2637}, {0x268a, 0x268f}, {0x1d300, 0x1d356}, {0x1d360, 0x1d376}},
	oldWide:     {{0x3164, 0x3164}},
	unprintable: {{del, 0x9f}, {0x2028, 0x2029}, {0xd800, 0xdfff}},
}

// tabled is the number of code points in the class table: the first two planes.
const tabled = 0x20000

type classTable [tabled]class

// loadClasses builds the table on first use, so that linking this package costs nothing at start.
var loadClasses = sync.OnceValue(func() *classTable {
	table := new(classTable)
	for c := range classes {
		for _, s := range classSpans[c] {
			for r := s.first; r <= s.last; r++ {
				table[r] = c
			}
		}
	}
	return table
})

func (t *classTable) of(r rune) class {
	switch {
	case uint32(r) < tabled:
		return t[r]
	case r < 0x40000: // The ideographic planes.
		return wide
	case r >= 0xe0000 && r < 0xe1000: // Tags and variation selectors.
		return mark
	default:
		return narrow
	}
}

func classOf(r rune) class { return loadClasses().of(r) }

// StringWidth returns the cells that a line of printable text takes.
func StringWidth(text string) int {
	// No character takes more cells than bytes, and the spare one keeps the cursor from stopping at the edge.
	s := New(Options{Cols: len(text) + 2, Rows: 1})
	width := 0
	for piece := range slices.Chunk([]byte(text), MaxCols/2) {
		// Text may be wider than any screen, so only the character that the piece might join is kept.
		if done := s.x - 2; done > 0 {
			s.lines[0].shift(0, s.x, -done, DefaultColor)
			s.x, width = s.x-done, width+done
		}
		_, _ = s.Write(piece)
	}
	return width + s.x
}
