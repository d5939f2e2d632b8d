package dashboards

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
)

const (
	boxHeight          = 52
	leastBox, mostBox  = 112, 200
	boxGap, layerGap   = 10, 34
	arrowWing, arrowUp = 4, 6
)

// box is one node of a diagram.
type box struct {
	id, name, state string
	tone            kit.Tone
	leads           []string // The ids that its arrows point to. Unknown ones are left out.
}

// layers puts each box below all that point to it. A cycle is cut where it is first met.
func layers(boxes []box) (all [][]int) {
	depths := map[int]int{}
	var depth func(i int) int
	depth = func(i int) int {
		if _, known := depths[i]; !known {
			depths[i] = -1
			deepest := -1
			for above, b := range boxes {
				if slices.Contains(b.leads, boxes[i].id) {
					deepest = max(deepest, depth(above))
				}
			}
			depths[i] = deepest + 1
		}
		return depths[i]
	}
	for i := range boxes {
		for len(all) <= depth(i) {
			all = append(all, nil)
		}
		all[depth(i)] = append(all[depth(i)], i)
	}
	return all
}

// arrangeBoxes centres each layer, and folds one that is too wide.
func arrangeBoxes(layers [][]int, width float32) (at map[int]fyne.Position, boxWidth, height float32) {
	across := 1
	for _, layer := range layers {
		across = max(across, min(len(layer), int((width+boxGap)/(leastBox+boxGap))))
	}
	at, boxWidth = map[int]fyne.Position{}, min((width+boxGap)/float32(across)-boxGap, mostBox)
	for _, layer := range layers {
		for row := range slices.Chunk(layer, across) {
			pitch := width / float32(len(row))
			pitch = max(min(pitch, boxWidth*1.6), boxWidth+boxGap)
			for column, i := range row {
				at[i] = fyne.NewPos(width/2+pitch*(float32(column)-float32(len(row)-1)/2)-boxWidth/2, height)
			}
			height += boxHeight + layerGap
		}
	}
	return at, boxWidth, max(height-layerGap, 0)
}

// diagram draws boxes joined by arrows, from the top down.
func diagram(boxes []box) fyne.CanvasObject {
	rows := layers(boxes)
	var faces []fyne.CanvasObject
	for _, b := range boxes {
		outline := b.tone.Text().Alpha(70)
		if b.tone == kit.Neutral {
			outline = b.tone.Text().Alpha(25)
		}
		glass := &canvas.Rectangle{
			FillColor:    kit.Colors.Menu,
			StrokeColor:  outline,
			StrokeWidth:  1,
			CornerRadius: kit.Radii.Input,
		}
		name := kit.NewName(b.name, kit.Control.Fixed())
		state := kit.NewName(b.state, kit.Tag.Fixed().In(b.tone.Text()))
		faces = append(faces, kit.Stack(glass, kit.Pad(8, 4, kit.Column(0, name, state))))
	}
	var plot *fyne.Container
	plot = kit.Custom(func(size fyne.Size) {
		at, width, _ := arrangeBoxes(rows, size.Width)
		plot.Objects = nil
		for from, b := range boxes {
			for to, other := range boxes {
				if slices.Contains(b.leads, other.id) {
					start := at[from].AddXY(width/2, 0)
					end := at[to].AddXY(width/2, 0)
					plot.Objects = append(plot.Objects, arrow(start, end, width)...)
				}
			}
		}
		for i, face := range faces {
			kit.Place(face, at[i].X, at[i].Y, width, boxHeight)
		}
		plot.Objects = append(plot.Objects, faces...)
	})
	return kit.Tall(func(width float32) float32 {
		_, _, height := arrangeBoxes(rows, width)
		return height
	}, plot)
}

// arrow joins two boxes, given the middle of each one's top edge. An arrow that skips a row goes
// around it, so that it does not seem to pass through that row's boxes.
func arrow(from, to fyne.Position, width float32) (lines []fyne.CanvasObject) {
	path := []fyne.Position{from.AddXY(0, boxHeight), to.AddXY(0, -arrowUp), to}
	if to.Y-from.Y != boxHeight+layerGap {
		side := min(from.X, to.X) - width/2 - boxGap/2
		out := fyne.NewPos(side, path[0].Y+layerGap/2)
		back := fyne.NewPos(side, to.Y-layerGap/2)
		path = []fyne.Position{path[0], out, back, path[1], to}
	}
	path = append(path, to.AddXY(-arrowWing, -arrowUp), to, to.AddXY(arrowWing, -arrowUp))
	for i := range path[1:] {
		line := &canvas.Line{Position1: path[i], Position2: path[i+1], StrokeColor: kit.Colors.Faint, StrokeWidth: 1}
		lines = append(lines, line)
	}
	return lines
}
