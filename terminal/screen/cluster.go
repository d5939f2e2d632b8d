package screen

import (
	"strings"
	"unicode/utf8"
)

const (
	// maxCluster is the most bytes in one cell, as in tmux. Further marks are dropped.
	maxCluster = 32

	zeroWidthJoiner   = "\u200d"
	emojiPresentation = '\ufe0f'
)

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
	if text = utf8.AppendRune(text, r); len(text) > maxCluster {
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
	switch {
	case class == mark:
		return true, r == emojiPresentation && w != OldTmuxWidths
	case w == OldTmuxWidths:
	case class == skinTone && takesSkinTone(base):
		return true, true
	case class == flagLetter && classOf(base) == flagLetter && (cluster == "" || w == TmuxWidths):
		return true, true
	}
	return strings.HasSuffix(cluster, zeroWidthJoiner), false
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
