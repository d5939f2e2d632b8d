package screen

import (
	"fmt"
	"math/bits"
)

// attrCodes gives the SGR numbers that set and clear each attribute.
var attrCodes = [...]struct {
	attr       Attrs
	set, clear uint16
}{
	{Bold, 1, 22}, {Faint, 2, 22}, {Italic, 3, 23}, {Blink, 5, 25},
	{Reverse, 7, 27}, {Hidden, 8, 28}, {Strike, 9, 29}, {Overline, 53, 55},
}

// setRendition is SGR.
func (s *Screen) setRendition() {
	params := s.params[:s.seq.count]
	for i := 0; i < len(params); {
		code := params[i]
		i++
		subCount := min(bits.TrailingZeros64(^(s.seq.colons >> uint(i))), len(params)-i)
		switch {
		case subCount > 0:
			s.setCompoundRendition(code, params[i:i+subCount])
			i += subCount
		case code == 38 || code == 48 || code == 58:
			i += s.setColor(code, params[i:])
		default:
			s.setSimpleRendition(code)
		}
	}
}

func (s *Screen) setSimpleRendition(code uint16) {
	switch pen := &s.pen; {
	case code == 0:
		*pen, s.penExtra.UnderlineColor = Cell{}, DefaultColor
	case code >= 30 && code <= 37:
		pen.FG = Indexed(uint8(code - 30))
	case code == 39:
		pen.FG = DefaultColor
	case code >= 40 && code <= 47:
		pen.BG = Indexed(uint8(code - 40))
	case code == 49:
		pen.BG = DefaultColor
	case code >= 90 && code <= 97:
		pen.FG = Indexed(uint8(code - 90 + 8))
	case code >= 100 && code <= 107:
		pen.BG = Indexed(uint8(code - 100 + 8))
	case code == 4:
		pen.Attrs = pen.Attrs.WithUnderline(SingleUnderline)
	case code == 21:
		pen.Attrs = pen.Attrs.WithUnderline(DoubleUnderline)
	case code == 24:
		pen.Attrs = pen.Attrs.WithUnderline(NoUnderline)
	case code == 6: // Rapid blink.
		pen.Attrs |= Blink
	case code == 59:
		s.penExtra.UnderlineColor = DefaultColor
	default:
		for _, a := range &attrCodes {
			switch code {
			case a.set:
				pen.Attrs |= a.attr
			case a.clear:
				pen.Attrs &^= a.attr
			}
		}
	}
}

// setCompoundRendition takes a code with the sub-parameters that followed it after colons.
func (s *Screen) setCompoundRendition(code uint16, args []uint16) {
	switch {
	case code == 4 && args[0] <= uint16(DashedUnderline):
		s.pen.Attrs = s.pen.Attrs.WithUnderline(Underline(args[0]))
	case code == 5 && args[0] == 3 && s.capture: // How capture-pane spells 53.
		s.pen.Attrs |= Overline
	case code == 38 || code == 48 || code == 58:
		if args[0] == 2 && len(args) > 4 { // Skip the colour space.
			args = []uint16{2, args[2], args[3], args[4]}
		}
		s.setColor(code, args)
	}
}

// setColor reads the arguments of SGR 38, 48 or 58, and returns how many it took.
func (s *Screen) setColor(code uint16, args []uint16) int {
	var (
		color Color
		taken int
		valid bool
	)
	switch {
	case len(args) >= 4 && args[0] == 2:
		color, taken = RGB(uint8(args[1]), uint8(args[2]), uint8(args[3])), 4
		valid = args[1]|args[2]|args[3] <= 255
	case len(args) >= 2 && args[0] == 5:
		color, taken, valid = Indexed(uint8(args[1])), 2, args[1] <= 255
	default:
		return len(args)
	}
	switch {
	case !valid:
	case code == 38:
		s.pen.FG = color
	case code == 48:
		s.pen.BG = color
	default:
		s.penExtra.UnderlineColor = color
	}
	return taken
}

// rendition returns the SGR parameters that select the pen.
func (s *Screen) rendition() string {
	text := "0"
	for _, a := range attrCodes {
		if s.pen.Attrs&a.attr != 0 {
			text += fmt.Sprintf(";%d", a.set)
		}
	}
	if u := s.pen.Attrs.Underline(); u == SingleUnderline {
		text += ";4"
	} else if u != NoUnderline {
		text += fmt.Sprintf(";4:%d", u)
	}
	return text + colorParams(38, s.pen.FG) + colorParams(48, s.pen.BG) + colorParams(58, s.penExtra.UnderlineColor)
}

func colorParams(code int, c Color) string {
	if rgb, ok := c.True(); ok {
		return fmt.Sprintf(";%d:2::%d:%d:%d", code, rgb>>16, rgb>>8&0xff, rgb&0xff)
	}
	switch n, ok := c.Index(); {
	case !ok:
		return ""
	case n >= 16 || code == 58:
		return fmt.Sprintf(";%d:5:%d", code, n)
	case n >= 8:
		return fmt.Sprintf(";%d", code-8+60+int(n-8))
	default:
		return fmt.Sprintf(";%d", code-8+int(n))
	}
}
