package screen

import (
	"fmt"
	"strings"
	"testing"
)

func TestRendition(t *testing.T) {
	const all = Bold | Faint | Italic | Blink | Reverse | Hidden | Strike | Overline
	underline := Attrs(0).WithUnderline
	for _, tt := range []struct {
		params string
		want   Cell
		line   Color
	}{
		{params: "1;2;3;5;7;8;9;53", want: Cell{Attrs: all}},
		{params: "1;2;3;5;7;8;9;53;22;23;25;27;28;29;55"},
		{params: "1;4;31;42;58;5;1;0"},
		{params: "1;;3", want: Cell{Attrs: Italic}},
		{params: "6", want: Cell{Attrs: Blink}},
		{params: "4", want: Cell{Attrs: underline(SingleUnderline)}},
		{params: "21", want: Cell{Attrs: underline(DoubleUnderline)}},
		{params: "4:3;1", want: Cell{Attrs: underline(CurlyUnderline) | Bold}},
		{params: "4:4", want: Cell{Attrs: underline(DottedUnderline)}},
		{params: "4:5;4:6", want: Cell{Attrs: underline(DashedUnderline)}},
		{params: "4;4:0"},
		{params: "4:3;24"},
		{params: "31;42", want: Cell{FG: Indexed(1), BG: Indexed(2)}},
		{params: "97;100", want: Cell{FG: Indexed(15), BG: Indexed(8)}},
		{params: "38;5;200;48:5:0", want: Cell{FG: Indexed(200), BG: Indexed(0)}},
		{params: "38;2;1;2;3;48:2::4:5:6", want: Cell{FG: RGB(1, 2, 3), BG: RGB(4, 5, 6)}},
		{params: "38:2:0:0:0;1", want: Cell{FG: RGB(0, 0, 0), Attrs: Bold}},
		{params: "58:2::1:2:3", line: RGB(1, 2, 3)},
		{params: "58;5;9", line: Indexed(9)},
		{params: "31;42;58;5;9;39;49;59"},
		{params: "31;38;5;256;38;2;1;999;3;1", want: Cell{FG: Indexed(1), Attrs: Bold}},
		{params: "38;2;1"},
		{params: ">4;1"},
	} {
		s, _ := newScreen(6, 1)
		s.feed(csi("^[" + tt.params + "m中"))
		for x := range 2 {
			c := s.Line(0).Cell(x)
			equal(t, "style of "+tt.params, Cell{FG: c.FG, BG: c.BG, Attrs: c.Attrs &^ widthAttrs}, tt.want)
			equal(t, "underline colour of "+tt.params, s.Line(0).Extra(c).UnderlineColor, tt.line)
		}
	}
}

// marks draws the screen with "#" for the cells that match.
func (s *Screen) marks(match func(Cell, Extra) bool) string {
	rows := make([]string, s.rows)
	for y, l := range s.lines {
		for x := range s.cols {
			mark := "."
			if c := l.Cell(x); match(c, l.Extra(c)) {
				mark = "#"
			}
			rows[y] += mark
		}
	}
	return strings.Join(rows, "|")
}

func TestErasingLeavesTheBackgroundColourAlone(t *testing.T) {
	for output, want := range map[string]string{
		"^[K": ".###|....", "^[1K": "##..|....", "^[2K": "####|....", "^[2X": ".##.|....",
		"^[J": ".###|####", "^[1J": "##..|....", "^[2J": "####|####", "^[?1049h": "####|####",
		"^[@": ".#..|....", "^[P": "...#|....", "^[L": "####|....", "^[M": "....|####",
		"\n\n": "....|####", "\x1bM": "####|....", "^[?69h^[2;3s^[S": "....|.##.", "\t": "....|....",
	} {
		s, _ := newScreen(4, 2)
		s.feed(csi("abcd^[2G^[1;4;7;31;44m" + output))
		blue := s.marks(func(c Cell, _ Extra) bool { return c == Cell{BG: Indexed(4)} })
		equal(t, fmt.Sprintf("blue after %q", output), blue, want)
	}
}

func TestSavedCursors(t *testing.T) {
	for _, tt := range []struct{ name, output, want, red string }{
		{"place, rendition and charset", "^[2G^[31m\x1b(0\x1b7^[m\x1b(B^[2Ha\x1b8q", " ─|a @2,0", ".#..|...."},
		{"the SCO form", "^[2G^[31m^[s^[m^[2H^[ua", " a @2,0", ".#..|...."},
		{"mode 1048", "^[2G^[31m^[?1048h^[m^[2H^[?1048la", " a @2,0", ".#..|...."},
		{"nothing saved is home", "^[2;3H^[31m\x1b8a", "a @1,0", "....|...."},
		{"origin mode", "^[?69h^[2;3s^[?6h\x1b7^[?6l\x1b8^[Ha", " a @2,0", "....|...."},
		{"one for each screen", "^[3G\x1b7^[?47h^[2H^[31m\x1b7^[?47l\x1b8a", "  a @3,0", "....|...."},
	} {
		s, _ := newScreen(4, 2)
		s.feed(csi(tt.output))
		equal(t, tt.name, s.picture(), tt.want)
		equal(t, tt.name+": red", s.marks(func(c Cell, _ Extra) bool { return c.FG == Indexed(1) }), tt.red)
	}
}

func TestLinks(t *testing.T) {
	const target = "https://example.com/é?a=1;b"
	link := strings.NewReplacer("<", "\x1b]8;id=1;"+target+"\x1b\\", ">", "\x1b]8;;\a", "^[", "\x1b[").Replace
	for _, tt := range []struct{ name, output, want string }{
		{"from opening to closing", "a<bc>d", ".##.|...."},
		{"across a wrap and a wide character", "ab<c中>d", "..#.|##.."},
		{"through changes of rendition", "<a^[1mb^[me\u0301>", "###.|...."},
		{"not saved with the cursor", "<\x1b7a>\x1b8^[Cb", "#...|...."},
		{"moved with the text", "<ab>\r^[@^[T", "....|.##."},
		{"gone when overwritten or erased", "<abc>\rx<^[X", "..#.|...."},
		{"ended by a reset", "<\x1bca", "....|...."},
	} {
		s, _ := newScreen(4, 2)
		s.feed(link(tt.output))
		equal(t, tt.name, s.marks(func(c Cell, e Extra) bool { return c.HasExtra() && e.Link == target }), tt.want)
	}
}

func TestPalette(t *testing.T) {
	for color, want := range map[Color]uint32{
		DefaultColor: 7, RGB(0, 0, 0): 0, RGB(1, 2, 3): 0x010203,
		Indexed(1): 0xf87171, Indexed(67): 0x5f87af, Indexed(231): 0xffffff, Indexed(255): 0xeeeeee,
	} {
		equal(t, fmt.Sprintf("colour %x", color), testPalette.Resolve(color, 7), want)
	}
}
