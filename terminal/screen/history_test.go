package screen

import (
	"fmt"
	"strings"
	"testing"
)

func TestScrollback(t *testing.T) {
	for _, tt := range []struct{ name, output, want string }{
		{"lines that leave the top", "^[3H\n\n", "1|2"},
		{"scrolling up", "^[2S", "1|2"},
		{"a region at the top", "^[1;2r^[2H\n", "1"},
		{"not a lower region", "^[2;3r^[3H\n", ""},
		{"not between side margins", "^[?69h^[1;3s^[S", ""},
		{"not the alternate screen", "^[?1049hx^[3S", ""},
		{"not deleted or erased lines", "^[H^[M^[2J", ""},
		{"a reset keeps it", "^[S\x1bc", "1"},
		{"ED 3 drops it", "^[S^[3J^[S", "2"},
	} {
		s, _ := newScreen(6, 3)
		s.feed(csi("1\r\n2\r\n3" + tt.output))
		equal(t, tt.name, s.scrollback(), tt.want)
	}
}

func TestScrollbackKeepsTheNewestLinesWithTheirStyle(t *testing.T) {
	const limit, lines = 10_000, 12_345
	line := func(n int) string {
		const styled = "^[1;38;5;%dm%d ^[4:3;58;5;9m%s中e\u0301%s^[0;44m^[K^[m"
		return csi(fmt.Sprintf(styled, n%256, n, osc(fmt.Sprint("8;;x:", n)), osc("8;;")))
	}
	s := New(Options{Cols: 12, Rows: 1, Scrollback: limit})
	for n := range lines {
		s.feed(line(n) + "\r\n")
	}
	equal(t, "kept", s.ScrollbackLen(), limit)
	equal(t, "dropped", s.ScrollbackDropped(), lines-limit)
	for i := range limit {
		s.feed("\r" + line(lines-limit+i))
		if got := s.ScrollbackLine(i); !sameCells(got, s.Line(0)) {
			t.Fatalf("line %d is %+v, want %+v", i, got, s.Line(0))
		}
	}
}

func TestResize(t *testing.T) {
	for _, tt := range []struct {
		name, output string
		cols, rows   int
		want, above  string
	}{
		{"wider joins wrapped lines only", "abcdefgh\r\ni", 8, 3, "abcdefgh|i @1,1", ""},
		{"narrower pushes lines up", "abcde\r\nf\r\ng", 4, 3, "e|f|g @1,2", "abcd"},
		{"taller draws on the scrollback", "1\r\n2\r\n3\r\n4\r\n5", 6, 4, "2|3|4|5 @1,3", "1"},
		{"a cleared screen stays clear", "1\r\n2\r\n3\r\n4^[H^[2J$", 6, 4, "$ @1,0", "1"},
		{"shorter drops blank rows first", "1\r\n2", 6, 2, "1|2 @1,1", ""},
		{"a wide character stays whole", "ab中文", 3, 3, "ab|中|文 @2,2", ""},
		{"the alternate screen is cropped", "^[?1049habcdef\r\nabc中", 4, 3, "abcd|abc @3,1", ""},
		{"sizes are clamped", "abc", -1, 0, "c @1,0", "ab"},
	} {
		s, _ := newScreen(6, 3)
		s.feed(csi(tt.output))
		s.Resize(tt.cols, tt.rows)
		equal(t, tt.name, s.picture(), tt.want)
		equal(t, tt.name+": scrollback", s.scrollback(), tt.above)
	}
}

func TestParseRows(t *testing.T) {
	for _, tt := range []struct{ name, capture, want string }{
		{"blank rows count", "a\n\nb\n", "a||b"},
		{"CRLF and no last newline", "a\r\nb", "a|b"},
		{"long rows are cut", "0123456789abc\n012345678中\n", "0123456789|012345678"},
		{"tabs", "a\tb\n", "a       b"},
		{"line drawing carries on", "\x0elq\nk\x0fq\n", "┌─|┐q"},
		{"nothing else acts", "ab^[H^[2J\b\x1bc\x1b]2;t\ac\n", "abc"},
	} {
		var rows []string
		for _, row := range ParseRows(csi(tt.capture), 10) {
			rows = append(rows, row.Text())
		}
		equal(t, tt.name, strings.Join(rows, "|"), tt.want)
	}
	equal(t, "colour carried to the next row", ParseRows(csi("^[31ma\nb\n"), 10)[1].Cell(0).FG, Indexed(1))
}

func TestParseSize(t *testing.T) {
	for size, want := range map[string]string{
		"80x24": "80 24 <nil>", "80": "write COLSxROWS", "ax2": "write COLSxROWS",
		"1x5": "use 2x1 to 2048x1024", "80x1025": "out of range",
	} {
		if got := fmt.Sprintln(ParseSize(size)); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", size, got, want)
		}
	}
}
