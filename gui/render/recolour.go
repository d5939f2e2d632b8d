package render

import (
	"image"
	"slices"

	"fyne.io/fyne/v2/canvas"
)

// slot is where a rectangle lies in a scene.
type slot struct {
	rectangle    *canvas.Rectangle
	bounds, clip image.Rectangle
	// Its shapes are those from first up to end. A clear rectangle has none.
	first, end int
}

func (r *recorder) addRectangle(o *canvas.Rectangle, bounds image.Rectangle) {
	first := len(r.scene.shapes)
	r.addBox(bounds, o.FillColor, o.StrokeColor, o.StrokeWidth, o.CornerRadius)
	r.slots = append(r.slots, slot{o, bounds, r.clip, first, len(r.scene.shapes)})
}

// recoloured returns a copy of the last scene in which one rectangle has its present colours, or nil
// if that scene does not have the rectangle.
func (r *recorder) recoloured(o *canvas.Rectangle) *scene {
	i := slices.IndexFunc(r.slots, func(s slot) bool { return s.rectangle == o })
	if i < 0 {
		return nil
	}
	place := r.slots[i]
	last := r.scene

	r.scene = &scene{size: last.size, background: last.background, shapes: slices.Clone(last.shapes[:place.first])}
	r.clip = place.clip
	r.addBox(place.bounds, o.FillColor, o.StrokeColor, o.StrokeWidth, o.CornerRadius)
	changed := r.scene
	changed.shapes = append(changed.shapes, last.shapes[place.end:]...)
	r.scene = last
	return changed
}
