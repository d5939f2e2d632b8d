package paint

import "math"

const opaque = 0xff000000

func rgb(r, g, b uint8) uint32 { return uint32(r)<<16 | uint32(g)<<8 | uint32(b) }

// mix returns the opaque colour that is weight/256 of the way from one colour to another.
func mix(from, to, weight uint32) uint32 {
	const redBlue, green = 0xff00ff, 0x00ff00
	rb := from&redBlue<<8 + (to&redBlue-from&redBlue)*weight
	g := from&green<<8 + (to&green-from&green)*weight
	return opaque | (rb&(redBlue<<8)|g&(green<<8))>>8
}

// weightOf stretches an alpha of 0 to 255 over mix's range.
func weightOf(alpha uint8) uint32 { return uint32(alpha) + uint32(alpha>>7) }

// brightness orders colours by how light they look, from 0 to 2040.
func brightness(c uint32) uint32 { return 2*(c>>16&0xff) + 5*(c>>8&0xff) + c&0xff }

// curve maps coverage to mix's weight.
type curve [256]uint16

// Mixing encoded sRGB values makes a half-covered pixel too dark, so light text on a dark
// ground looks thin and ropy. These curves go part of the way to mixing light itself; going
// all the way blurs small text. Dark text gains from the same error, and is left nearly alone.
var (
	lightOnDark = newCurve(1 / 1.3)
	darkOnLight = newCurve(0.95)
	linear      = newCurve(1)
)

func newCurve(exponent float64) *curve {
	var c curve
	for i := range c {
		c[i] = uint16(math.Round(256 * math.Pow(float64(i)/255, exponent)))
	}
	return &c
}
