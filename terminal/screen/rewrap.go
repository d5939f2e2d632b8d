package screen

// rewrapper joins wrapped lines and breaks them at a new width.
type rewrapper struct {
	oldCols, cols int
	out           history
	open          Line // The output row being filled.
	continued     bool // The last input line ran on.
	gap           bool // It left its last cell empty, perhaps because a wide character did not fit.
}

// anchor is a place that follows its cell into the output.
type anchor struct {
	*place
	holdsBlanks bool // The blanks before it count as text, as those after a prompt do.
	moved       bool
}

// row returns the number of the open row.
func (w *rewrapper) row() int { return w.out.dropped + w.out.count }

func (w *rewrapper) addHistory(h *history) {
	var l Line
	for i := range h.count {
		packed := h.packed(i)
		if cells, wrapped := packedHeader(packed); !wrapped && !w.continued && cells <= w.cols {
			w.out.pushPacked(packed)
			continue
		}
		unpack(&l, packed)
		w.add(&l, 0, nil)
	}
}

func (w *rewrapper) addRows(lines []*Line, anchors []anchor) {
	lines[len(lines)-1].Wrapped = false
	for y, l := range lines {
		w.add(l, y, anchors)
	}
}

// add takes input line l, which is row y to the anchors.
func (w *rewrapper) add(l *Line, y int, anchors []anchor) {
	if w.gap && l.Cell(0).Attrs&Wide == 0 {
		w.makeRoom(1)
		w.open.pad(len(w.open.Cells) + 1)
	}
	length := w.length(l)
	for _, a := range anchors {
		if a.holdsBlanks && !a.moved && a.y == y {
			length = max(length, a.offset())
		}
	}
	w.continued, w.gap = l.Wrapped, l.Wrapped && length < w.oldCols

	for from := 0; ; {
		if from < length && l.Cell(from).Attrs&Wide != 0 {
			w.makeRoom(2)
		} else if from < length {
			w.makeRoom(1)
		}
		x := len(w.open.Cells)
		to := min(length, from+w.cols-x)
		if l.Cell(to).Attrs&WideTail != 0 {
			to--
		}
		w.open.copyCells(x, l, from, to)
		for i := range anchors {
			if a := &anchors[i]; !a.moved && a.y == y && (a.offset() < to || to == length) {
				a.moveTo(x+a.offset()-from, w.row(), w.cols)
			}
		}
		from = to
		if from == length {
			break
		}
	}
	if !l.Wrapped {
		w.endRow(false)
	}
}

// length returns how many of l's cells are text.
func (w *rewrapper) length(l *Line) int {
	n := l.used()
	if l.Wrapped {
		return max(n, w.oldCols-1)
	}
	// An erase in colour runs to the edge, and should not spill into further rows.
	room := max(w.cols-len(w.open.Cells), 0)
	for n > room && l.Cells[n-1].Rune == 0 && l.Cells[n-1].Attrs&WideTail == 0 {
		n--
	}
	return n
}

func (w *rewrapper) makeRoom(width int) {
	if len(w.open.Cells)+width > w.cols {
		w.endRow(true)
	}
}

func (w *rewrapper) endRow(wrapped bool) {
	w.open.Wrapped = wrapped
	w.out.push(&w.open)
	w.open.reset()
}

// offset returns the column that the next character would follow on from.
func (a *anchor) offset() int {
	if a.wrapPending {
		return a.x + 1
	}
	return a.x
}

func (a *anchor) moveTo(offset, y, cols int) {
	*a.place = place{x: min(offset, cols-1), y: y, wrapPending: offset == cols}
	a.moved = true
}
