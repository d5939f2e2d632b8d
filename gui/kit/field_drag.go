package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/terminal/glide"
)

// fieldDrag lies over a field, and takes the drags that Fyne would give to its text. One along the field
// selects. One up or down scrolls the text if that is taller than the field, and otherwise the form, since
// a finger can hardly miss every field there.
type fieldDrag struct {
	widget.BaseWidget
	field *Field
	text  *container.Scroll // Holds the field's text, which may be longer than the field.

	travel    fyne.Position // How far the drag has gone while its direction is unknown.
	selecting bool
	panning   bool      // The field's own text is being scrolled.
	form      *Scroller // The one being scrolled.
}

// fieldRenderer is an entry's renderer with a fieldDrag on top.
type fieldRenderer struct {
	fyne.WidgetRenderer
	drag *fieldDrag
}

// CreateRenderer implements fyne.Widget.
func (f *Field) CreateRenderer() fyne.WidgetRenderer {
	entry := f.Entry.CreateRenderer()
	f.drag = &fieldDrag{field: f}
	f.drag.ExtendBaseWidget(f.drag)
	for _, object := range entry.Objects() {
		if text, ok := object.(*container.Scroll); ok {
			f.drag.text = text
		}
	}
	return fieldRenderer{entry, f.drag}
}

func (r fieldRenderer) Layout(size fyne.Size) {
	r.drag.Resize(size)
	if reveal := r.drag.field.reveal; reveal != nil {
		size.Width -= revealWidth + 4
		Place(reveal, size.Width+4, 0, revealWidth, size.Height)
	}
	r.WidgetRenderer.Layout(size)
}

func (r fieldRenderer) Objects() []fyne.CanvasObject {
	return slices.Concat(r.WidgetRenderer.Objects(), []fyne.CanvasObject{r.drag}, r.drag.field.children())
}

func (f *Field) children() []fyne.CanvasObject {
	if f.reveal == nil {
		return nil
	}
	return []fyne.CanvasObject{f.reveal}
}

// moving reports whether the finger has gone too far for a tap or a long press.
func (d *fieldDrag) moving() bool { return d != nil && (d.selecting || d.panning || d.form != nil) }

func (d *fieldDrag) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(Stack()) }

func (d *fieldDrag) Dragged(event *fyne.DragEvent) {
	if !d.moving() {
		d.travel = d.travel.Add(event.Dragged)
		across, down := max(d.travel.X, -d.travel.X), max(d.travel.Y, -d.travel.Y)
		if max(across, down) <= glide.Slop {
			return
		}
		d.panning = down > across && d.field.MultiLine && d.field.textHeight() > d.field.Size().Height+1
		if down > across && !d.panning {
			d.form = scrollerAround(d.field)
		}
		d.selecting = !d.panning && d.form == nil
		d.field.hideEditBar()
		event.Dragged = fyne.NewDelta(d.travel.X, d.travel.Y)
	}
	if d.form != nil {
		d.form.Dragged(event)
		return
	}
	if d.panning {
		d.text.ScrollToOffset(d.text.Offset.SubtractXY(0, event.Dragged.DY))
		return
	}
	if d.text != nil {
		event.Position = event.Position.Add(d.text.Offset)
	}
	d.field.Dragged(event)
}

func (d *fieldDrag) DragEnd() {
	if d.form != nil {
		d.form.DragEnd()
	}
	d.field.DragEnd()
	d.travel = fyne.Position{}
	d.selecting = false
	d.panning = false
	d.form = nil
}
