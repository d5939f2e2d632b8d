package screen

// Color is a cell's colour: the default, one of 256 indexed colours, or 24-bit.
type Color uint32

// DefaultColor leaves the choice to the palette.
const DefaultColor Color = 0

const (
	indexedColor Color = 1 << 24
	trueColor    Color = 2 << 24
)

// Indexed returns colour n of the 256-colour palette.
func Indexed(n uint8) Color { return indexedColor | Color(n) }

// RGB returns a 24-bit colour.
func RGB(r, g, b uint8) Color { return trueColor | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Index returns the palette index, if c is an indexed colour.
func (c Color) Index() (n uint8, ok bool) { return uint8(c), c&indexedColor != 0 }

// True returns 0xRRGGBB, if c is a 24-bit colour.
func (c Color) True() (rgb uint32, ok bool) { return uint32(c) & 0xffffff, c&trueColor != 0 }

// Attrs is a cell's rendition and width.
type Attrs uint16

// The attributes. The top three bits hold the underline style.
const (
	Bold Attrs = 1 << iota
	Faint
	Italic
	Blink
	Reverse
	Hidden
	Strike
	Overline
	Wide     // The first cell of a two-cell character.
	WideTail // The second cell; it has the first's style and no content.

	underlineShift = 13
)

// Underline is a style of underline, numbered as in SGR 4:n.
type Underline uint8

// The underline styles.
const (
	NoUnderline Underline = iota
	SingleUnderline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
)

// Underline returns the cell's underline style.
func (a Attrs) Underline() Underline { return Underline(a >> underlineShift) }

// WithUnderline returns a with its underline style replaced.
func (a Attrs) WithUnderline(u Underline) Attrs {
	return a&(1<<underlineShift-1) | Attrs(u)<<underlineShift
}

// Cell is one position of the grid: 16 bytes, with no pointer. The zero value is blank.
type Cell struct {
	Rune   rune // The first code point; 0 where nothing was written.
	FG, BG Color
	Attrs  Attrs
	extra  uint16 // 1 + an index into the line's extras; 0 for none.
}

// Extra is what few cells need, kept beside the line.
type Extra struct {
	Cluster        string // The whole grapheme, when it is more than Cell.Rune.
	UnderlineColor Color
	Link           string // The OSC 8 target.
}

// Line is one row of cells.
type Line struct {
	// Cells may be shorter than the row; the rest is blank.
	Cells []Cell
	// Wrapped is set when the text ran over into the next line.
	Wrapped bool
	extras  []Extra
}

// Cell returns the cell at column x, which may be past the end of Cells.
func (l *Line) Cell(x int) Cell {
	if x < len(l.Cells) {
		return l.Cells[x]
	}
	return Cell{}
}

// Extra returns the rare parts of c, which must be one of l's cells.
func (l *Line) Extra(c Cell) Extra {
	if c.extra == 0 {
		return Extra{}
	}
	return l.extras[c.extra-1]
}

// HasExtra reports whether Line.Extra has anything for c.
func (c Cell) HasExtra() bool { return c.extra != 0 }

// CopyFrom makes l an independent copy of src, reusing l's memory.
func (l *Line) CopyFrom(src *Line) {
	l.Cells = append(l.Cells[:0], src.Cells...)
	l.extras = append(l.extras[:0], src.extras...)
	l.Wrapped = src.Wrapped
}

// CursorShape is set by DECSCUSR.
type CursorShape uint8

// The cursor shapes.
const (
	BlockCursor CursorShape = iota
	UnderlineCursor
	BarCursor
)

// Cursor is the cursor as it should be drawn.
type Cursor struct {
	X, Y     int
	Visible  bool
	Blinking bool
	Shape    CursorShape
}
