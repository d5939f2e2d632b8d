package screen

import "fmt"

// Replies are typed into the program, so they hold only numbers and fixed text, never what it sent.
const (
	stringTerminator = "\x1b\\"

	primaryAttributes   = "\x1b[?62;22c"   // A VT220 with colour.
	secondaryAttributes = "\x1b[>1;277;0c" // Vim uses SGR mouse reports from version 277 on.
	tertiaryAttributes  = "\x1bP!|00000000" + stringTerminator
	terminalName        = "\x1bP>|Archipelago Terminal" + stringTerminator
)

func (s *Screen) send(reply string) {
	s.reply = append(s.reply[:0], reply...)
	s.host.Reply(s.reply)
}

func (s *Screen) sendf(format string, args ...any) {
	s.reply = fmt.Appendf(s.reply[:0], format, args...)
	s.host.Reply(s.reply)
}

// identify answers a request, but not an echo of an answer, which has parameters.
func (s *Screen) identify(reply string) {
	if s.param(0) == 0 {
		s.send(reply)
	}
}

// reportStatus is DSR. The prefix is "?" for DEC's form.
func (s *Screen) reportStatus(prefix string) {
	switch request := s.param(0); {
	case request == 5 && prefix == "":
		s.send("\x1b[0n")
	case request == 6:
		area := s.addressable()
		s.sendf("\x1b[%s%d;%dR", prefix, s.y-area.top+1, s.x-area.left+1)
	}
}

// reportMode is DECRQM.
func (s *Screen) reportMode(prefix string, lookUp func(mode int) (on, known bool)) {
	answer := 0
	if on, known := lookUp(s.param(0)); on {
		answer = 1
	} else if known {
		answer = 2
	}
	s.sendf("\x1b[%s%d;%d$y", prefix, s.param(0), answer)
}

func (s *Screen) reportKeyModifiers() {
	if s.param(0) == otherKeys {
		s.sendf("\x1b[>%d;%dm", otherKeys, s.modes.ModifyOtherKeys)
	}
}

// reportSetting is DECRQSS.
func (s *Screen) reportSetting(name []byte) {
	var value string
	switch string(name) {
	case "m":
		value = s.rendition()
	case "r":
		value = fmt.Sprintf("%d;%d", s.margins.top+1, s.margins.bottom+1)
	case "s":
		value = fmt.Sprintf("%d;%d", s.margins.left+1, s.margins.right+1)
	case " q":
		style := 2*int(s.cursorShape) + 2
		if s.cursorBlinks {
			style--
		}
		value = fmt.Sprint(style)
	case `"p`:
		value = "62;1"
	default:
		s.send("\x1bP0$r" + stringTerminator)
		return
	}
	s.sendf("\x1bP1$r%s%s"+stringTerminator, value, name)
}

// windowOperation reports sizes and stacks titles. A program cannot move or resize the window, or read its title.
func (s *Screen) windowOperation() {
	const iconOnly = 1
	switch op := s.param(0); {
	case op == 14:
		s.sendf("\x1b[4;%d;%dt", s.rows*s.cellHeight, s.cols*s.cellWidth)
	case op == 16:
		s.sendf("\x1b[6;%d;%dt", s.cellHeight, s.cellWidth)
	case op == 18:
		s.sendf("\x1b[8;%d;%dt", s.rows, s.cols)
	case op == 22 && s.param(1) != iconOnly:
		s.pushTitle()
	case op == 23 && s.param(1) != iconOnly:
		s.popTitle()
	}
}
