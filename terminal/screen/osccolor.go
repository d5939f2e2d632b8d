package screen

import (
	"strconv"
	"strings"
)

// indexedColors is OSC 4: pairs of an index and a colour or "?".
func (s *Screen) indexedColors(args, terminator string) {
	for fields := strings.Split(args, ";"); len(fields) >= 2; fields = fields[2:] {
		n, err := strconv.ParseUint(fields[0], 10, 8)
		if err != nil {
			return
		}
		s.setOrReportColor(&s.palette.Indexed[n], "4;"+strconv.Itoa(int(n)), fields[1], terminator)
	}
}

// named returns the colours of OSC 10, 11 and 12.
func (p *Palette) named() [3]*uint32 { return [...]*uint32{&p.Foreground, &p.Background, &p.Cursor} }

// namedColors is OSC 10+first. Further arguments apply to the colours that follow.
func (s *Screen) namedColors(first int, args, terminator string) {
	colors := s.palette.named()
	for i, spec := range strings.Split(args, ";") {
		if n := first + i; n < len(colors) {
			s.setOrReportColor(colors[n], strconv.Itoa(10+n), spec, terminator)
		}
	}
}

func (s *Screen) setOrReportColor(color *uint32, name, spec, terminator string) {
	if spec == "?" {
		r, g, b := *color>>16, *color>>8&0xff, *color&0xff
		s.sendf("\x1b]%s;rgb:%04x/%04x/%04x%s", name, r*0x101, g*0x101, b*0x101, terminator)
	} else if rgb, ok := parseColor(spec); ok {
		*color, s.allDamaged = rgb, true
	}
}

// resetIndexedColors is OSC 104: the listed colours, or all.
func (s *Screen) resetIndexedColors(args string) {
	if args == "" {
		s.palette.Indexed = s.basePalette.Indexed
	}
	for field := range strings.SplitSeq(args, ";") {
		if n, err := strconv.ParseUint(field, 10, 8); err == nil {
			s.palette.Indexed[n] = s.basePalette.Indexed[n]
		}
	}
	s.allDamaged = true
}

func (s *Screen) resetNamedColor(n int) {
	*s.palette.named()[n], s.allDamaged = *s.basePalette.named()[n], true
}

// parseColor reads X11's "rgb:r/g/b" and "#rgb", with one to four hex digits to a channel.
func parseColor(spec string) (rgb uint32, ok bool) {
	var channels []string
	digits, scaled := strings.CutPrefix(spec, "rgb:")
	if scaled {
		channels = strings.Split(digits, "/")
	} else if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		n := len(digits) / 3
		channels = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
	}
	for _, channel := range channels {
		value, err := strconv.ParseUint(channel, 16, 16)
		if err != nil || len(channel) > 4 {
			return 0, false
		}
		// "rgb:f/f/f" is white, but "#fff" gives only the top bits.
		size := 4 * len(channel)
		if scaled {
			value = value * 0xffff / (1<<size - 1)
		} else {
			value <<= 16 - size
		}
		rgb = rgb<<8 | uint32(value>>8)
	}
	return rgb, len(channels) == 3
}
