package terminal

import (
	"image"
	"math"
	"slices"
	"time"

	"archipelago-terminal/terminal/glide"
	"archipelago-terminal/terminal/paint"
	"archipelago-terminal/terminal/screen"
)

const (
	blinkPhase = 600 * time.Millisecond
	blinkFor   = 10 * time.Second // An idle terminal stops blinking, and so stops painting.
	bellFor    = 150 * time.Millisecond
)

// scene is a copy of all that a frame shows, so that painting holds no lock.
type scene struct {
	setting
	place  placement
	parsed int

	lines   []screen.Line
	marks   [][]paint.Mark
	cursor  *paint.Cursor
	cursorY int
	bell    bool
	pane    frozenPane
}

// setting is what changes every pixel when it changes.
type setting struct {
	font    *paint.Font
	palette screen.Palette
	reverse bool
	dimmed  bool
	grid    image.Point
	size    image.Point
	frozen  image.Rectangle // The cells that show history in place of live output.
}

// frozenPane is the part of a history document that is in view.
type frozenPane struct {
	revision int
	lines    []*screen.Line
	marks    [][]paint.Mark
	handles  []handle
	above    int     // How many pixels of the first line are cut off.
	from, to float64 // The part of the document in view, from 0 to 1.
}

// capture updates the scene, and returns how soon it changes by itself, or 0. The caller holds t.mu.
func (s *scene) capture(t *Terminal, now time.Time) time.Duration {
	s.setting = setting{
		font: t.look.font, palette: *t.screen.Palette(), reverse: t.screen.Modes().ReverseVideo,
		dimmed: t.dimmed, grid: image.Pt(t.screen.Size()), size: t.place.bounds.Size(),
	}
	s.place, s.parsed = t.place, t.parsed
	if len(s.lines) != s.grid.Y {
		s.lines, s.marks = make([]screen.Line, s.grid.Y), make([][]paint.Mark, s.grid.Y)
	}
	t.screen.TakeDamage(func(y int) { s.lines[y].CopyFrom(t.screen.Line(y)) })

	clear(s.marks)
	if t.review.frozen() {
		s.captureFrozen(t)
	} else if !t.review.selection.Empty() {
		s.markLiveSelection(t)
	}

	again := s.captureCursor(t, now)
	bellLeft := bellFor - now.Sub(t.bell)
	s.bell = bellLeft > 0
	if s.bell && (again == 0 || bellLeft < again) {
		again = bellLeft
	}
	return again
}

func (s *scene) captureCursor(t *Terminal, now time.Time) (nextBlink time.Duration) {
	cursor := t.screen.Cursor()
	s.cursor, s.cursorY = nil, cursor.Y
	if !cursor.Visible || t.dimmed || t.stream == nil {
		return 0
	}
	idle := now.Sub(t.active)
	watched := t.focused && t.place.shown && !t.place.covered
	if cursor.Blinking && !glide.Reduced.Load() && watched && idle < blinkFor {
		nextBlink = blinkPhase - idle%blinkPhase
		if idle/blinkPhase%2 == 1 {
			return nextBlink
		}
	}
	s.cursor = &paint.Cursor{X: cursor.X, Shape: cursor.Shape, Hollow: !t.focused}
	return nextBlink
}

func (s *scene) captureFrozen(t *Terminal) {
	r := &t.review
	s.frozen = r.doc.Bounds().Intersect(image.Rectangle{Max: s.grid})
	height := t.cellSize().Y
	top := r.top(height)
	total := float64(r.doc.Len() * height)
	s.pane = frozenPane{
		revision: r.revision, above: top % height, handles: t.handles(),
		from: float64(top) / total, to: math.Min(1, float64(top+r.doc.Pane.Rows*height)/total),
	}
	for row := top / height; row < min(top/height+r.doc.Pane.Rows+1, r.doc.Len()); row++ {
		s.pane.lines = append(s.pane.lines, r.doc.Line(row))
		marks := slices.Concat(r.matchMarks(row), r.selectionMarks(row, 0, t.look.selection))
		s.pane.marks = append(s.pane.marks, marks)
	}
}

// markLiveSelection keeps a selection lit on the live screen for as long as the text under it stays.
func (s *scene) markLiveSelection(t *Terminal) {
	r := &t.review
	pane := r.doc.Bounds().Intersect(image.Rectangle{Max: s.grid})
	for y := pane.Min.Y; y < pane.Max.Y; y++ {
		row := r.doc.ScreenTop() + y - pane.Min.Y
		marks := r.selectionMarks(row, pane.Min.X, t.look.selection)
		if marks != nil && r.doc.StillShows(row, &s.lines[y]) {
			s.marks[y] = marks
		}
	}
}
