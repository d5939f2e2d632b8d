package screen

import (
	"strings"
	"unicode/utf8"
)

const (
	maxCluster = 40 // The longest emoji has 35 bytes.

	zeroWidthJoiner   = "\u200d"
	emojiPresentation = '\ufe0f'
	firstSkinTone     = 0x1f3fb
)

// clusterLimit is the most bytes in one cell. Past it a mark is dropped, and anything else starts a new cell.
var clusterLimit = [...]int{StandardWidths: maxCluster, Tmux33Widths: 21, Tmux35Widths: 21, Tmux36Widths: 32}

// join adds r to the grapheme at column x of the cursor's row, if it belongs there.
// It looks only at the grid, as tmux does, so that a split write or a redraw gives the same cells.
func (s *Screen) join(x int, r rune, class class) bool {
	l := s.lines[s.y]
	base := l.Cells[x].Rune
	cluster := l.Extra(l.Cells[x]).Cluster
	joins, widens := s.widths.joins(base, cluster, r, class)
	if !joins {
		return false
	}
	if base == 0 {
		base = ' '
	}
	var buffer [maxCluster + utf8.UTFMax]byte
	text := append(buffer[:0], cluster...)
	if cluster == "" {
		text = utf8.AppendRune(text, base)
	}
	if text = utf8.AppendRune(text, r); len(text) > clusterLimit[s.widths] {
		return false
	}
	s.damaged[s.y] = true
	l.Cells[x].Rune = base
	if widens && l.Cells[x].Attrs&Wide == 0 && !s.wrapPending {
		s.widen(l, x)
	}
	if s.clusters == nil {
		s.clusters = new(clusterCache)
	}
	l.setCluster(x, s.clusters.intern(text))
	return true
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
	{0x1f44b, 0x1f450}, {0x1f466, 0x1f469}, {0x1f46e, 0x1f46e}, {0x1f470, 0x1f478}, {0x1f47c, 0x1f47c}, {0x1f481, 0x1f483},
	{0x1f485, 0x1f487}, {0x1f4aa, 0x1f4aa}, {0x1f575, 0x1f575}, {0x1f57a, 0x1f57a}, {0x1f590, 0x1f590}, {0x1f595, 0x1f596},
	{0x1f645, 0x1f647}, {0x1f64b, 0x1f64f}, {0x1f6b4, 0x1f6b6}, {0x1f926, 0x1f926}, {0x1f937, 0x1f939}, {0x1f93d, 0x1f93e},
	{0x1f9b5, 0x1f9b6}, {0x1f9b8, 0x1f9b9}, {0x1f9cd, 0x1f9cf}, {0x1f9d1, 0x1f9df},
}

// clusterCache shares the strings of recent graphemes, so that ordinary text allocates nothing.
// Each hash has a few slots; a newcomer pushes out the oldest, which bounds the cache.
type clusterCache [256][4]string

func (c *clusterCache) intern(text []byte) string {
	hash := uint32(0)
	for _, b := range text {
		hash = (hash + uint32(b)) * 0x9e3779b1
	}
	slots := &c[hash>>24]
	for _, known := range slots {
		if known == string(text) {
			return known
		}
	}
	copy(slots[1:], slots[:])
	slots[0] = string(text)
	return slots[0]
}
