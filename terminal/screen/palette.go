package screen

// Palette holds the colours in force, each as 0xRRGGBB.
type Palette struct {
	Foreground, Background, Cursor uint32
	Indexed                        [256]uint32
}

// NewPalette completes the 16 ANSI colours with xterm's colour cube and grey ramp.
func NewPalette(foreground, background, cursor uint32, ansi [16]uint32) Palette {
	p := Palette{Foreground: foreground, Background: background, Cursor: cursor}
	copy(p.Indexed[:], ansi[:])
	level := [6]uint32{0, 95, 135, 175, 215, 255}
	for i := range 216 {
		p.Indexed[16+i] = level[i/36]<<16 | level[i/6%6]<<8 | level[i%6]
	}
	for i := range uint32(24) {
		p.Indexed[232+i] = (8 + 10*i) * 0x010101
	}
	return p
}

// Resolve returns c as 0xRRGGBB, or fallback for the default colour.
func (p *Palette) Resolve(c Color, fallback uint32) uint32 {
	if rgb, ok := c.True(); ok {
		return rgb
	}
	if n, ok := c.Index(); ok {
		return p.Indexed[n]
	}
	return fallback
}
