package kit

import "fyne.io/fyne/v2"

// Pad leaves a margin around an object.
func Pad(x, y float32, object fyne.CanvasObject) *fyne.Container {
	return arrange(padding{x, y}, object)
}

// Stack lays objects over each other.
func Stack(objects ...fyne.CanvasObject) *fyne.Container { return arrange(padding{}, objects...) }

type padding struct{ x, y float32 }

func (p padding) arrange(objects []fyne.CanvasObject, size fyne.Size) (needed float32, boxes []box) {
	inner := size.SubtractWidthHeight(2*p.x, 2*p.y)
	for _, object := range objects {
		needed = max(needed, HeightFor(object, inner.Width))
		boxes = append(boxes, box{fyne.NewPos(p.x, p.y), inner})
	}
	return needed + 2*p.y, boxes
}

func (p padding) naturalWidth(objects []fyne.CanvasObject) float32 { return widest(objects) + 2*p.x }

// Centre puts an object in the middle, no wider than it would like.
func Centre(object fyne.CanvasObject) *fyne.Container { return arrange(centre{}, object) }

// Measure puts an object in the middle, as wide as there is room for up to a limit.
func Measure(limit float32, object fyne.CanvasObject) *fyne.Container {
	return arrange(centre{limit}, object)
}

type centre struct{ limit float32 }

func (c centre) arrange(objects []fyne.CanvasObject, size fyne.Size) (needed float32, boxes []box) {
	for _, object := range objects {
		width := min(size.Width, c.naturalWidth(objects))
		needed = HeightFor(object, width)
		at := fyne.NewPos((size.Width-width)/2, (size.Height-needed)/2)
		boxes = append(boxes, box{at, fyne.NewSize(width, needed)})
	}
	return needed, boxes
}

func (c centre) naturalWidth(objects []fyne.CanvasObject) float32 {
	if c.limit > 0 {
		return c.limit * textScale
	}
	return widest(objects)
}

// Middle gives an object the full width, and no more height than it needs, half way down.
func Middle(object fyne.CanvasObject) *fyne.Container { return arrange(middle{}, object) }

type middle struct{ padding }

func (m middle) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	needed, _ := m.padding.arrange(objects, size)
	_, boxes := padding{0, max(size.Height-needed, 0) / 2}.arrange(objects, size)
	return needed, boxes
}

// Gutter leaves a page's margin around an object: narrow on a phone, generous otherwise.
func Gutter(object fyne.CanvasObject) *fyne.Container {
	return arrange(gutter{padding{16, 16}}, object)
}

type gutter struct{ padding }

func (g gutter) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	const generousAbove = 860
	if size.Width > generousAbove {
		return padding{32, 28}.arrange(objects, size)
	}
	return g.padding.arrange(objects, size)
}

// Tall gives an object the height that a function wants at each width.
func Tall(height func(width float32) float32, object fyne.CanvasObject) *fyne.Container {
	return arrange(tall{height: height}, object)
}

type tall struct {
	padding
	height func(width float32) float32
}

func (t tall) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	_, boxes := t.padding.arrange(objects, size)
	return t.height(size.Width), boxes
}

// Trailing puts an object at the right, no wider than it would like, and leaves a margin at the left.
func Trailing(margin float32, object fyne.CanvasObject) *fyne.Container {
	return arrange(trailing{padding{x: margin / 2}}, object)
}

type trailing struct{ padding }

func (t trailing) arrange(objects []fyne.CanvasObject, size fyne.Size) (needed float32, boxes []box) {
	for _, object := range objects {
		width := min(widthOf(object), size.Width-2*t.x)
		needed = HeightFor(object, width)
		boxes = append(boxes, box{fyne.NewPos(size.Width-width, 0), fyne.NewSize(width, needed)})
	}
	return needed, boxes
}

// Below leaves room above an object.
func Below(room float32, object fyne.CanvasObject) *fyne.Container {
	return Column(0, Room(room), object)
}

// Within asks for no more than a width on behalf of an object, which can do with less than it would like.
func Within(limit float32, object fyne.CanvasObject) *fyne.Container {
	return arrange(within{limit: limit}, object)
}

type within struct {
	padding
	limit float32
}

func (w within) naturalWidth(objects []fyne.CanvasObject) float32 {
	return min(widest(objects), w.limit*textScale)
}
