package screen

type charset uint8

const (
	ascii charset = iota
	british
	lineDrawing
)

// charsets holds G0 to G3. The zero value is plain ASCII.
type charsets struct {
	slots  [4]charset
	active uint8
	once   uint8 // The slot for the next character alone; 0 for none.
}

func charsetNamed(final byte) charset {
	switch final {
	case '0', '2':
		return lineDrawing
	case 'A':
		return british
	default:
		return ascii
	}
}

// lineDrawingRunes replace the bytes from '_' to '~'.
var lineDrawingRunes = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

func (c *charsets) plain() bool { return c.slots[c.active&3] == ascii && c.once == 0 }

// translate returns the character that a printable ASCII byte stands for.
func (c *charsets) translate(b byte) rune {
	set := c.slots[c.active]
	if c.once != 0 {
		set, c.once = c.slots[c.once], 0
	}
	switch {
	case set == lineDrawing && b >= '_':
		return lineDrawingRunes[b-'_']
	case set == british && b == '#':
		return '£'
	default:
		return rune(b)
	}
}
