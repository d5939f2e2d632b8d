package terminal

import (
	"image/color"

	"fyne.io/fyne/v2"

	"archipelago-terminal/terminal/history"
	"archipelago-terminal/terminal/internal/x11"
	"archipelago-terminal/terminal/paint"
)

// pointAt returns the cell of the document under a spot, kept within the pane's view.
func (r *review) pointAt(at spot, rowHeight int) history.Point {
	pane := r.doc.Pane
	y := min(max(at.y-pane.Top*rowHeight, 0), pane.Rows*rowHeight-1)
	return history.Point{Row: (r.top(rowHeight) + y) / rowHeight, Col: at.cell.X - pane.Left}
}

func (t *Terminal) beginSelection(at spot, unit history.Unit, byFinger bool) {
	t.inOrder(func() {
		if t.openReview(at.cell) {
			t.edit(func(r *review, rowHeight int) {
				r.anchor = r.doc.Around(r.pointAt(at, rowHeight), unit)
				r.selection, r.selecting, r.touched = r.anchor, true, byFinger
			})
		}
	})
}

// extendSelection moves the selection's free end. With scroll, a spot above or
// below the pane also moves the view, faster the further it is.
func (t *Terminal) extendSelection(at spot, unit history.Unit, scroll bool) {
	t.inOrder(func() {
		if !t.review.selecting {
			return
		}
		t.edit(func(r *review, rowHeight int) {
			if pane := r.doc.Bounds(); scroll {
				beyond := max(pane.Min.Y*rowHeight-at.y, 0) - max(at.y+1-pane.Max.Y*rowHeight, 0)
				r.scrollTo(r.back+float64(beyond*2), rowHeight)
			}
			r.selection = r.anchor.Union(r.doc.Around(r.pointAt(at, rowHeight), unit))
		})
	})
}

func (t *Terminal) finishSelection() {
	t.inOrder(func() { t.edit(func(r *review, _ int) { r.selecting = false }) })
	if t.place.window != 0 {
		t.withSelection(x11.SetPrimary)
	}
}

// ClearSelection leaves the view where it is.
func (t *Terminal) ClearSelection() {
	t.inOrder(func() {
		if !t.review.selection.Empty() {
			t.edit(func(r *review, _ int) { r.selection, r.touched = history.Span{}, false })
		}
	})
}

// withSelection passes the selected text, if there is any, to the UI goroutine.
func (t *Terminal) withSelection(use func(text string)) {
	t.inOrder(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if r := &t.review; !r.selection.Empty() {
			text := r.doc.Text(r.selection)
			fyne.Do(func() { use(text) })
		}
	})
}

// withLink passes the link at a spot, or "", to the UI goroutine.
func (t *Terminal) withLink(at spot, use func(target string)) {
	t.inOrder(func() {
		var target string
		// Reading the pane again could lose a selection that the menu is to copy.
		if !t.review.selection.Empty() && t.outdated() {
			fyne.Do(func() { use("") })
			return
		}
		if t.openReview(at.cell) {
			t.mu.Lock()
			target = t.review.doc.LinkAt(t.review.pointAt(at, t.cellSize().Y))
			t.mu.Unlock()
		}
		fyne.Do(func() { use(target) })
	})
}

// outdated reports whether the live screen is in view and has changed since the document was read.
func (t *Terminal) outdated() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.review.frozen() && t.review.parsed != t.parsed
}

// selectionMarks returns a row's part of the selection, moved right by left cells.
func (r *review) selectionMarks(row, left int, tint color.NRGBA) []paint.Mark {
	from, to, ok := r.selection.Columns(row, r.doc.Pane.Cols)
	if !ok {
		return nil
	}
	return []paint.Mark{{From: left + from, To: left + to, Color: tint}}
}
