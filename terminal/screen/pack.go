package screen

import (
	"encoding/binary"
	"slices"
)

// A packed line never leaves memory. It holds:
//
//   - two bytes for its length in cells and its Wrapped flag, and two for its number of extras;
//   - each extra: underline colour, the lengths of cluster and link, and their bytes;
//   - runs of cells of one style: both colours, the attributes, the count, and then
//     one byte for each cell if all are plain ASCII, or five if not.
const (
	lineHeaderSize  = 4
	extraHeaderSize = 8
	runHeaderSize   = 12
	richCellSize    = 5

	sameLink = 0xffff  // As a link's length: that of the extra before.
	richRun  = 1 << 15 // In a run's count.

	widthAttrs = Wide | WideTail
	// A rich cell has the rune at the bottom, then widthAttrs, then the extra.
	richRuneMask   = 1<<21 - 1
	richAttrsShift = 13
	richExtraShift = 24
)

var le = binary.LittleEndian

func packedHeader(packed []byte) (cells int, wrapped bool) {
	header := le.Uint16(packed)
	return int(header >> 1), header&1 != 0
}

// pack overwrites buffer with the packed form of l.
func pack(buffer []byte, l *Line) []byte {
	cells := l.Cells[:l.used()]
	if len(l.extras) > len(cells) {
		l.dropUnusedExtras()
	}
	header := uint32(len(l.extras))<<16 | uint32(len(cells))<<1
	if l.Wrapped {
		header |= 1
	}
	out := packExtras(le.AppendUint32(buffer[:0], header), l.extras)

	// Room for the worst case, and for the overshoot of an eight-byte store.
	end := len(out)
	out = slices.Grow(out, len(cells)*(runHeaderSize+richCellSize)+8)
	out = out[:cap(out)]
	for len(cells) > 0 {
		first, run := &cells[0], out[end:]
		n := packASCII(run[runHeaderSize:], cells)
		count, size := n, n
		if n == 0 {
			n = packRich(run[runHeaderSize:], cells)
			count, size = n|richRun, n*richCellSize
		}
		le.PutUint64(run, first.colors())
		le.PutUint32(run[8:], uint32(first.Attrs&^widthAttrs)|uint32(count)<<16)
		cells, end = cells[n:], end+runHeaderSize+size
	}
	return out[:end]
}

func packExtras(out []byte, extras []Extra) []byte {
	previous := ""
	for i := range extras {
		e := &extras[i]
		link, linkSize := e.Link, len(e.Link)
		if link == previous {
			link, linkSize = "", sameLink
		}
		out = le.AppendUint64(out, uint64(e.UnderlineColor)|uint64(len(e.Cluster))<<32|uint64(linkSize)<<48)
		out = append(out, e.Cluster...)
		if link != "" {
			out = append(out, link...)
		}
		previous = e.Link
	}
	return out
}

// colors, front and back join neighbouring fields, which the compiler turns into single loads.
func (c *Cell) colors() uint64 { return uint64(c.FG) | uint64(c.BG)<<32 }
func (c *Cell) front() uint64  { return uint64(uint32(c.Rune)) | uint64(c.FG)<<32 }
func (c *Cell) back() uint64   { return uint64(c.BG) | uint64(c.Attrs)<<32 | uint64(c.extra)<<48 }

// packASCII packs the leading cells that are plain ASCII in the style of the first, and counts them.
func packASCII(out []byte, cells []Cell) int {
	out = out[:len(cells)]
	front, back := uint64(cells[0].FG)<<32, uint64(cells[0].BG)|uint64(cells[0].Attrs&^widthAttrs)<<32
	for i := range cells {
		r := cells[i].front() ^ front
		if r > del || cells[i].back() != back {
			return i
		}
		out[i] = byte(r)
	}
	return len(cells)
}

// packRich packs the leading cells that have the style of the first, and counts them.
func packRich(out []byte, cells []Cell) int {
	colors, attrs := cells[0].colors(), cells[0].Attrs&^widthAttrs
	for i := range cells {
		c := &cells[i]
		width := c.Attrs ^ attrs
		if c.colors() != colors || width&^widthAttrs != 0 {
			return i
		}
		at := i * richCellSize
		le.PutUint64(out[at:at+8:at+8], uint64(c.Rune)|uint64(width)<<richAttrsShift|uint64(c.extra)<<richExtraShift)
	}
	return len(cells)
}

// unpack overwrites l with a packed line.
func unpack(l *Line, packed []byte) {
	l.reset()
	count, wrapped := packedHeader(packed)
	l.Wrapped = wrapped
	rest := l.unpackExtras(packed[lineHeaderSize:], int(le.Uint16(packed[2:])))
	for cells := l.claim(0, count); len(cells) > 0; {
		pen := Cell{FG: Color(le.Uint32(rest)), BG: Color(le.Uint32(rest[4:])), Attrs: Attrs(le.Uint16(rest[8:]))}
		n := int(le.Uint16(rest[10:]))
		rest = rest[runHeaderSize:]
		if n&richRun == 0 {
			setASCII(cells[:n], rest, &pen)
			cells, rest = cells[n:], rest[n:]
			continue
		}
		for range n &^ richRun {
			low, c := le.Uint32(rest), &cells[0]
			*c = pen
			c.Rune, c.extra = rune(low&richRuneMask), le.Uint16(rest[richExtraShift/8:])
			c.Attrs |= Attrs(low>>richAttrsShift) & widthAttrs
			cells, rest = cells[1:], rest[richCellSize:]
		}
	}
}

// unpackExtras reads count extras, and returns the bytes that follow them.
func (l *Line) unpackExtras(packed []byte, count int) []byte {
	var e Extra
	for range count {
		e.UnderlineColor = Color(le.Uint32(packed))
		clusterSize, linkSize := le.Uint16(packed[4:]), le.Uint16(packed[6:])
		packed = packed[extraHeaderSize:]
		e.Cluster, packed = string(packed[:clusterSize]), packed[clusterSize:]
		if linkSize != sameLink {
			e.Link, packed = string(packed[:linkSize]), packed[linkSize:]
		}
		l.extras = append(l.extras, e)
	}
	return packed
}
