package screen

import (
	"strings"
	"testing"
)

func TestReplies(t *testing.T) {
	spell := strings.NewReplacer("^[", "\x1b[", "^]", "\x1b]", "^P", "\x1bP", "^\\", "\x1b\\").Replace
	for _, tt := range []struct{ name, output, want string }{
		{"status", "^[5n", "^[0n"},
		{"cursor", "^[2;3H^[6n^[?6n", "^[2;3R|^[?2;3R"},
		{"cursor waiting to wrap", "abcdef^[6n", "^[1;6R"},
		{"cursor in origin mode", "^[2;4r^[?69h^[3;5s^[?6h^[2;2H^[6n", "^[2;2R"},
		{"primary attributes", "^[c\x1bZ", "^[?62;22c|^[?62;22c"},
		{"other attributes", "^[>c^[=c", "^[>1;277;0c|^P!|00000000^\\"},
		{"name", "^[>q", "^P>|Archipelago Terminal^\\"},
		{"private modes", "^[?7$p^[?2026$p^[?9999$p", "^[?7;1$y|^[?2026;2$y|^[?9999;0$y"},
		{"ANSI modes", "^[4h^[4$p^[20$p^[7$p", "^[4;1$y|^[20;2$y|^[7;0$y"},
		{"key modifiers", "^[>4;2m^[?4m", "^[>4;2m"},
		{"sizes", "^[14t^[16t^[18t", "^[4;72;54t|^[6;18;9t|^[8;4;6t"},
		{"margins", "^[2;3r^P$qr^\\^P$qs^\\", "^P1$r2;3r^\\|^P1$r1;6s^\\"},
		{"cursor style", "^[5 q^P$q q^\\", "^P1$r5 q^\\"},
		{"rendition", "^[1;4:3;91;48;2;1;2;3;58;5;4m^P$qm^\\", "^P1$r0;1;4:3;91;48:2::1:2:3;58:5:4m^\\"},
		{"colours, ended as asked", "^]10;?\a^]11;?^\\", "^]10;rgb:f3f3/f4f4/f6f6\a|^]11;rgb:0505/0606/0808^\\"},
		{
			"several colours", "^]11;#102030;?\a^]4;1;?;21;?\a",
			"^]12;rgb:f7f7/9393/1a1a\a|^]4;1;rgb:f8f8/7171/7171\a|^]4;21;rgb:0000/0000/ffff\a",
		},
		{
			"changed colours", "^]4;1;rgb:f/80/1234;1;?\a^]11;#f80\a^]11;?\a",
			"^]4;1;rgb:ffff/8080/1212\a|^]11;rgb:f0f0/8080/0000\a",
		},
		{
			"colours put back", "^]4;1;#000\a^]11;#fff\a^]104\a^]111\a^]4;1;?\a^]11;?\a",
			"^]4;1;rgb:f8f8/7171/7171\a|^]11;rgb:0505/0606/0808\a",
		},
		{"bad colours", "^]11;red\a^]11;#\a^]11;rgb:1/2\a^]4;256;?\a^]11;?\a", "^]11;rgb:0505/0606/0808\a"},

		{"an unknown setting is not echoed", "^P$qls -l^\\", "^P0$r^\\"},
		{"a title cannot be read", "^]0;ls -l\a^[20t^[21t", ""},
		{"no answerback or capability strings", "\x05^P+q544e^\\", ""},
		{"echoed replies start no loop", "^[?62;22c^[>1;277;0c^[0n^[1;1R^[?7;1$y^[8;4;6t^P1$r0m^\\", ""},
	} {
		s, host := newScreen(6, 4)
		s.SetCellSize(9, 18)
		s.feed(spell(tt.output))
		equal(t, tt.name, strings.Join(host.replies, "|"), spell(tt.want))
	}
}
