package render

import "image/color"

// pixel is 0xAARRGGBB, with the colour already multiplied by the alpha.
type pixel = uint32

const (
	opaque = 0xff
	// Alternate bytes of a word can be multiplied together, since each has an empty byte to grow into.
	evenBytes = 0x00ff00ff00ff00ff
	halves    = 0x0080008000800080
)

func pixelOf(c color.Color) pixel {
	if c == nil {
		return 0
	}
	r, g, b, a := c.RGBA()
	return a>>8<<24 | r>>8<<16 | g>>8<<8 | b>>8
}

func alphaOf(p pixel) uint32 { return p >> 24 }

// fadePair multiplies two pixels by an alpha.
func fadePair(pair uint64, alpha uint32) uint64 {
	factor := uint64(alpha + alpha>>7) // From 0 to 256, so that a shift divides.
	even := (pair&evenBytes*factor + halves) >> 8 & evenBytes
	odd := (pair>>8&evenBytes*factor + halves) &^ evenBytes
	return even | odd
}

func fade(p pixel, alpha uint32) pixel { return pixel(fadePair(uint64(p), alpha)) }

func over(top, bottom pixel) pixel { return top + fade(bottom, opaque-alphaOf(top)) }

// wash lays one colour over a row of pixels. Most of a frame's time is spent here.
func wash(row []pixel, colour pixel) {
	switch alphaOf(colour) {
	case 0:
	case opaque:
		for x := range row {
			row[x] = colour
		}
	default:
		top := uint64(colour)<<32 | uint64(colour)
		rest := opaque - alphaOf(colour)
		for ; len(row) >= 2; row = row[2:] {
			pair := top + fadePair(uint64(row[0])|uint64(row[1])<<32, rest)
			row[0] = pixel(pair)
			row[1] = pixel(pair >> 32)
		}
		if len(row) == 1 {
			row[0] = over(colour, row[0])
		}
	}
}
