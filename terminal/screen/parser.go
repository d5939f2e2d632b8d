package screen

import "unicode/utf8"

// The states are those of DEC's parser (vt100.net/emu/dec_ansi_parser), for UTF-8 input:
// bytes above 0x7f are always text, never C1 controls.
type state uint8

const (
	inText state = iota
	inRune
	inEscape
	inParams
	inIntermediates
	inString
	inStringEscape
)

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
)

const (
	maxParams     = 64
	maxParamValue = 65535
)

// parser holds an unfinished character or sequence between writes.
type parser struct {
	state   state
	partial [utf8.UTFMax]byte
	held    int // Bytes in partial.
	seq     sequence
	params  [maxParams]uint16
	str     controlString
}

// sequence is what precedes the final byte of an escape or control sequence.
type sequence struct {
	count        int    // Finished parameters.
	value        uint32 // The one being read.
	colons       uint64 // Bit i is set if parameter i follows a colon.
	prefix       byte
	intermediate byte
	malformed    bool
}

// param returns parameter i, or 0 if it is missing.
func (p *parser) param(i int) int {
	if i >= p.seq.count {
		return 0
	}
	return int(p.params[i])
}

// amount returns parameter i, or 1 if it is missing or zero.
func (p *parser) amount(i int) int { return max(p.param(i), 1) }

// Write interprets a program's output. It always takes all of p.
func (s *Screen) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		var n int
		switch s.state {
		case inText:
			n = s.readText(rest)
		case inRune:
			n = s.finishRune(rest[0])
		case inEscape:
			n = s.readEscape(rest[0])
		case inParams:
			n = s.readParams(rest)
		case inIntermediates:
			n = s.readIntermediate(rest[0])
		case inString:
			n = s.readString(rest)
		case inStringEscape:
			n = s.readStringEscape(rest[0])
		}
		rest = rest[n:]
	}
	return len(p), nil
}

// Each of the read functions returns the number of bytes it took, which is 0 only if it changed the state.

func (s *Screen) readText(p []byte) int {
	i := 0
	for i < len(p) && s.state == inText {
		switch b := p[i]; {
		case b >= utf8.RuneSelf:
			i += s.readUnicode(p[i:])
		case b >= ' ' && b != del:
			n := asciiRun(p[i:])
			s.printASCII(p[i : i+n])
			i += n
		case b == esc && i+1 < len(p) && p[i+1] == '[':
			s.state, s.seq = inParams, sequence{}
			i += 2 + s.readParams(p[i+2:])
		default:
			s.control(b)
			i++
		}
	}
	return i
}

func (s *Screen) finishRune(b byte) int {
	s.partial[s.held] = b
	encoded := s.partial[:s.held+1]
	if !utf8.FullRune(encoded) {
		s.held++
		return 1
	}
	s.state = inText
	if r, size := utf8.DecodeRune(encoded); size > 1 {
		s.printRune(r, classOf(r))
		return 1
	}
	for range s.held {
		s.printRune(utf8.RuneError, narrow)
	}
	return 0
}

func (s *Screen) readEscape(b byte) int {
	switch {
	case b < ' ' || b == del:
		s.control(b)
	case b < '0':
		s.seq.addIntermediate(b)
	case b > del:
		s.state = inText
		return 0
	case s.seq.intermediate == 0 && b == '[':
		s.state = inParams
	case s.seq.intermediate == 0 && (b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_'):
		s.state = inString
		s.str.begin(b)
	default:
		s.state = inText
		if !s.seq.malformed && !s.capture {
			s.escape(b)
		}
	}
	return 1
}

// addIntermediate records b. No sequence that we know has two intermediates.
func (q *sequence) addIntermediate(b byte) {
	q.malformed = q.malformed || q.intermediate != 0
	q.intermediate = b
}

func (s *Screen) readParams(p []byte) int {
	q := &s.seq
	value := q.value
	for i, b := range p {
		if digit := b - '0'; digit <= 9 {
			value = min(value*10+uint32(digit), maxParamValue)
			continue
		}
		switch {
		case b == ';':
			s.endParam(value)
			value = 0
		case b == ':':
			s.endParam(value)
			value = 0
			q.colons |= 1 << uint(q.count)
		case b >= '@' && b < del:
			s.endParam(value)
			s.endSequence(b)
			return i + 1
		case b >= '<' && b <= '?':
			q.malformed = q.malformed || q.prefix != 0 || q.count != 0 || value != 0
			q.prefix = b
		case b >= ' ' && b < '0':
			s.endParam(value)
			s.state = inIntermediates
			return i
		default:
			s.control(b)
			if s.state != inParams {
				return i + 1
			}
		}
	}
	q.value = value
	return len(p)
}

func (p *parser) endParam(value uint32) {
	if n := p.seq.count; n < maxParams {
		p.params[n] = uint16(value)
		p.seq.count++
	}
}

func (s *Screen) readIntermediate(b byte) int {
	switch {
	case b < ' ' || b >= del:
		s.control(b)
	case b < '@':
		s.seq.addIntermediate(b)
	default:
		s.endSequence(b)
	}
	return 1
}

func (s *Screen) endSequence(final byte) {
	s.state = inText
	switch q := &s.seq; {
	case q.malformed:
	case final == 'm' && q.prefix == 0 && q.intermediate == 0:
		s.setRendition()
	case q.colons == 0 && !s.capture:
		s.controlSequence(final)
	}
}
