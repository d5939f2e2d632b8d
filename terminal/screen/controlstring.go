package screen

import "bytes"

const (
	// maxString bounds a control string. A longer one is read to its end and ignored.
	maxString = 8 << 10
	// maxCopy bounds the text of one OSC 52, and maxCopyString the string that carries it.
	maxCopy       = 1 << 20
	maxCopyString = maxCopy/3*4 + 64
)

// controlString collects the body of an OSC, DCS, SOS, PM or APC.
type controlString struct {
	kind    byte // The byte after the opening ESC.
	body    []byte
	tooLong bool
}

func (c *controlString) begin(kind byte) {
	c.kind, c.body, c.tooLong = kind, c.body[:0], false
}

func (c *controlString) add(p []byte) {
	if c.tooLong {
		return
	}
	c.body = append(c.body, p[:min(len(p), maxCopyString+1-len(c.body))]...)
	if len(c.body) > maxString {
		c.tooLong = len(c.body) > maxCopyString || !bytes.HasPrefix(c.body, []byte("52;"))
	}
}

func (s *Screen) readString(p []byte) int {
	n := 0
	for n < len(p) && p[n] >= ' ' {
		n++
	}
	s.str.add(p[:n])
	if n == len(p) {
		return n
	}
	switch b := p[n]; {
	case b == esc:
		s.state = inStringEscape
	case b == bel && s.str.kind == ']':
		s.endString("\a")
	case b == can || b == sub:
		s.leaveString()
	}
	return n + 1
}

// readStringEscape ends the string, which counts only if the escape turns out to be its terminator.
func (s *Screen) readStringEscape(b byte) int {
	if b == '\\' {
		s.endString(stringTerminator)
		return 1
	}
	s.leaveString()
	s.control(esc)
	return 0
}

func (s *Screen) endString(terminator string) {
	switch {
	case s.str.tooLong:
		if s.str.kind == ']' && bytes.HasPrefix(s.str.body, []byte("8;")) {
			s.setLink(nil) // Its text must not lead to the link before it.
		}
	case s.str.kind == ']':
		s.systemCommand(s.str.body, terminator)
	case s.str.kind == 'P':
		s.deviceControl(s.str.body)
	}
	s.leaveString()
}

func (s *Screen) leaveString() {
	s.state = inText
	if cap(s.str.body) > 2*maxString {
		s.str.body = nil
	}
}

func (s *Screen) deviceControl(body []byte) {
	switch string(body) {
	case "=1s":
		s.modes.Synchronized = true
	case "=2s":
		s.modes.Synchronized = false
	default:
		if name, ok := bytes.CutPrefix(body, []byte("$q")); ok {
			s.reportSetting(name)
		}
	}
}
