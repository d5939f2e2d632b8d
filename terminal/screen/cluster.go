package screen

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

const (
	zeroWidthJoiner   = "\u200d"
	emojiPresentation = '\ufe0f'
	firstSkinTone     = 0x1f3fb
	lastSkinTone      = 0x1f3ff
)

// clusterLimit is the most bytes in one cell. Past it a mark is dropped, and anything else starts a new cell.
// The longest emoji has 35; the other figures are tmux's.
var clusterLimit = [...]int{StandardWidths: 40, Tmux33Widths: 21, Tmux35Widths: 21, Tmux36Widths: 32}

// join adds r to the grapheme at column x of the cursor's row, if it belongs there.
// It looks only at the grid, as tmux does, so that a split write or a redraw gives the same cells.
func (s *Screen) join(x int, r rune, class class) bool {
	l := s.lines[s.y]
	if s.joints == nil {
		s.joints = new(jointCache)
	}
	j := s.joints.find(s.widths, cmp.Or(l.Cells[x].Rune, ' '), l.cluster(x), r, class)
	if j.joined == "" {
		return false
	}
	s.damaged[s.y] = true
	l.Cells[x].Rune = j.base
	if j.widens && l.Cells[x].Attrs&Wide == 0 && !s.wrapPending {
		s.widen(l, x)
	}
	l.setCluster(x, j.joined)
	return true
}

// attracts reports whether an ordinary character might join the grapheme at column x.
func (l *Line) attracts(x int) bool {
	r := l.Cells[x].Rune
	return r >= firstSkinTone && r <= lastSkinTone || strings.HasSuffix(l.cluster(x), zeroWidthJoiner)
}

// widen spreads the narrow character at column x over the cursor's cell too.
func (s *Screen) widen(l *Line, x int) {
	stop := s.rightStop()
	if s.insert {
		l.shift(s.x, stop+1, 1, DefaultColor)
	}
	tail := l.Cells[x].tail()
	if e := l.Extra(tail); e.Cluster != "" {
		e.Cluster, tail.extra = "", 0
		if e != (Extra{}) {
			tail.extra = l.addExtra(e)
		}
	}
	l.claim(x+1, x+2)[0] = tail
	l.Cells[x].Attrs |= Wide
	s.advance(1, stop)
}

// joins reports whether r continues the grapheme that starts with base, and whether it makes it wide.
// The cluster is empty while the grapheme is base alone.
func (w Widths) joins(base rune, cluster string, r rune, class class) (joins, widens bool) {
	if w.of(class) == 0 {
		return true, r == emojiPresentation && w != Tmux33Widths
	}
	var modifies bool
	switch w {
	case StandardWidths:
		modifies = class == skinTone && within(pictographs, base) ||
			class == flagLetter && classOf(base) == flagLetter && cluster == ""
	case Tmux35Widths:
		modifies = (class == skinTone || class == flagLetter) && (base >= utf8.RuneSelf || cluster != "")
	case Tmux36Widths:
		modifies = class == skinTone && within(tmux36People, base) ||
			classOf(base) == skinTone && within(tmux36People, r) ||
			class == flagLetter && classOf(base) == flagLetter
	}
	return modifies || strings.HasSuffix(cluster, zeroWidthJoiner), modifies
}

// pictographs covers every emoji that can take a skin tone.
var pictographs = []span{{0x261d, 0x270d}, {0x1f385, 0x1f3fa}, {0x1f400, 0x1faff}}

// tmux36People are the emoji that tmux 3.6a joins to a skin tone, as measured.
var tmux36People = []span{
	{0x1f44b, 0x1f450}, {0x1f466, 0x1f469}, {0x1f46e, 0x1f46e}, {0x1f470, 0x1f478}, {0x1f47c, 0x1f47c},
	{0x1f481, 0x1f483}, {0x1f485, 0x1f487}, {0x1f4aa, 0x1f4aa}, {0x1f575, 0x1f575}, {0x1f57a, 0x1f57a},
	{0x1f590, 0x1f590}, {0x1f595, 0x1f596}, {0x1f645, 0x1f647}, {0x1f64b, 0x1f64f}, {0x1f6b4, 0x1f6b6},
	{0x1f926, 0x1f926}, {0x1f937, 0x1f939}, {0x1f93d, 0x1f93e},
	{0x1f9b5, 0x1f9b6}, {0x1f9b8, 0x1f9b9}, {0x1f9cd, 0x1f9cf}, {0x1f9d1, 0x1f9df},
}

// joint is the outcome of writing next after a grapheme.
type joint struct {
	base, next rune
	cluster    string
	joined     string // Empty if they stay apart.
	widens     bool
}

// jointCache holds recent outcomes, so that ordinary text shares its clusters and allocates nothing.
// Each hash has a few slots, and a newcomer pushes out the oldest.
type jointCache [128][4]joint

func (c *jointCache) find(w Widths, base rune, cluster string, next rune, class class) *joint {
	const scatter = 0x9e3779b1
	slots := &c[(uint32(base)*scatter+uint32(next)+uint32(len(cluster))<<21)*scatter>>25]
	for i := range slots {
		if j := &slots[i]; j.base == base && j.next == next && j.cluster == cluster {
			return j
		}
	}
	j := joint{base: base, next: next, cluster: cluster}
	if joins, widens := w.joins(base, cluster, next, class); joins {
		if joined := cmp.Or(cluster, string(base)) + string(next); len(joined) <= clusterLimit[w] {
			j.joined, j.widens = joined, widens
		}
	}
	copy(slots[1:], slots[:])
	slots[0] = j
	return &slots[0]
}
