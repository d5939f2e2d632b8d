package terminal

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/history"
)

const (
	maxWaitingJobs = 1024
	backlogTimeout = 5 * time.Second
	panesKeptFor   = 400 * time.Millisecond // So that one gesture asks once.
)

// View is what the terminal shows besides live output.
type View struct {
	Scrolled bool // Live output is held back.
	Selected bool
	Touched  Touched
	Search   SearchResult
}

// review is the owner's look at a pane's history. Only jobs change it, under t.mu.
type review struct {
	doc      *history.Document // Nil on the live screen with nothing selected.
	parsed   int               // The terminal's count of output when doc was read.
	revision int
	back     float64 // How far the view is above the screen, in pixels.

	selection, anchor history.Span
	selecting         bool
	touched           bool // A finger made the selection, so it has handles.
	search            search
}

// frozen reports whether the pane shows the document in place of live output.
func (r *review) frozen() bool {
	return r.doc != nil && (r.back > 0 || r.selecting || r.touched || r.search.query != "")
}

// top is the pixel of the document at the top of the pane.
func (r *review) top(rowHeight int) int {
	return max(r.doc.ScreenTop()*rowHeight-int(math.Round(r.back)), 0)
}

func (r *review) scrollTo(back float64, rowHeight int) {
	r.back = min(max(back, 0), float64(r.doc.ScreenTop()*rowHeight))
}

// reviewer is the state of the goroutine that runs jobs. Reading history may
// wait for the helper, so gestures queue there and keep their order.
type reviewer struct {
	jobs      chan func()
	panes     []wire.Pane
	panesAt   time.Time
	view      View
	remainder float64 // Pixels scrolled that have not yet made a step for the program.
}

// inOrder queues a job. Gestures past the bound, made while the helper hangs, are dropped.
func (t *Terminal) inOrder(job func()) {
	select {
	case t.reviewer.jobs <- job:
	default:
	}
}

func (t *Terminal) runJobs() {
	for {
		select {
		case job := <-t.reviewer.jobs:
			job()
		case <-t.closed:
			return
		}
	}
}

// BackToLive ends scrolling, selection and search.
func (t *Terminal) BackToLive() {
	t.pointer.glide.Stop()
	t.inOrder(func() {
		t.closeReview()
		// A key may have quit the pager, and the next connection has other panes.
		t.reviewer.panesAt, t.reviewer.remainder = time.Time{}, 0
	})
}

func (t *Terminal) closeReview() {
	if t.review.doc != nil {
		t.edit(func(r *review, _ int) { *r = review{revision: r.revision} })
	}
}

// edit changes the review, which needs a document, and tells whoever must know.
func (t *Terminal) edit(change func(r *review, rowHeight int)) {
	t.change(func() {
		r := &t.review
		change(r, t.cellSize().Y)
		r.revision++
		view := View{
			Scrolled: r.back > 0, Selected: !r.selection.Empty(),
			Touched: t.touched(), Search: r.search.result(r.doc),
		}
		if view != t.reviewer.view {
			t.reviewer.view = view
			t.notify(func(n *notices) { n.view = &view })
		}
		if r.frozen() && t.stream != nil {
			top := r.top(t.cellSize().Y) / t.cellSize().Y
			for _, row := range []int{top + r.doc.Pane.Rows, top, top - r.doc.Pane.Rows} {
				if first, count, missing := r.doc.MissingColour(row); missing {
					go t.fetchColour(t.stream.backlog, r.doc, first, count)
				}
			}
		}
	})
}

func (t *Terminal) fetchColour(backlog Backlog, doc *history.Document, first, count int) {
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	styled, err := backlog.StyledRows(ctx, doc.Pane.ID, doc.Scrolled, first, count)
	if err == nil { // Otherwise the rows stay readable, without colour.
		t.inOrder(func() { t.edit(func(*review, int) { doc.Colour(first, styled) }) })
	}
}

func (t *Terminal) backlog() Backlog {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stream == nil {
		return nil
	}
	return t.stream.backlog
}

// forgetPanes makes the next job ask for the panes again.
func (t *Terminal) forgetPanes() { t.reviewer.panesAt = time.Time{} }

// activePane stands for a cell when a gesture has none.
var activePane = image.Pt(-1, -1)

// paneAt returns the pane that holds a cell, or else the active one. Without a
// multiplexer to ask, that is the whole screen, with no ID.
func (t *Terminal) paneAt(cell image.Point) wire.Pane {
	backlog, state := t.backlog(), &t.reviewer
	if backlog == nil {
		state.panes = nil
	} else if time.Since(state.panesAt) > panesKeptFor {
		ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
		defer cancel()
		state.panes, _ = backlog.Panes(ctx) // While the helper is away, the screen can still be selected.
		state.panesAt = time.Now()
	}
	grid := t.GridSize()
	alternate := backlog == nil && t.modes().Alternate
	found := wire.Pane{Cols: grid.X, Rows: grid.Y, Active: true, Alternate: alternate, ScrollsByArrows: alternate}
	for _, pane := range state.panes {
		if cell.In(history.Bounds(pane)) {
			return pane
		}
		if pane.Active {
			found = pane
		}
	}
	return found
}

// openReview makes sure of a document for the pane at a cell. One that is in
// view is kept, as is one that no output has outdated.
func (t *Terminal) openReview(cell image.Point) bool {
	pane := t.paneAt(cell)
	if doc := t.review.doc; doc != nil && doc.Pane.ID == pane.ID && !t.outdated() {
		return true
	}
	t.mu.Lock()
	parsed := t.parsed
	t.mu.Unlock()
	doc, err := t.readHistory(pane)
	if err != nil {
		t.fail(fmt.Errorf("the history cannot be read now: %w", err))
		return false
	}
	t.edit(func(r *review, _ int) { r.replaceDocument(doc, parsed) })
	return true
}

// replaceDocument starts over on a newer reading. The selection stays if its text is still in place.
func (r *review) replaceDocument(doc *history.Document, parsed int) {
	next := review{doc: doc, parsed: parsed, revision: r.revision}
	if !r.selection.Empty() && doc.SameAt(r.selection, r.doc) {
		next.selection = r.selection
	}
	*r = next
}

func (t *Terminal) readHistory(pane wire.Pane) (*history.Document, error) {
	backlog := t.backlog()
	if backlog == nil || pane.ID == "" {
		t.mu.Lock()
		defer t.mu.Unlock()
		return history.FromScreen(t.screen), nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	text, err := backlog.History(ctx, pane.ID)
	if err != nil {
		return nil, err
	}
	return history.FromSession(text, backlog.Widths()), nil
}

// focusPane gives the keyboard to the pane at a cell.
func (t *Terminal) focusPane(cell image.Point) {
	pane, backlog := t.paneAt(cell), t.backlog()
	if pane.Active || backlog == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	if err := backlog.SelectPane(ctx, pane.ID); err != nil {
		t.fail(err)
	}
	t.forgetPanes()
	fyne.Do(func() { call(t.events.Redirected) })
}

// reviewAfterResize drops a document whose rows no longer fit, and repeats its search.
func (t *Terminal) reviewAfterResize() {
	query := t.review.search.query
	t.closeReview()
	t.forgetPanes()
	if query != "" {
		const reflowTime = 100 * time.Millisecond // tmux rewraps after it hears of the size.
		time.Sleep(reflowTime)
		t.find(query)
	}
}
