package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/terminal/glide"
)

// fieldDrag lies over a field of one line, and takes the drags that Fyne would give to its text. One along
// the field selects. One up or down scrolls the form, since a finger can hardly miss every field there.
type fieldDrag struct {
	widget.BaseWidget
	field *Field
	text  *container.Scroll // Holds the field's text, which may be longer than the field.

	travel    fyne.Position // How far the drag has gone while its direction is unknown.
	selecting bool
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
	if f.MultiLine {
		return entry
	}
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
	r.WidgetRenderer.Layout(size)
	r.drag.Resize(size)
}

func (r fieldRenderer) Objects() []fyne.CanvasObject {
	return append(slices.Clip(r.WidgetRenderer.Objects()), r.drag)
}

func (d *fieldDrag) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(Stack()) }

func (d *fieldDrag) Dragged(event *fyne.DragEvent) {
	if !d.selecting && d.form == nil {
		d.travel = d.travel.Add(event.Dragged)
		across, down := max(d.travel.X, -d.travel.X), max(d.travel.Y, -d.travel.Y)
		if max(across, down) <= glide.Slop {
			return
		}
		if down > across {
			d.form = d.scroller()
		}
		d.selecting = d.form == nil
		event.Dragged = fyne.NewDelta(d.travel.X, d.travel.Y)
	}
	if d.form != nil {
		d.form.Dragged(event)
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
	d.form = nil
}

// scroller returns the nearest one that holds the field, or nil.
func (d *fieldDrag) scroller() *Scroller {
	found := Find(stage.View, d.field)
	if found == nil {
		return nil
	}
	for _, ancestor := range slices.Backward(found.Ancestors) {
		if scroller, ok := ancestor.Object.(*Scroller); ok {
			return scroller
		}
	}
	return nil
}
