package paint

import "math"

const opaque = 0xff000000

func rgb(r, g, b uint8) uint32 { return uint32(r)<<16 | uint32(g)<<8 | uint32(b) }

// lanes is a colour with 16 bits for each channel, so that one multiplication scales them all.
type lanes uint64

const laneMask = 0x00ff00ff00ff00ff

func spread(c uint32) lanes { return (lanes(c) | lanes(c)<<24) & laneMask }

// gradient runs from one colour to another in 256 steps.
type gradient struct{ start, step lanes }

func newGradient(from, to uint32) gradient {
	return gradient{spread(from) << 8, spread(to) - spread(from)}
}

func (g gradient) at(weight uint32) uint32 {
	v := (g.start + g.step*lanes(weight)) >> 8 & laneMask
	return uint32(v | v>>24)
}

// mix returns the colour that is weight/256 of the way from one colour to another.
func mix(from, to, weight uint32) uint32 { return newGradient(from, to).at(weight) }

// weightOf stretches an alpha of 0 to 255 over mix's range.
func weightOf(alpha uint8) uint32 { return uint32(alpha) + uint32(alpha>>7) }

// brightness orders colours by how light they look, from 0 to 2040.
func brightness(c uint32) uint32 { return 2*(c>>16&0xff) + 5*(c>>8&0xff) + c&0xff }

// curve maps coverage to mix's weight.
type curve [256]uint16

// Mixing encoded sRGB values makes a half-covered pixel too dark, so light text on a dark
// ground looks thin and ropy. The first curve goes part of the way to mixing light itself; going
// all the way blurs small text. Dark text gains from the same error, and is left nearly alone.
var lightOnDark, darkOnLight = newCurve(1 / 1.3), newCurve(0.95)

func newCurve(exponent float64) *curve {
	var c curve
	for i := range c {
		c[i] = uint16(math.Round(256 * math.Pow(float64(i)/255, exponent)))
	}
	return &c
}

func curveFor(fg, bg uint32) *curve {
	if brightness(fg) < brightness(bg) {
		return darkOnLight
	}
	return lightOnDark
}

// ramp is the finished pixel for each coverage, in one pair of colours.
type ramp [256]uint32

const (
	rampBits = 6
	// rampWorthUses is how often a pair must come up before its ramp is made. In a
	// true-colour picture, most pairs never come again.
	rampWorthUses = 8
)

// ramps keeps the ramps of the colour pairs in frequent use.
type ramps struct {
	pairs  [1 << rampBits]rampPair
	pixels [1 << rampBits]ramp
}

type rampPair struct{ fg, bg, uses uint32 }

// find returns nil for a pair that has not earned a ramp yet.
func (r *ramps) find(fg, bg uint32) *ramp {
	i := scatter(fg+bg*31, rampBits)
	pair := &r.pairs[i]
	if pair.fg != fg || pair.bg != bg {
		*pair = rampPair{fg: fg, bg: bg}
	}
	if pair.uses < rampWorthUses {
		pair.uses++
		if pair.uses < rampWorthUses {
			return nil
		}
		colors := newGradient(bg, fg)
		for coverage, weight := range curveFor(fg, bg) {
			r.pixels[i][coverage] = colors.at(uint32(weight))
		}
	}
	return &r.pixels[i]
}
