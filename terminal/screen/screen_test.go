package screen

import (
	"strings"
	"testing"
)

// csi lets tests write "^[" for ESC [.
var csi = strings.NewReplacer("^[", "\x1b[").Replace

func TestSequences(t *testing.T) {
	const (
		digits = "111111\r\n222222\r\n333333\r\n444444"
		sides  = digits + "^[?69h^[2;4s"
	)
	for _, tt := range []struct{ name, output, want string }{
		{"text wraps", "abcdefgh", "abcdef|gh @2,1"},
		{"the last column waits to wrap", "abcdef", "abcdef @5,0"},
		{"a return cancels the wrap", "abcdef\rX", "Xbcdef @1,0"},
		{"rendition keeps the wrap", "abcdef^[1mX", "abcdef|X @1,1"},
		{"backspace counts from the last column", "abcdef\bX", "abcdXf @5,0"},
		{"erase spares the last character written", "abcdef^[KX", "abcdef|X @1,1"},
		{"a saved cursor keeps the wrap", "abcdef\x1b7^[H\x1b8X", "abcdef|X @1,1"},
		{"without wrapping the last column is overwritten", "^[?7labcdefgh", "abcdeh @5,0"},
		{"backspace stops at the edge", "abcdefg\b\bX", "abcdef|X @1,1"},
		{"reverse wrap goes back up", "^[?45habcdefg\b\bX", "abcdeX|g @5,0"},
		{"reverse wrap stops at a hard break", "^[?45hab\r\n\bX", "ab|X @1,1"},
		{"line feed keeps the column", "a\nb", "a| b @2,1"},
		{"new-line mode", "^[20ha\nb", "a|b @1,1"},
		{"moves are clamped", "^[99;99HX^[99A^[99DY", "Y|||     X @1,0"},
		{"relative positions", "^[2a^[2eX", "||  X @3,2"},
		{"tab stops", "^[3g^[3G\x1bH\r\tX\t\tY^[ZZ", "  Z  Y @3,0"},
		{"insert mode", "abcdef\r^[4hXY", "XYabcd @2,0"},
		{"insert characters", "abcdef^[2G^[2@", "a  bcd @1,0"},
		{"delete characters", "abcdef^[2G^[2P", "adef @1,0"},
		{"erase characters", "abcdef^[2G^[2X", "a  def @1,0"},
		{"erase above", digits + "^[2;3H^[1J", "|   222|333333|444444 @2,1"},
		{"erase below", digits + "^[2;3H^[J", "111111|22 @2,1"},
		{"insert lines", digits + "^[1;3r^[2;3H^[L", "111111||222222|444444 @0,1"},
		{"delete lines", digits + "^[1;3r^[2M", "333333|||444444 @0,0"},
		{"no insertion outside the region", digits + "^[1;3r^[4H^[L", "111111|222222|333333|444444 @0,3"},
		{"index scrolls the region", digits + "^[2;3r^[3H\n", "111111|333333||444444 @0,2"},
		{"reverse index scrolls the region", digits + "^[2;3r^[2H\x1bM", "111111||222222|444444 @0,1"},
		{"scroll down", digits + "^[2T", "||111111|222222 @5,3"},
		{"origin mode confines", "^[2;3r^[?6hA^[9;2HB", "|A| B @2,2"},
		{"side margins scroll", sides + "^[S", "122211|233322|344433|4   44 @0,0"},
		{"side margins insert lines", sides + "^[2;3H^[L", "111111|2   22|322233|433344 @1,1"},
		{"side margins wrap", sides + "^[1;3Habcd", "11ab11|2cd222|333333|444444 @3,1"},
		{"side margins bound deletion", sides + "^[1;2H^[P", "111 11|222222|333333|444444 @1,0"},
		{"side margins end with their mode", sides + "^[?69l^[3S", "444444 @0,0"},
		{"side margins cut wide characters", "\r\n中文字^[?69h^[2;5s^[S", "  文 @0,0"},
		{"insert and delete columns", "abc\r\ndef^[2G^[2'}^['~", "a bc|d ef @1,1"},
		{"back index", "abc\r\x1b6", " abc @0,0"},
		{"repeat", "a^[3b中^[b", "aaaa中|中 @2,1"},
		{"repeat of nothing", "^[3b", " @0,0"},
		{"line drawing", "\x1b(0lqk\x1b(Bq", "┌─┐q @4,0"},
		{"shifts", "\x1b)0\x1b*A\x0eq\x0fq\x1bN##", "─q£# @4,0"},
		{"alignment pattern", "^[2;3r\x1b#8", "EEEEEE|EEEEEE|EEEEEE|EEEEEE @0,0"},
		{"double-size lines stay single", "\x1b#6ab\x1b#3", "ab @2,0"},
		{"column mode clears", digits + "^[?3hX", "X @1,0"},
		{"the alternate screen starts blank", "ab^[?1049hX", "  X @3,0"},
		{"the primary screen comes back", "ab^[?1049h^[3;3H\x1b7X^[?1049lc", "abc @3,0"},
		{"mode 47 keeps the alternate screen", "^[?47hX^[?47l^[?47h", "X @1,0"},
		{"mode 1047 clears it on leaving", "^[?1047hX^[?1047l^[?47h", " @1,0"},
		{"soft reset keeps the text", "ab^[4h\x1b(0^[!p\rq", "qb @1,0"},
		{"hard reset", "ab^[?1049h^[2;3r\x1bc^[4Hc", "|||c @1,3"},
		{"a wide character wraps whole", "abcde中", "abcde|中 @2,1"},
		{"overwriting a head", "中文\rX", "X 文 @1,0"},
		{"overwriting a tail", "中文^[2GX", " X文 @2,0"},
		{"deleting half a wide character", "中文\r^[P", " 文 @0,0"},
		{"pushing half a wide character off", "ab中文\r^[@", " ab中 @0,0"},
		{"a mark joins the last column", "abcdee\u0301", "abcdee\u0301 @5,0"},
		{"a mark with no base is dropped", "\u0301a", "a @1,0"},
		{"bad UTF-8", "a\xe4\xb8b\xff", "a��b� @5,0"},
		{"C1 controls are ignored", "a\u009b1mb", "a1mb @4,0"},
		{"controls act inside a sequence", "abc^[\r1CX", "aXc @2,0"},
		{"cancel ends a sequence", "^[3\x18Ca\x1b]0;t\x1ab", "Cab @3,0"},
		{"unknown sequences vanish", "^[?1;2$z^[1?C^[1 1C\x1b_Gx\x1b\\\x1bPq#\a1\x1b\\\x1b%Ga", "a @1,0"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, _ := newScreen(6, 4)
			s.feed(csi(tt.output))
			equal(t, "screen", s.picture(), tt.want)
		})
	}
}
