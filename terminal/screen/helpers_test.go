package screen

import (
	"fmt"
	"strings"
	"testing"
)

// recorder is a Host that remembers what it was told.
type recorder struct {
	replies, titles, copies []string
	bells                   int
}

func (r *recorder) Reply(p []byte)            { r.replies = append(r.replies, string(p)) }
func (r *recorder) TitleChanged(title string) { r.titles = append(r.titles, title) }
func (r *recorder) Bell()                     { r.bells++ }
func (r *recorder) CopyRequested(text string) { r.copies = append(r.copies, text) }

var testPalette = NewPalette(0xf3f4f6, 0x050608, 0xf7931a, [16]uint32{1: 0xf87171})

func newScreen(cols, rows int) (*Screen, *recorder) {
	host := new(recorder)
	return New(Options{Cols: cols, Rows: rows, Scrollback: 100, Palette: testPalette, Host: host}), host
}

func (s *Screen) feed(output string) { _, _ = s.Write([]byte(output)) }

// picture returns the visible rows joined by "|", then the cursor.
func (s *Screen) picture() string {
	return fmt.Sprintf("%s @%d,%d", strings.ReplaceAll(strings.TrimRight(s.Text(), "\n"), "\n", "|"), s.x, s.y)
}

// scrollback returns the lines above the screen, joined by "|".
func (s *Screen) scrollback() string {
	var rows []string
	for i := range s.ScrollbackLen() {
		rows = append(rows, s.ScrollbackLine(i).Text())
	}
	return strings.Join(rows, "|")
}

// describe returns all that can be seen of a cell.
func describe(l *Line, x int) string {
	c := l.Cell(x)
	e := l.Extra(c)
	const format = "%+q fg=%x bg=%x attrs=%x underline=%x link=%q"
	return fmt.Sprintf(format, l.Grapheme(x), c.FG, c.BG, c.Attrs, e.UnderlineColor, e.Link)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
