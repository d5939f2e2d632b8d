package paint

import "strings"

// The cache holds two generations of this many bytes each: a screen full of distinct
// ideographs fits in one at any usual size.
const generationBytes = 3 << 20

// glyphCode packs a code point, a style and the flags below.
type glyphCode uint32

const (
	runeBits             = 21
	wideCode   glyphCode = 1 << (runeBits + 2)
	spreadCode glyphCode = wideCode << 1 // A narrow icon that may use the blank cell after it.
)

// glyphKey says what to draw.
type glyphKey struct {
	code    glyphCode
	cluster string // Empty for a single code point.
}

func (k glyphKey) rune() rune   { return rune(k.code & (1<<runeBits - 1)) }
func (k glyphKey) style() style { return style(k.code>>runeBits) % styles }
func (k glyphKey) wide() bool   { return k.code&wideCode != 0 }

func (k glyphKey) cells() int {
	if k.code&(wideCode|spreadCode) != 0 {
		return 2
	}
	return 1
}

// cache keeps the glyphs in use. When the young generation is full it becomes the old one,
// and whatever was not asked for since the last turn is dropped.
type cache struct {
	rasterizer rasterizer
	ascii      [styles][128]*glyph
	young, old map[glyphKey]*glyph
	youngBytes int
}

func (c *cache) glyph(key glyphKey) *glyph {
	if g := c.young[key]; g != nil {
		return g
	}
	g := c.old[key]
	if g == nil {
		g = c.rasterizer.rasterize(key)
	}
	const overhead = 128 // The glyph's header and its slot in the map.
	size := overhead + len(key.cluster) + 4*(cap(g.dots)+cap(g.colors))
	if c.young == nil || c.youngBytes+size > generationBytes {
		c.old, c.young, c.youngBytes = c.young, map[glyphKey]*glyph{}, 0
		c.ascii = [styles][128]*glyph{}
	}
	key.cluster = strings.Clone(key.cluster) // It may be part of a much longer string.
	c.young[key] = g
	c.youngBytes += size
	if r := key.rune(); r < 128 && key.cluster == "" && key.cells() == 1 {
		c.ascii[key.style()][r] = g
	}
	return g
}
