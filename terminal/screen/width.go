package screen

import (
	"fmt"
	"strings"
	"sync"
)

// Widths is a rule for measuring emoji. tmux sends the same bytes for "❤️" whether it counts
// one cell or two, so the terminal has to be told which tmux it shows.
type Widths uint8

const (
	// StandardWidths gives two cells to an emoji with its presentation selector, skin tone or
	// joined parts, and to a flag. It suits a program on a bare PTY.
	StandardWidths Widths = iota
	// TmuxWidths is the rule of tmux 3.4 and later. Beyond StandardWidths, a hand or person
	// that can take a skin tone is always wide, and a run of flags shares two cells.
	TmuxWidths
	// OldTmuxWidths is the rule of tmux 3.3: a selector widens nothing, and skin tones and
	// the letters of a flag have cells of their own.
	OldTmuxWidths
)

// WidthsOfTmux returns the rule for a version as tmux reports it, such as "3.3a" or "tmux 3.5a".
func WidthsOfTmux(version string) Widths {
	var major, minor int
	_, err := fmt.Sscanf(strings.TrimLeft(version, "tmux ne-"), "%d.%d", &major, &minor)
	if err == nil && (major < 3 || major == 3 && minor < 4) {
		return OldTmuxWidths
	}
	return TmuxWidths
}

// class is how a code point takes up cells.
type class uint8

const (
	narrow class = iota
	wide
	mark // No width: it joins the cell before.
	skinTone
	flagLetter
	narrowPerson // Narrow to the C library, but wide to tmux since 3.4.
	newlyWide    // Wide since Unicode 16, which is newer than systems with tmux 3.3.
	unprintable
)

func (w Widths) of(c class) int {
	switch {
	case c <= wide:
		return 1 + int(c)
	case c == mark:
		return 0
	case c == skinTone, c == narrowPerson && w == TmuxWidths, c == newlyWide && w != OldTmuxWidths:
		return 2
	default:
		return 1
	}
}

// span is a range of code points that includes both ends.
type span struct{ first, last rune }

var (
	unprintables = []span{{0x80, 0x9f}, {0x2028, 0x2029}}
	skinTones    = []span{{0x1f3fb, 0x1f3ff}}
	flagLetters  = []span{{0x1f1e6, 0x1f1ff}}
	newlyWides   = []span{{0x2630, 0x2637}, {0x268a, 0x268f}, {0x1d300, 0x1d356}, {0x1d360, 0x1d376}}
	narrowPeople = []span{
		{0x261d, 0x261d}, {0x26f9, 0x26f9}, {0x270c, 0x270d}, {0x1f3cb, 0x1f3cc}, {0x1f574, 0x1f575}, {0x1f590, 0x1f590},
	}
)

func takesSkinTone(base rune) bool { return base >= 0x261d }

// tabled is the number of code points with an entry in the class table: the first two planes.
const tabled = 0x20000

// classTable is built on first use, which keeps the start of programs that print no such text free.
var classTable = sync.OnceValue(func() *[tabled]class {
	table := new([tabled]class)
	for class, spans := range [...][]span{
		wide: wideSpans[:], mark: markSpans[:], skinTone: skinTones, flagLetter: flagLetters,
		narrowPerson: narrowPeople, newlyWide: newlyWides, unprintable: unprintables,
	} {
		setClass(table[:], spans, class)
	}
	return table
})

func setClass(table []class, spans []span, c int) {
	for _, s := range spans {
		for r := s.first; r <= s.last && r < tabled; r++ {
			table[r] = class(c)
		}
	}
}

func classOf(r rune) class {
	switch {
	case r < tabled:
		return classTable()[r]
	case r < 0x40000: // The ideographic planes.
		return wide
	case r >= 0xe0000 && r < 0xe1000: // Tags and variation selectors.
		return mark
	default:
		return narrow
	}
}
