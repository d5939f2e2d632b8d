package paint

import (
	"strings"
	"unicode"

	"archipelago-terminal/terminal/screen"
)

// look is everything that decides a cell's pixels. Two rows with equal looks paint alike,
// whatever mix of attributes, marks and palette led to them.
type look struct {
	glyph          *glyph
	fg, bg         uint32
	underlineColor uint32
	cursorColor    uint32
	lines          screen.Attrs // Only the underline, Strike and Overline.
	cursor         cursorPart
}

// cursorPart is what of the cursor is drawn over a cell. A solid block is only a change of colours.
type cursorPart uint8

const (
	noCursor cursorPart = iota
	underlineCursor
	barCursor
	hollowCursor
	wideHollowCursor
	cursorParts
)

const faintWeight = 154 // 60 % of the way from the background to the text.

var lineAttrs = (screen.Strike | screen.Overline).WithUnderline(7)

// resolve fills looks, which has an entry for each column of the row.
func (p *Painter) resolve(looks []look, row *Row) {
	palette := row.Palette
	defaultFG, defaultBG := palette.Foreground, palette.Background
	if row.ReverseVideo {
		defaultFG, defaultBG = defaultBG, defaultFG
	}
	var cells []screen.Cell
	if row.Line != nil {
		cells = row.Line.Cells[:min(len(looks), len(row.Line.Cells))]
	}
	pen, fg, bg := screen.Cell{}, opaque|defaultFG, opaque|defaultBG
	for x := range cells {
		cell, l := &cells[x], &looks[x]
		if cell.FG != pen.FG || cell.BG != pen.BG || (cell.Attrs^pen.Attrs)&(screen.Reverse|screen.Faint) != 0 {
			pen = *cell
			fg, bg = opaque|palette.Resolve(cell.FG, defaultFG), opaque|palette.Resolve(cell.BG, defaultBG)
			if cell.Attrs&screen.Reverse != 0 {
				fg, bg = bg, fg
			}
			if cell.Attrs&screen.Faint != 0 {
				fg = mix(bg, fg, faintWeight)
			}
		}
		*l = look{glyph: blank, fg: fg, bg: bg}
		if cell.Attrs&screen.Hidden != 0 {
			continue
		}
		if cell.Rune != 0 && cell.Attrs&screen.WideTail == 0 {
			code := codeOf(cell)
			if slot := p.cache.slot(code); slot.code == code && cell.Rune < firstPrivate && !cell.HasExtra() {
				l.glyph = slot.glyph
			} else {
				l.glyph = p.glyphAt(row.Line, x)
			}
		}
		l.lines = cell.Attrs & lineAttrs
		if l.lines != 0 {
			l.underlineColor = opaque | palette.Resolve(row.Line.Extra(*cell).UnderlineColor, fg)
		}
	}
	for x := len(cells); x < len(looks); x++ {
		looks[x] = look{glyph: blank, fg: opaque | defaultFG, bg: opaque | defaultBG}
	}
	for _, mark := range row.Marks {
		applyMark(looks, cells, mark)
	}
	if row.Cursor != nil {
		applyCursor(looks, cells, *row.Cursor, opaque|palette.Cursor)
	}
}

func codeOf(cell *screen.Cell) glyphCode {
	code := glyphCode(min(uint32(cell.Rune), unicode.MaxRune))
	if cell.Attrs&screen.Bold != 0 {
		code |= glyphCode(bold) << runeBits
	}
	if cell.Attrs&screen.Italic != 0 {
		code |= glyphCode(italic) << runeBits
	}
	if cell.Attrs&screen.Wide != 0 {
		code |= wideCode
	}
	return code
}

func (p *Painter) glyphAt(line *screen.Line, x int) *glyph {
	key := glyphKey{codeOf(&line.Cells[x]), line.Extra(line.Cells[x]).Cluster}
	if next := line.Cell(x + 1).Rune; !key.wide() && (next == 0 || next == ' ') && isIcon(key.rune(), key.cluster) {
		key.code |= spreadCode
	}
	return p.cache.glyph(key)
}

// firstPrivate begins the private use areas, where icon fonts live.
const firstPrivate = 0xe000

// isIcon reports whether a narrow character is a square picture, which programs follow with a
// space to give it room: an icon font's, or an emoji that the width tables count as one cell.
func isIcon(r rune, cluster string) bool {
	const firstPowerline, lastPowerline = 0xe0a0, 0xe0d7
	if r >= firstPrivate && unicode.Is(unicode.Co, r) {
		return r < firstPowerline || r > lastPowerline
	}
	return strings.ContainsRune(cluster, emojiSelector)
}

// wholeCharacters widens the columns from and to, so that they split no wide character.
func wholeCharacters(cells []screen.Cell, from, to int) (int, int) {
	if from > 0 && from < len(cells) && cells[from].Attrs&screen.WideTail != 0 {
		from--
	}
	if to < len(cells) && cells[to].Attrs&screen.WideTail != 0 {
		to++
	}
	return from, to
}

func applyMark(looks []look, cells []screen.Cell, mark Mark) {
	from, to := max(mark.From, 0), min(mark.To, len(looks))
	if from >= to {
		return
	}
	from, to = wholeCharacters(cells, from, to)
	tint := opaque | rgb(mark.Color.R, mark.Color.G, mark.Color.B)
	for x := from; x < to; x++ {
		if l := &looks[x]; mark.Solid {
			l.cover(tint)
		} else {
			l.bg = mix(l.bg, tint, weightOf(mark.Color.A))
		}
	}
}

func applyCursor(looks []look, cells []screen.Cell, cursor Cursor, color uint32) {
	if cursor.X < 0 || cursor.X >= len(looks) {
		return
	}
	from, to := wholeCharacters(cells, cursor.X, cursor.X+1)
	first := &looks[from]
	switch {
	case cursor.Hollow && to-from > 1:
		first.cursor, first.cursorColor = wideHollowCursor, color
	case cursor.Hollow:
		first.cursor, first.cursorColor = hollowCursor, color
	case cursor.Shape == screen.BarCursor:
		first.cursor, first.cursorColor = barCursor, color
	case cursor.Shape == screen.UnderlineCursor:
		for x := from; x < to; x++ {
			looks[x].cursor, looks[x].cursorColor = underlineCursor, color
		}
	default:
		for x := from; x < to; x++ {
			looks[x].cover(color)
		}
	}
}

// cover gives the cell a solid background, and text that can be read on it.
func (l *look) cover(bg uint32) {
	const dark, light, darkBelow = opaque | 0x0a0a0a, opaque | 0xffffff, 700
	l.bg, l.fg = bg, dark
	if brightness(bg) < darkBelow {
		l.fg = light
	}
	l.underlineColor = l.fg
}

// reach returns how many cells on each side show some of this one's ink.
func (l *look) reach() (before, after int) {
	before, after = int(l.glyph.before), int(l.glyph.after)
	if l.cursor == wideHollowCursor {
		after = max(after, 1)
	}
	return before, after
}
