package screen

import "testing"

func TestModes(t *testing.T) {
	for _, tt := range []struct {
		on, off string
		want    Modes
	}{
		{"^[?1h", "^[?1l", Modes{AppCursor: true}},
		{"\x1b=", "\x1b>", Modes{AppKeypad: true}},
		{"^[20h", "^[20l", Modes{NewLine: true}},
		{"^[?67h", "^[?67l", Modes{BackspaceSendsBS: true}},
		{"^[?2004h", "^[?2004l", Modes{BracketedPaste: true}},
		{"^[?1004h", "^[?1004l", Modes{FocusEvents: true}},
		{"^[?1049h", "^[?47l", Modes{Alternate: true}},
		{"^[?1007h", "^[?1007l", Modes{AlternateScroll: true}},
		{"^[?5h", "^[?5l", Modes{ReverseVideo: true}},
		{"^[?2026h", "^[?2026l", Modes{Synchronized: true}},
		{"\x1bP=1s\x1b\\", "\x1bP=2s\x1b\\", Modes{Synchronized: true}},
		{"^[>4;2m", "^[>4m", Modes{ModifyOtherKeys: 2}},
		{"^[>4;1m^[>1;2m", "^[>4n", Modes{ModifyOtherKeys: 1}},
		{"^[?9h", "^[?9l", Modes{Mouse: MousePress}},
		{"^[?1000;1006h", "^[?1006;1000l", Modes{Mouse: MouseClicks, MouseSGR: true}},
		{"^[?1003;1002h", "^[?1000l", Modes{Mouse: MouseDrags}},
		{"^[?1003h", "^[?1003l", Modes{Mouse: MouseMotion}},
		{"^[?1;2004s^[?1;2004h", "^[?1;2004r", Modes{AppCursor: true, BracketedPaste: true}},
		{"^[?1;66h^[>4;2m", "^[!p", Modes{AppCursor: true, AppKeypad: true, ModifyOtherKeys: 2}},
	} {
		s, _ := newScreen(6, 4)
		s.feed(csi("^[?1007l" + tt.on))
		equal(t, "after "+tt.on, s.Modes(), tt.want)
		s.feed(csi(tt.off))
		equal(t, "after "+tt.off, s.Modes(), Modes{})
		s.feed(csi(tt.on + "\x1bc"))
		equal(t, "after a reset of "+tt.on, s.Modes(), Modes{AlternateScroll: true})
	}
}

func TestCursorStyles(t *testing.T) {
	for output, want := range map[string]Cursor{
		"":             {Visible: true},
		"^[?25l":       {},
		"^[?25l^[?25h": {Visible: true},
		"^[?12h":       {Visible: true, Blinking: true},
		"^[1 q":        {Visible: true, Blinking: true},
		"^[3 q":        {Visible: true, Blinking: true, Shape: UnderlineCursor},
		"^[4 q":        {Visible: true, Shape: UnderlineCursor},
		"^[5 q":        {Visible: true, Blinking: true, Shape: BarCursor},
		"^[6 q^[7 q":   {Visible: true, Shape: BarCursor},
		"^[5 q^[2 q":   {Visible: true},
		"^[5 q^[ q":    {Visible: true},
	} {
		s, _ := newScreen(6, 4)
		s.feed(csi(output))
		equal(t, "after "+output, s.Cursor(), want)
	}
}

func TestATimeoutEndsAnUnfinishedFrame(t *testing.T) {
	s, _ := newScreen(6, 4)
	s.feed(csi("^[?2026hhalf"))
	s.EndSynchronized()
	equal(t, "held", s.Modes().Synchronized, false)
	equal(t, "screen", s.picture(), "half @4,0")
}

func TestBell(t *testing.T) {
	for output, want := range map[string]int{"\a\a": 2, "^[1\am": 1, "\x1b]2;title\a": 0, "\x1bP\a\x1b\\": 0} {
		s, host := newScreen(6, 4)
		s.feed(csi(output))
		equal(t, "bells in "+output, host.bells, want)
	}
}
