package screen

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// A packed line starts with its length in cells and its Wrapped flag, in two bytes. After that,
// 0 or a printable ASCII byte is a cell, and a tag introduces anything else. The format never
// leaves memory.
const (
	tagRune           = 1 + iota // Four bytes: a cell.
	tagWideRune                  // Four bytes: two cells.
	tagFG                        // Four bytes, in force until changed, as are the next three.
	tagBG                        //
	tagAttrs                     //
	tagUnderlineColor            //
	tagLink                      // Four bytes of length, then the link in force.
	tagCluster                   // Four bytes of length, then the whole text of the cell before.

	headerSize = 2
	tagSize    = 5
)

func packedHeader(packed []byte) (cells int, wrapped bool) {
	header := binary.LittleEndian.Uint16(packed)
	return int(header >> 1), header&1 != 0
}

func appendTag(out []byte, tag byte, value uint32) []byte {
	return append(out, tag, byte(value), byte(value>>8), byte(value>>16), byte(value>>24))
}

// pack overwrites buffer with the packed form of l.
func pack(buffer []byte, l *Line) []byte {
	cells := l.Cells[:l.used()]
	header := uint16(len(cells)) << 1
	if l.Wrapped {
		header |= 1
	}
	out := binary.LittleEndian.AppendUint16(buffer[:0], header)
	var (
		pen      Cell
		penExtra Extra
	)
	for x := 0; x < len(cells); x++ {
		c := &cells[x]
		if c.FG != pen.FG {
			out, pen.FG = appendTag(out, tagFG, uint32(c.FG)), c.FG
		}
		if c.BG != pen.BG {
			out, pen.BG = appendTag(out, tagBG, uint32(c.BG)), c.BG
		}
		if attrs := c.Attrs &^ Wide; attrs != pen.Attrs {
			out, pen.Attrs = appendTag(out, tagAttrs, uint32(attrs)), attrs
		}
		cluster := ""
		if c.extra != 0 || pen.extra != 0 {
			e := l.Extra(*c)
			out = appendExtraChanges(out, &penExtra, &e)
			pen.extra, penExtra, cluster = c.extra, e, e.Cluster
		}
		switch {
		case c.Attrs&Wide != 0:
			out = appendTag(out, tagWideRune, uint32(c.Rune))
			x++
		case c.Rune >= utf8.RuneSelf:
			out = appendTag(out, tagRune, uint32(c.Rune))
		case cluster != "":
			out = append(out, byte(c.Rune))
		default:
			out = slices.Grow(out, len(cells)-x)
			n := packASCII(out[len(out):cap(out)], cells[x:])
			out, x = out[:len(out)+n], x+n-1
		}
		if cluster != "" {
			out = append(appendTag(out, tagCluster, uint32(len(cluster))), cluster...)
		}
	}
	return out
}

func appendExtraChanges(out []byte, from, to *Extra) []byte {
	if to.UnderlineColor != from.UnderlineColor {
		out = appendTag(out, tagUnderlineColor, uint32(to.UnderlineColor))
	}
	if to.Link != from.Link {
		out = append(appendTag(out, tagLink, uint32(len(to.Link))), to.Link...)
	}
	return out
}

// packASCII copies out the leading cells that are ASCII and styled like the first, and counts them.
func packASCII(out []byte, cells []Cell) int {
	out = out[:len(cells)]
	colors, rest := cells[0].style()
	for i := range cells {
		c := &cells[i]
		if cellColors, cellRest := c.style(); cellColors != colors || cellRest != rest || c.Rune >= utf8.RuneSelf {
			return i
		}
		out[i] = byte(c.Rune)
	}
	return len(cells)
}

// style returns all but the rune, in a form that compiles to two loads.
func (c *Cell) style() (colors uint64, rest uint32) {
	return uint64(c.FG) | uint64(c.BG)<<32, uint32(c.Attrs) | uint32(c.extra)<<16
}

// unpack overwrites l with a packed line.
func unpack(l *Line, packed []byte) {
	l.reset()
	count, wrapped := packedHeader(packed)
	l.Cells, l.Wrapped = slices.Grow(l.Cells, count), wrapped
	var (
		pen      Cell
		penExtra Extra
		last     int // The column of the latest character.
	)
	add := func(r rune) {
		c := pen
		if c.Rune = r; penExtra != (Extra{}) {
			c.extra = l.addExtra(penExtra)
		}
		last = len(l.Cells)
		l.Cells = append(l.Cells, c)
	}
	for rest := packed[headerSize:]; len(rest) > 0; {
		tag := rest[0]
		if tag == 0 || tag >= ' ' {
			add(rune(tag))
			rest = rest[1:]
			continue
		}
		value := binary.LittleEndian.Uint32(rest[1:])
		rest = rest[tagSize:]
		switch tag {
		case tagRune:
			add(rune(value))
		case tagWideRune:
			add(rune(value))
			l.Cells[last].Attrs |= Wide
			l.Cells = append(l.Cells, l.Cells[last].tail())
		case tagFG:
			pen.FG = Color(value)
		case tagBG:
			pen.BG = Color(value)
		case tagAttrs:
			pen.Attrs = Attrs(value)
		case tagUnderlineColor:
			penExtra.UnderlineColor = Color(value)
		case tagLink:
			penExtra.Link, rest = string(rest[:value]), rest[value:]
		case tagCluster:
			l.setCluster(last, string(rest[:value]))
			rest = rest[value:]
		}
	}
}
