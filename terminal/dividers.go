package terminal

import (
	"context"
	"image"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/terminal/history"
)

// dividerReach is how far from a divider's line a finger may take hold of it, in units.
const dividerReach = 18

// divider is the line of cells to the right of a pane, or below it.
type divider struct {
	pane    wire.Pane
	upright bool
	// wanted is the pane's size that the drag has last asked for. Only that one need reach the multiplexer.
	wanted atomic.Int64
}

// SetPanes says how the screen is split, which lets the dividers be dragged.
func (t *Terminal) SetPanes(panes []wire.Pane) { t.panes = panes }

// dividerAt returns the nearest divider within reach of a position in the window, or nil.
// A mouse must be on the divider's own cells.
func (t *Terminal) dividerAt(at fyne.Position, byFinger bool) (nearest *divider) {
	if len(t.panes) < 2 {
		return nil
	}
	cell, grid := t.cellSize(), t.GridSize()
	pixel := t.pixelAt(at).Sub(t.place.margin)
	least := 0
	if byFinger {
		least = int(dividerReach * t.place.scale)
	}
	consider := func(pane wire.Pane, upright bool, cells image.Rectangle) {
		line := image.Rect(cells.Min.X*cell.X, cells.Min.Y*cell.Y, cells.Max.X*cell.X, cells.Max.Y*cell.Y)
		away := max(line.Min.X-pixel.X, pixel.X-line.Max.X+1, line.Min.Y-pixel.Y, pixel.Y-line.Max.Y+1, 0)
		if away <= least && cells.Overlaps(image.Rectangle{Max: grid}) {
			least = away
			nearest = &divider{pane: pane, upright: upright}
		}
	}
	for _, pane := range t.panes {
		b := history.Bounds(pane)
		consider(pane, true, image.Rect(b.Max.X, b.Min.Y, b.Max.X+1, b.Max.Y))
		consider(pane, false, image.Rect(b.Min.X, b.Max.Y, b.Max.X, b.Max.Y+1))
	}
	return nearest
}

// dragDivider moves a divider by as many cells as the pointer has travelled across it.
func (t *Terminal) dragDivider(g *gesture) {
	d := g.divider
	travel := t.spotAt(g.at).cell.Sub(t.spotAt(g.from).cell)
	size := max(d.pane.Rows+travel.Y, 1)
	if d.upright {
		size = max(d.pane.Cols+travel.X, 1)
	}
	if d.wanted.Swap(int64(size)) == int64(size) {
		return
	}
	t.inOrder(func() {
		if d.wanted.Load() == int64(size) {
			t.resizePane(d, size)
		}
	})
}

func (t *Terminal) resizePane(d *divider, size int) {
	backlog := t.backlog()
	if backlog == nil {
		return
	}
	cols, rows := 0, size
	if d.upright {
		cols, rows = size, 0
	}
	t.closeReview()
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	if err := backlog.ResizePane(ctx, d.pane.ID, cols, rows); err != nil {
		t.fail(err)
	}
	t.forgetPanes()
}
