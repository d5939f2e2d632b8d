package terminal

import (
	"image"

	"archipelago-terminal/terminal/paint"
)

// picture remembers what a frame holds, so that only differences are painted.
type picture struct {
	setting  setting
	painter  *paint.Painter
	rows     []paint.Drawn
	revision int
	bell     bool
	changed  []image.Rectangle
}

// paint brings a frame up to date with a scene, and returns the parts that changed.
func (p *picture) paint(frame paint.Frame, s *scene) []image.Rectangle {
	whole := image.Rect(0, 0, frame.Width, frame.Height)
	afresh := s.setting != p.setting || s.dimmed
	if afresh {
		if s.font != p.setting.font {
			p.painter = paint.NewPainter(s.font)
		}
		p.setting, p.rows = s.setting, make([]paint.Drawn, s.grid.Y)
		fill(frame, whole, s.background())
	}
	p.changed = p.changed[:0]
	if s.frozen.Size() != s.grid {
		p.paintLive(frame, s)
	}
	if !s.frozen.Empty() && (afresh || len(p.changed) > 0 || s.pane.revision != p.revision) {
		p.paintFrozen(frame, s)
	}
	if s.bell != p.bell || afresh {
		p.paintBell(frame, s)
	}
	if s.dimmed {
		dim(frame, s.background())
	}
	if afresh {
		return append(p.changed[:0], whole)
	}
	return p.changed
}

func (p *picture) paintLive(frame paint.Frame, s *scene) {
	clip := image.Rectangle{Max: s.size}
	for y := range s.lines {
		row := paint.Row{
			Line: &s.lines[y], Cols: s.grid.X, Palette: &s.palette, ReverseVideo: s.reverse,
			Marks: s.marks[y], Previous: &p.rows[y],
		}
		if y == s.cursorY {
			row.Cursor = s.cursor
		}
		p.note(p.painter.Row(frame, clip, s.pixel(image.Pt(0, y)), &row))
	}
}

func (p *picture) paintFrozen(frame paint.Frame, s *scene) {
	p.revision = s.pane.revision
	frozen := image.Rectangle{Min: s.pixel(s.frozen.Min), Max: s.pixel(s.frozen.Max)}
	clip := frozen.Intersect(image.Rectangle{Max: s.size})
	for i, line := range s.pane.lines {
		origin := s.pixel(s.frozen.Min.Add(image.Pt(0, i))).Sub(image.Pt(0, s.pane.above))
		p.painter.Row(frame, clip, origin, &paint.Row{
			Line: line, Cols: s.frozen.Dx(), Palette: &s.palette, ReverseVideo: s.reverse, Marks: s.pane.marks[i],
		})
	}
	for _, h := range s.pane.handles {
		h.paint(frame, clip, s.palette.Cursor)
	}
	p.note(clip)
	p.paintPosition(frame, s, clip)
}

// paintPosition draws, in the right margin, where the view is in the history.
func (p *picture) paintPosition(frame paint.Frame, s *scene, pane image.Rectangle) {
	unit := s.place.margin.X
	track := image.Rect(s.size.X-unit*7/10, pane.Min.Y, s.size.X-unit*3/10, pane.Max.Y)
	length := max(int(float64(track.Dy())*(s.pane.to-s.pane.from)), 3*unit)
	fill(frame, track, s.background())
	if hidden := 1 - (s.pane.to - s.pane.from); hidden > 0 {
		top := track.Min.Y + int(float64(track.Dy()-length)*s.pane.from/hidden)
		fill(frame, image.Rect(track.Min.X, top, track.Max.X, top+length).Intersect(track), s.palette.Cursor)
	}
	p.note(track)
}

// paintBell flashes a line in the top margin.
func (p *picture) paintBell(frame paint.Frame, s *scene) {
	strip, colour := image.Rect(0, 0, s.size.X, s.place.margin.Y/3), s.background()
	p.bell = s.bell
	if s.bell {
		colour = s.palette.Cursor
	}
	fill(frame, strip, colour)
	p.note(strip)
}

// note records a changed part, joined to the one before if they touch.
func (p *picture) note(r image.Rectangle) {
	last := len(p.changed) - 1
	switch {
	case r.Empty():
	case last >= 0 && p.changed[last].Max.Y == r.Min.Y:
		p.changed[last] = p.changed[last].Union(r)
	default:
		p.changed = append(p.changed, r)
	}
}

// pixel returns the top left of a cell.
func (s *scene) pixel(cell image.Point) image.Point {
	width, height := s.font.CellSize()
	return s.place.margin.Add(image.Pt(cell.X*width, cell.Y*height))
}

func (s *scene) background() uint32 {
	if s.reverse {
		return s.palette.Foreground
	}
	return s.palette.Background
}

const opaque = 0xff000000

func fill(frame paint.Frame, r image.Rectangle, rgb uint32) {
	r = r.Intersect(image.Rect(0, 0, frame.Width, frame.Height))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := frame.Pix[y*frame.Width:][r.Min.X:r.Max.X]
		for x := range row {
			row[x] = opaque | rgb
		}
	}
}

// dim takes every pixel half way to the background.
func dim(frame paint.Frame, background uint32) {
	const evenBits = 0xfefefe
	for i, pixel := range frame.Pix {
		frame.Pix[i] = opaque | (pixel&evenBits+background&evenBits)>>1
	}
}
