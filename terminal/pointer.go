package terminal

import (
	"image"
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"archipelago-terminal/terminal/glide"
	"archipelago-terminal/terminal/history"
	"archipelago-terminal/terminal/input"
	"archipelago-terminal/terminal/internal/x11"
)

const (
	multiClickTime = 400 * time.Millisecond
	longPressTime  = 500 * time.Millisecond
	edgeScrollTick = 33 * time.Millisecond
	mouseSlop      = 3 // Units that a click may move.
	// A finger and a mouse reach us alike, but a mouse is seen to travel before it presses.
	mouseApproach = 3
)

var (
	_ desktop.Mouseable  = (*Terminal)(nil)
	_ desktop.Hoverable  = (*Terminal)(nil)
	_ desktop.Cursorable = (*Terminal)(nil)
	_ fyne.Draggable     = (*Terminal)(nil)
	_ fyne.Scrollable    = (*Terminal)(nil)
)

type gestureKind int

const (
	undecided gestureKind = iota
	panning
	selecting
	reporting
	resizing
)

// gesture is one press, until its release.
type gesture struct {
	kind         gestureKind
	button       input.Button
	mods         input.Mods
	from, at     fyne.Position
	unit         history.Unit
	toProgram    bool
	offset       image.Point // From the finger to the cell that it holds by a handle, in pixels.
	stoppedFling bool
	divider      *divider // One that is within reach of the press, or nil.
}

type pointer struct {
	gesture   *gesture
	glide     glide.Glide
	scrolling scrolling

	hovering  fyne.Position
	finger    bool
	approach  int // Moves seen since the last press.
	cell      image.Point
	clicks    int
	lastPress time.Time
	lastAt    fyne.Position
}

// Cursor implements desktop.Cursorable.
func (t *Terminal) Cursor() desktop.Cursor {
	d := t.dividerAt(t.pointer.hovering, false)
	switch {
	case d != nil && d.upright:
		return desktop.HResizeCursor
	case d != nil:
		return desktop.VResizeCursor
	case t.programHasPointer():
		return desktop.DefaultCursor
	default:
		return desktop.TextCursor
	}
}

// MouseIn implements desktop.Hoverable.
func (t *Terminal) MouseIn(event *desktop.MouseEvent) { t.MouseMoved(event) }

// MouseOut implements desktop.Hoverable.
func (t *Terminal) MouseOut() {}

// MouseMoved implements desktop.Hoverable.
func (t *Terminal) MouseMoved(event *desktop.MouseEvent) {
	if t.pointer.gesture != nil && event.Button != 0 {
		t.moveTo(event.AbsolutePosition)
		return
	}
	t.pointer.approach++
	t.pointer.hovering = event.AbsolutePosition
	if mods := currentModifiers(); mods&input.Shift == 0 && t.programHasPointer() {
		t.reportMotion(input.NoButton, event.AbsolutePosition, mods)
	}
}

// Dragged implements fyne.Draggable.
func (t *Terminal) Dragged(event *fyne.DragEvent) {
	if t.pointer.gesture != nil {
		t.moveTo(event.AbsolutePosition)
	}
}

// DragEnd implements fyne.Draggable. MouseUp ends every gesture.
func (t *Terminal) DragEnd() {}

var buttons = map[desktop.MouseButton]input.Button{
	desktop.MouseButtonPrimary:   input.LeftButton,
	desktop.MouseButtonTertiary:  input.MiddleButton,
	desktop.MouseButtonSecondary: input.RightButton,
}

// MouseDown implements desktop.Mouseable.
func (t *Terminal) MouseDown(event *desktop.MouseEvent) {
	t.window.Canvas().Focus(t)
	p, at := &t.pointer, event.AbsolutePosition
	g := &gesture{
		button: buttons[event.Button], mods: modifiersOf(event.Modifier),
		from: at, at: at, stoppedFling: p.glide.Flinging(),
	}
	g.toProgram = g.mods&input.Shift == 0 && t.programHasPointer()
	p.gesture = g
	p.glide.Stop()
	p.countPress(at)
	g.unit = history.Unit((p.clicks - 1) % 3)
	where := t.spotAt(at)
	var onHandle bool
	if g.button == input.LeftButton {
		g.offset, onHandle = t.grabHandle(t.pixelAt(at))
		g.divider = t.dividerAt(at, p.finger)
	}

	switch {
	case onHandle:
		g.kind, g.unit, p.clicks = selecting, history.Character, 0
		t.followEdge(g)
		return
	case g.divider != nil && !p.finger:
		g.kind = resizing
		return
	case g.toProgram && (!p.finger || g.button != input.LeftButton):
		t.beginReporting(g)
	case g.button != input.LeftButton:
	case !g.toProgram && g.unit != history.Character:
		t.beginSelecting(g)
	default:
		t.afterWhile(g, longPressTime, func() {
			if g.kind == undecided && p.finger {
				g.unit = history.Word
				t.beginSelecting(g)
			}
		})
	}
	t.inOrder(func() { t.focusPane(where.cell) })
}

// countPress tells a finger from a mouse, and counts clicks in one place.
func (p *pointer) countPress(at fyne.Position) {
	near := distance(at, p.lastAt) <= glide.Slop
	if p.approach >= mouseApproach || !near {
		p.finger = p.approach < mouseApproach
	}
	p.clicks++
	if !near || time.Since(p.lastPress) > multiClickTime {
		p.clicks = 1
	}
	p.approach, p.lastPress, p.lastAt = 0, time.Now(), at
}

func (t *Terminal) moveTo(at fyne.Position) {
	p := &t.pointer
	g := p.gesture
	if g.kind == undecided {
		t.decide(g, at)
		if g.kind == undecided {
			return
		}
	}
	moved := at.Y - g.at.Y
	g.at = at
	switch g.kind {
	case panning:
		p.glide.Drag(moved)
	case selecting:
		t.extendSelection(t.heldSpot(g), g.unit, false)
	case reporting:
		t.reportMotion(g.button, at, g.mods)
	case resizing:
		t.dragDivider(g)
	}
}

// decide settles what a drag is. A finger that sets off across a divider moves that, and one that
// sets off up or down scrolls. Any other drag selects.
func (t *Terminal) decide(g *gesture, at fyne.Position) {
	p := &t.pointer
	slop := float32(mouseSlop)
	if p.finger {
		slop = glide.Slop
	}
	upright := math.Abs(float64(at.Y-g.from.Y)) > math.Abs(float64(at.X-g.from.X))
	switch {
	case g.button != input.LeftButton || distance(at, g.from) <= slop:
	case g.divider != nil && g.divider.upright != upright:
		g.kind, p.clicks = resizing, 0
	case p.finger && upright && g.mods&input.Shift == 0:
		g.kind, p.clicks = panning, 0
		p.scrolling = scrolling{cell: t.spotAt(g.from).cell}
	case g.toProgram:
		t.beginReporting(g)
	default:
		t.beginSelecting(g)
	}
}

func (t *Terminal) beginSelecting(g *gesture) {
	g.kind = selecting
	t.beginSelection(t.spotAt(g.from), g.unit, t.pointer.finger)
	t.followEdge(g)
}

// followEdge scrolls for as long as a selection is held beyond its pane.
func (t *Terminal) followEdge(g *gesture) {
	t.afterWhile(g, edgeScrollTick, func() {
		t.extendSelection(t.heldSpot(g), g.unit, true)
		t.followEdge(g)
	})
}

// afterWhile runs then on the UI goroutine after a delay, if g is still going on.
func (t *Terminal) afterWhile(g *gesture, delay time.Duration, then func()) {
	time.AfterFunc(delay, func() {
		fyne.Do(func() {
			if t.pointer.gesture == g {
				then()
			}
		})
	})
}

// MouseUp implements desktop.Mouseable.
func (t *Terminal) MouseUp(event *desktop.MouseEvent) {
	g, at := t.pointer.gesture, event.AbsolutePosition
	t.pointer.gesture = nil
	if g == nil {
		return
	}
	switch g.kind {
	case undecided:
		t.click(g)
	case panning:
		t.pointer.glide.Release()
	case reporting:
		t.report(input.Release, g.button, t.spotAt(at).cell, g.mods)
	case selecting:
		t.finishSelection()
	}
}

func (t *Terminal) click(g *gesture) {
	switch {
	case g.stoppedFling:
	case g.button == input.RightButton:
		t.requestMenu(g.from)
	case g.button == input.MiddleButton:
		t.paste(x11.Primary())
	case g.toProgram:
		t.beginReporting(g)
		t.report(input.Release, g.button, t.pointer.cell, g.mods)
		t.tapped()
	case g.mods&input.Ctrl != 0:
		t.withLink(t.spotAt(g.from), func(target string) {
			if target != "" {
				tell(t.events.LinkChosen, &target)
			}
		})
	default:
		t.tapped()
		t.ClearSelection()
	}
}

func (t *Terminal) tapped() {
	t.mu.Lock()
	reviewing := t.review.frozen()
	t.mu.Unlock()
	if t.pointer.finger && !reviewing {
		call(t.events.Tapped)
	}
}

func (t *Terminal) requestMenu(at fyne.Position) {
	if t.events.MenuRequested != nil {
		t.withLink(t.spotAt(at), func(target string) { t.events.MenuRequested(at, target) })
	}
}
