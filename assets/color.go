package assets

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"strings"
)

// Color is a non-premultiplied colour, written #rrggbb or #rrggbbaa.
type Color color.NRGBA

// RGBA implements color.Color.
func (c Color) RGBA() (r, g, b, a uint32) { return color.NRGBA(c).RGBA() }

// Alpha returns c at the given opacity, in per cent.
func (c Color) Alpha(percent int) Color {
	c.A = uint8(percent * 255 / 100)
	return c
}

// String gives the form that UnmarshalText reads, without the alpha of an opaque colour.
func (c Color) String() string {
	if c.A == 0xff {
		return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
	}
	return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A)
}

// MarshalText implements encoding.TextMarshaler.
func (c Color) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Color) UnmarshalText(text []byte) error {
	digits, marked := strings.CutPrefix(string(text), "#")
	channels, err := hex.DecodeString(digits)
	if !marked || err != nil || len(channels) < 3 || len(channels) > 4 {
		return fmt.Errorf("%q is not a colour; write it like \"#f7931a\"", text)
	}
	channels = append(channels, 0xff)
	*c = Color{R: channels[0], G: channels[1], B: channels[2], A: channels[3]}
	return nil
}
