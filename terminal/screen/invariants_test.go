package screen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// safeReply matches every reply we give. None has room for a newline or for text that a program chose.
var safeReply = regexp.MustCompile(`^\x1b(\[[?>]?[0-9;]+(\$y|[cnRmt])` +
	`|\][0-9;]+rgb:[0-9a-f/]{14}(\a|\x1b\\)` +
	`|P([01]\$r[0-9;:]*([mrs]| q|"p)?|!\|0{8}|>\|Archipelago Terminal)\x1b\\)$`)

// check returns the first thing about the screen that no output and no resize should bring about.
func (s *Screen) check() error {
	m := s.margins
	switch {
	case s.x < 0 || s.x >= s.cols || s.y < 0 || s.y >= s.rows:
		return fmt.Errorf("the cursor is at %d,%d on a screen of %dx%d", s.x, s.y, s.cols, s.rows)
	case m.top < 0 || m.top > m.bottom || m.bottom >= s.rows || m.left < 0 || m.left >= m.right || m.right >= s.cols:
		return fmt.Errorf("the margins are %+v on a screen of %dx%d", m, s.cols, s.rows)
	case len(s.lines) != s.rows || len(s.hidden.lines) != s.rows:
		return fmt.Errorf("the grids have %d and %d rows, not %d", len(s.lines), len(s.hidden.lines), s.rows)
	case s.ScrollbackLen() > s.history.limit:
		return fmt.Errorf("the scrollback has %d lines", s.ScrollbackLen())
	}
	for i, l := range s.everyLine() {
		if err := l.check(s.cols); err != nil {
			return fmt.Errorf("line %d, %q: %w", i, l.Text(), err)
		}
	}
	return nil
}

func (l *Line) check(cols int) error {
	if len(l.Cells) > cols {
		return fmt.Errorf("%d cells in %d columns", len(l.Cells), cols)
	}
	for x, c := range l.Cells {
		text := l.Grapheme(x)
		first, _ := utf8.DecodeRuneInString(text)
		switch {
		case (c.Attrs&Wide != 0) != (l.Cell(x+1).Attrs&WideTail != 0), x == 0 && c.Attrs&WideTail != 0:
			return fmt.Errorf("half a wide character at column %d", x)
		case c.Attrs&WideTail != 0 && (c.Rune != 0 || c.Attrs&Wide != 0 || l.cluster(x) != ""):
			return fmt.Errorf("the tail at column %d has content", x)
		case !utf8.ValidString(text) || len(text) > clusterLimit[StandardWidths] || c.Rune != 0 && c.Rune != first,
			strings.ContainsFunc(text, func(r rune) bool { return classOf(r) == unprintable || r < ' ' }):
			return fmt.Errorf("column %d holds %+q for %U", x, text, c.Rune)
		}
	}
	return nil
}

func (r *recorder) check() error {
	for _, reply := range r.replies {
		if !safeReply.MatchString(reply) {
			return fmt.Errorf("the reply %q is not one of the fixed forms", reply)
		}
	}
	for _, title := range r.titles {
		tooLong := utf8.RuneCountInString(title) > maxTitle
		if !utf8.ValidString(title) || tooLong || strings.ContainsFunc(title, misleading) {
			return fmt.Errorf("the title %+q is not plain text", title)
		}
	}
	return nil
}

// everyLine returns the scrollback, the grid that is shown and the one that is not.
func (s *Screen) everyLine() []*Line {
	var lines []*Line
	for i := range s.ScrollbackLen() {
		lines = append(lines, s.ScrollbackLine(i))
	}
	return slices.Concat(lines, s.lines, s.hidden.lines)
}

// differs returns how two screens differ, in what they show or in what they would do next.
func (s *Screen) differs(other *Screen) error {
	state := func(s *Screen) string {
		c := s.cursor
		c.pen.extra = 0
		return fmt.Sprintf("%+v %+v %+v %v %U %q %d+%d %+v",
			c, s.settings, s.margins, s.tabStops, s.lastRune, s.title, s.ScrollbackDropped(), s.ScrollbackLen(), s.host)
	}
	if a, b := state(s), state(other); a != b || *s.palette != *other.palette {
		return fmt.Errorf("the state or the palette differs:\n%s\n%s", a, b)
	}
	others := other.everyLine()
	for i, l := range s.everyLine() {
		if !sameCells(l, others[i]) || l.Wrapped != others[i].Wrapped {
			return fmt.Errorf("line %d differs:\n%+v\n%+v", i, *l, *others[i])
		}
	}
	return nil
}

func sameCells(a, b *Line) bool {
	for x := range max(len(a.Cells), len(b.Cells)) {
		c, d := a.Cell(x), b.Cell(x)
		if a.Extra(c) != b.Extra(d) {
			return false
		}
		c.extra, d.extra = 0, 0
		if c != d {
			return false
		}
	}
	return true
}

// twins are two screens that get the same output, one whole and one in pieces.
type twins struct {
	whole, split *Screen
	host         *recorder
	painted      []Line // What a painter that follows the damage would show.
}

func newTwins(cols, rows int, widths Widths) *twins {
	w := &twins{host: new(recorder)}
	o := Options{Cols: cols, Rows: rows, Scrollback: 12, Palette: testPalette, Widths: widths, Host: w.host}
	w.whole = New(o)
	o.Host = new(recorder)
	w.split = New(o)
	return w
}

func (w *twins) resize(cols, rows int) {
	w.whole.Resize(cols, rows)
	w.split.Resize(cols, rows)
}

// write gives the second screen pieces of the sizes that next returns, and checks every invariant.
func (w *twins) write(output string, next func() int) error {
	w.whole.feed(output)
	for output != "" {
		n := min(next(), len(output))
		w.split.feed(output[:n])
		output = output[n:]
	}
	for _, err := range []error{w.whole.check(), w.host.check(), w.whole.differs(w.split), w.paint()} {
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *twins) paint() error {
	s := w.whole
	if len(w.painted) != s.rows {
		w.painted = make([]Line, s.rows)
	}
	s.TakeDamage(func(y int) { w.painted[y].CopyFrom(s.Line(y)) })
	for y := range w.painted {
		if !sameCells(&w.painted[y], s.Line(y)) {
			return fmt.Errorf("row %d changed from %q to %q without damage", y, w.painted[y].Text(), s.Line(y).Text())
		}
	}
	return nil
}
