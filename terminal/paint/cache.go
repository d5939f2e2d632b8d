package paint

import "strings"

// cacheBytes bounds the glyph cache. At 13 pixels it holds some 15,000 ideographs.
const cacheBytes = 5 << 20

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

const recentBits = 12

// recentGlyph is a slot of the table that spares most single code points a map lookup.
type recentGlyph struct {
	code  glyphCode
	glyph *glyph
}

// cache keeps glyphs, and drops them at random when it is full. Unlike dropping the oldest,
// that still serves most of a working set that is a little too large.
type cache struct {
	rasterizer rasterizer
	recent     [1 << recentBits]recentGlyph
	glyphs     map[glyphKey]*glyph
	bytes      int
}

func (c *cache) slot(code glyphCode) *recentGlyph {
	return &c.recent[scatter(uint32(code), recentBits)]
}

// scatter is Fibonacci hashing to a number of so many bits.
func scatter(v uint32, bits int) uint32 { return v * 0x9e3779b1 >> (32 - bits) }

func (c *cache) glyph(key glyphKey) *glyph {
	g := c.glyphs[key]
	if g == nil {
		g = c.rasterizer.rasterize(key)
		key.cluster = strings.Clone(key.cluster) // It may be part of a much longer string.
		c.bytes += footprint(key, g)
		c.makeRoom()
		c.glyphs[key] = g
	}
	if key.cluster == "" {
		*c.slot(key.code) = recentGlyph{key.code, g}
	}
	return g
}

func (c *cache) makeRoom() {
	if c.bytes <= cacheBytes {
		return
	}
	for key, g := range c.glyphs {
		delete(c.glyphs, key)
		if slot := c.slot(key.code); slot.glyph == g {
			*slot = recentGlyph{}
		}
		c.bytes -= footprint(key, g)
		if c.bytes <= cacheBytes {
			return
		}
	}
}

func footprint(key glyphKey, g *glyph) int {
	const overhead = 144 // The glyph's header and its slot in the map.
	return overhead + len(key.cluster) + 4*(cap(g.dots)+cap(g.colors)) + cap(g.bitmap)
}
