package screen

const (
	pageSize = 32 << 10
	// The oldest lines go early if the packed lines would average more than this. A 300-column
	// line with two new colours in every cell fits; only floods of long links do not.
	maxMeanLineBytes = 4 << 10
	minHistoryBytes  = 1 << 20
)

// history is the scrollback: a ring of packed lines, whose bytes lie in pages that are reused in turn.
// Plain text takes one byte to a cell.
type history struct {
	limit   int
	ring    [][]byte
	first   int // The oldest line's place in ring.
	count   int
	dropped int
	bytes   int

	oldest, newest, spare *page
	scratch               []byte
	recent                *[256]unpackedLine
}

type page struct {
	data  []byte
	lines int // How many lines in the ring lie here.
	next  *page
}

// unpackedLine saves unpacking a line for every frame that shows it.
type unpackedLine struct {
	number int
	line   *Line
}

func (h *history) clear() { *h = history{limit: h.limit, dropped: h.dropped + h.count} }

func (h *history) push(l *Line) {
	if h.limit == 0 {
		h.dropped++
		return
	}
	h.scratch = pack(h.scratch, l)
	h.pushPacked(h.scratch)
}

func (h *history) pushPacked(packed []byte) {
	budget := max(h.limit*maxMeanLineBytes, minHistoryBytes)
	for h.count > 0 && (h.count == h.limit || h.bytes+len(packed) > budget) {
		h.dropOldest()
	}
	if h.count == len(h.ring) {
		ring := make([][]byte, min(max(4*h.count, 64), h.limit))
		n := copy(ring, h.ring[h.first:])
		copy(ring[n:], h.ring[:h.first])
		h.ring, h.first = ring, 0
	}
	p := h.pageWithRoom(len(packed))
	start := len(p.data)
	p.data = append(p.data, packed...)
	p.lines++
	h.ring[h.slot(h.count)] = p.data[start:]
	h.count++
	h.bytes += len(packed)
}

func (h *history) pageWithRoom(size int) *page {
	if p := h.newest; p != nil && size <= cap(p.data)-len(p.data) {
		return p
	}
	p := h.spare
	if p != nil && size <= cap(p.data) {
		h.spare = p.next
		p.data, p.next = p.data[:0], nil
	} else {
		p = &page{data: make([]byte, 0, max(size, pageSize))}
	}
	if h.newest == nil {
		h.oldest = p
	} else {
		h.newest.next = p
	}
	h.newest = p
	return p
}

func (h *history) dropOldest() {
	h.bytes -= len(h.ring[h.first])
	h.ring[h.first] = nil
	h.first = h.slot(1)
	h.count--
	h.dropped++

	p := h.oldest
	p.lines--
	if p.lines > 0 {
		return
	}
	h.oldest = p.next
	if h.oldest == nil {
		h.newest = nil
	}
	// Two spare pages absorb the ebb and flow of line lengths; more would hold on to a past flood.
	if h.spare == nil || h.spare.next == nil {
		p.next, h.spare = h.spare, p
	}
}

// slot returns where line i is in the ring.
func (h *history) slot(i int) int {
	i += h.first
	if i >= len(h.ring) {
		i -= len(h.ring)
	}
	return i
}

func (h *history) packed(i int) []byte { return h.ring[h.slot(i)] }

func (h *history) line(i int) *Line {
	if h.recent == nil {
		h.recent = new([256]unpackedLine)
	}
	number := h.dropped + i
	entry := &h.recent[number%len(h.recent)]
	if entry.line == nil || entry.number != number {
		*entry = unpackedLine{number, new(Line)}
		unpack(entry.line, h.packed(i))
	}
	return entry.line
}
