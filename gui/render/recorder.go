package render

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// keptBoxes is well above the number of styles that one screen has.
const keptBoxes = 256

// recorder turns Fyne's objects into a scene. Its exported methods are those of Fyne's painter.
type recorder struct {
	scene *scene
	scale float32
	clip  image.Rectangle
	slots []slot

	boxes    cache[boxStyle, *box]
	pictures cache[fyne.CanvasObject, *picture] // Those of this frame and the last.
}

func (r *recorder) begin(size image.Point, scale float32, background color.Color) {
	next := &scene{size: size, background: pixelOf(background)}
	if r.scene != nil {
		next.shapes = make([]shape, 0, len(r.scene.shapes)*9/8)
	}
	r.scene = next
	r.scale = scale
	clear(r.slots)
	r.slots = r.slots[:0]
	r.StopClipping()
}

func (r *recorder) end() *scene {
	r.pictures.turn()
	return r.scene
}

// StartClipping confines what is painted next to an area.
func (r *recorder) StartClipping(at fyne.Position, size fyne.Size) {
	r.clip = r.area(at, size).Intersect(image.Rectangle{Max: r.scene.size})
}

// StopClipping ends StartClipping.
func (r *recorder) StopClipping() { r.clip = image.Rectangle{Max: r.scene.size} }

// Free says that an object has been refreshed.
func (r *recorder) Free(object fyne.CanvasObject) { r.pictures.forget(object) }

// Paint records one object, without its children. Arcs, polygons and gradients are not drawn.
func (r *recorder) Paint(object fyne.CanvasObject, at fyne.Position, _ fyne.Size) {
	switch o := object.(type) {
	case *canvas.Rectangle:
		r.addRectangle(o, r.area(at, o.Size()))
	case *canvas.Circle:
		r.addBox(r.area(at, o.Size()), o.FillColor, o.StrokeColor, o.StrokeWidth, canvas.RadiusMaximum)
	case *canvas.Line:
		r.addLine(o, at)
	case *canvas.Text:
		r.addText(o, at)
	case *canvas.Image:
		r.addImage(o, at)
	case *canvas.Raster:
		r.addRaster(o, at)
	}
}

func (r *recorder) add(s shape) {
	s.visible = s.bounds.Intersect(r.clip)
	if !s.visible.Empty() {
		r.scene.shapes = append(r.scene.shapes, s)
	}
}

func (r *recorder) pixels(units float32) int { return int(math.Round(float64(units * r.scale))) }

func (r *recorder) point(at fyne.Position) image.Point {
	return image.Pt(r.pixels(at.X), r.pixels(at.Y))
}

// area rounds each edge on its own, so that neighbours meet at any scale.
func (r *recorder) area(at fyne.Position, size fyne.Size) image.Rectangle {
	return image.Rectangle{Min: r.point(at), Max: r.point(at.Add(size))}
}

func (r *recorder) addBox(bounds image.Rectangle, fill, stroke color.Color, strokeWidth, radius float32) {
	style := boxStyle{fill: straight(fill), stroke: straight(stroke), strokeWidth: r.pixels(strokeWidth)}
	if bounds.Empty() || style.fill.A == 0 && style.stroke.A == 0 {
		return
	}
	if radius > 0 {
		half := float32(min(bounds.Dx(), bounds.Dy())/2) / r.scale
		style.radius = r.pixels(min(radius, half))
		style.softness = r.pixels(1)
	}
	bounds = bounds.Inset(-style.softness)
	if bounds.Overlaps(r.clip) {
		figure := r.boxes.obtain(style, keptBoxes, newBox)
		r.add(shape{figure: figure, bounds: bounds, identity: identify(style), rim: figure.rim})
	}
}

// straight returns a colour that is not multiplied by its alpha. A clear one has no colour at all.
func straight(c color.Color) color.NRGBA {
	if alphaOf(pixelOf(c)) == 0 {
		return color.NRGBA{}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}

func (r *recorder) addLine(line *canvas.Line, at fyne.Position) {
	origin := at.Subtract(line.Position())
	from := r.point(origin.Add(line.Position1))
	to := r.point(origin.Add(line.Position2))
	bounds := image.Rectangle{Min: from, Max: to}.Canon().Inset(-r.pixels(line.StrokeWidth) - 1)
	figure := stroke{from: from.Sub(bounds.Min), to: to.Sub(bounds.Min), width: float64(line.StrokeWidth * r.scale)}
	r.add(shape{figure: figure, bounds: bounds, tint: pixelOf(line.StrokeColor), identity: identify(figure)})
}

func (r *recorder) addText(text *canvas.Text, at fyne.Position) {
	line := setLine(text.Text, text.TextSize, text.TextStyle, text.FontSource)
	spare := text.Size().Subtract(line.size)
	switch text.Alignment {
	case fyne.TextAlignCenter:
		at.X += spare.Width / 2
	case fyne.TextAlignTrailing:
		at.X += spare.Width
	}
	at.Y += max(spare.Height, 0) / 2
	if !r.area(at, line.size).Overlaps(r.clip) {
		return
	}
	figure := line.inkAt(r.scale)
	bounds := figure.bounds.Add(r.point(at))
	r.add(shape{figure: figure, bounds: bounds, tint: pixelOf(text.Color), identity: figure.identity})
}

func (r *recorder) addImage(o *canvas.Image, at fyne.Position) {
	if o.Image == nil || o.Image.Bounds().Empty() {
		return
	}
	size := o.Size()
	if o.FillMode != canvas.ImageFillStretch {
		whole := o.Image.Bounds()
		aspect := float32(whole.Dx()) / float32(whole.Dy())
		size = size.Min(fyne.NewSize(size.Height*aspect, size.Width/aspect))
		at = at.AddXY((o.Size().Width-size.Width)/2, (o.Size().Height-size.Height)/2)
	}
	// An icon has been drawn for its rounded size, and would blur if it were stretched by a pixel.
	bounds := image.Rect(0, 0, r.pixels(size.Width), r.pixels(size.Height)).Add(r.point(at))
	if !bounds.Overlaps(r.clip) {
		return
	}
	p, found := r.pictures.get(o)
	if !found || p.source != o.Image || p.bounds.Size() != bounds.Size() {
		p = newPicture(o.Image, bounds.Size(), o.ScaleMode, o.Alpha())
		p.source = o.Image
		r.pictures.put(o, p)
	}
	r.add(shape{figure: p, bounds: bounds, identity: p.identity})
}

func (r *recorder) addRaster(o *canvas.Raster, at fyne.Position) {
	bounds := r.area(at, o.Size())
	if !bounds.Overlaps(r.clip) {
		return
	}
	p, found := r.pictures.get(o)
	if !found || p.bounds.Size() != bounds.Size() {
		p = newPicture(o.Generator(bounds.Dx(), bounds.Dy()), bounds.Size(), o.ScaleMode, o.Alpha())
		r.pictures.put(o, p)
	}
	r.add(shape{figure: p, bounds: bounds, identity: p.identity})
}
