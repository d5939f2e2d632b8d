package kit

import "fyne.io/fyne/v2"

// Column stacks objects at its full width.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return arrange(column(gap), objects...)
}

type column float32

func (gap column) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	var y float32
	boxes := make([]box, len(objects))
	for i, object := range objects {
		boxes[i] = box{fyne.NewPos(0, y), fyne.NewSize(size.Width, HeightFor(object, size.Width))}
		y += boxes[i].size.Height + float32(gap)
	}
	return max(y-float32(gap), 0), boxes
}

func (column) naturalWidth(objects []fyne.CanvasObject) float32 { return widest(objects) }

func widest(objects []fyne.CanvasObject) (width float32) {
	for _, object := range objects {
		width = max(width, widthOf(object))
	}
	return width
}

// Row lines objects up at their own widths, centred on its middle. One of them may be Grow or Shrink.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return arrange(row(gap), objects...)
}

// Grow marks the object of a Row that takes whatever width is left.
func Grow(objects ...fyne.CanvasObject) *fyne.Container {
	return arrange(flexible{grows: true}, objects...)
}

// Shrink marks the object of a Row that gives up width when there is too little.
func Shrink(object fyne.CanvasObject) *fyne.Container { return arrange(flexible{}, object) }

type flexible struct {
	padding
	grows bool
}

type row float32

func (gap row) arrange(objects []fyne.CanvasObject, size fyne.Size) (needed float32, boxes []box) {
	boxes = make([]box, len(objects))
	spare := size.Width + float32(gap)
	flex := -1
	grows := false
	for i, object := range objects {
		if f, ok := arrangerOf(object).(flexible); ok {
			flex, grows = i, f.grows
		}
		if flex != i || !grows {
			boxes[i].size.Width = widthOf(object)
		}
		spare -= boxes[i].size.Width + float32(gap)
	}
	if flex >= 0 && (grows || spare < 0) {
		boxes[flex].size.Width = max(boxes[flex].size.Width+spare, 0)
	}
	var x float32
	for i, object := range objects {
		b := &boxes[i]
		b.size.Height = HeightFor(object, b.size.Width)
		b.at = fyne.NewPos(x, (size.Height-b.size.Height)/2)
		x = x + b.size.Width + float32(gap)
		needed = max(needed, b.size.Height)
	}
	return needed, boxes
}

func (gap row) naturalWidth(objects []fyne.CanvasObject) (width float32) {
	for _, object := range objects {
		width += widthOf(object) + float32(gap)
	}
	return max(width-float32(gap), 0)
}

func arrangerOf(object fyne.CanvasObject) arranger {
	if a, _ := arrangementOf(object); a != nil {
		return a.arranger
	}
	return nil
}

// Grid spreads objects evenly over as few rows as possible, giving each at least minWidth. With
// minWidth 0, each needs its own preferred width.
func Grid(gap, minWidth float32, objects ...fyne.CanvasObject) *fyne.Container {
	return arrange(grid{gap, minWidth}, objects...)
}

type grid struct{ gap, minWidth float32 }

func (g grid) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	if len(objects) == 0 {
		return 0, nil
	}
	most := max(int((size.Width+g.gap)/(g.cellWidth(objects)+g.gap)), 1)
	var y float32
	boxes := make([]box, len(objects))
	for first, rows := 0, (len(objects)+most-1)/most; rows > 0; rows-- {
		columns := (len(objects) - first + rows - 1) / rows
		pitch := (size.Width + g.gap) / float32(columns)
		var height float32
		for i := range columns {
			left := round(pitch * float32(i))
			boxes[first+i] = box{fyne.NewPos(left, y), fyne.NewSize(round(pitch*float32(i+1))-g.gap-left, 0)}
			height = max(height, HeightFor(objects[first+i], boxes[first+i].size.Width))
		}
		for i := range columns {
			boxes[first+i].size.Height = height
		}
		first, y = first+columns, y+height+g.gap
	}
	return y - g.gap, boxes
}

func (g grid) cellWidth(objects []fyne.CanvasObject) float32 {
	if g.minWidth == 0 {
		return widest(objects)
	}
	return g.minWidth * textScale
}

func (g grid) naturalWidth(objects []fyne.CanvasObject) float32 {
	return (g.cellWidth(objects)+g.gap)*float32(len(objects)) - g.gap
}

// Beside puts side to the right of main while main keeps minWidth, and below it otherwise.
func Beside(gap, minWidth float32, main, side fyne.CanvasObject) *fyne.Container {
	return arrange(beside{row(gap), minWidth, row(gap)}, Grow(main), side)
}

// StandingBeside is Beside with both objects on the bottom edge.
func StandingBeside(gap, minWidth float32, main, side fyne.CanvasObject) *fyne.Container {
	return arrange(beside{row(gap), minWidth, standing{row(gap)}}, Grow(main), side)
}

type beside struct {
	row
	minWidth float32
	together arranger // For when they fit side by side.
}

func (b beside) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	if len(objects) == 2 && size.Width-widthOf(objects[1])-float32(b.row) < b.minWidth*textScale {
		return column(b.row).arrange(objects, size)
	}
	return b.together.arrange(objects, size)
}

// Tagged puts a badge after an object, or under it if the object would otherwise have to shrink.
func Tagged(gap float32, main, badge fyne.CanvasObject) *fyne.Container {
	return arrange(tagged{row(gap)}, Shrink(main), Row(0, badge))
}

type tagged struct{ row }

func (t tagged) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	switch {
	case widthOf(objects[1]) == 0: // The badge is hidden.
		return row(0).arrange(objects, size)
	case t.naturalWidth(objects) > size.Width:
		return column(2).arrange(objects, size)
	default:
		return t.row.arrange(objects, size)
	}
}

// Hanging puts a marker beside the first line of a body.
func Hanging(gap float32, marker, body fyne.CanvasObject) *fyne.Container {
	return arrange(hanging{row(gap)}, marker, Grow(body))
}

type hanging struct{ row }

func (h hanging) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	needed, boxes := h.row.arrange(objects, size)
	for i := range boxes {
		boxes[i].at.Y = 0
	}
	return needed, boxes
}

// Pinned stacks a head, a body and a foot. With too little height, only the body gives way, so it should scroll.
func Pinned(gap float32, head, body, foot fyne.CanvasObject) *fyne.Container {
	return arrange(pinned{column(gap)}, head, body, foot)
}

type pinned struct{ column }

func (p pinned) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	needed, boxes := p.column.arrange(objects, size)
	lacking := min(max(needed-size.Height, 0), boxes[1].size.Height)
	boxes[1].size.Height -= lacking
	for i := 2; i < len(boxes); i++ {
		boxes[i].at.Y -= lacking
	}
	return needed, boxes
}

// Standing is a Row whose objects stand on its bottom edge.
func Standing(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return arrange(standing{row(gap)}, objects...)
}

type standing struct{ row }

func (s standing) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	needed, boxes := s.row.arrange(objects, size)
	for i := range boxes {
		boxes[i].at.Y = size.Height - boxes[i].size.Height
	}
	return needed, boxes
}
