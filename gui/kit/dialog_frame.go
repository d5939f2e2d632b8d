package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

const (
	dialogMargin = 20
	dialogEdge   = 8
	// On a screen that is at least spreadWidth wide and under spreadHeight high, a dialog that would have
	// to scroll takes the width instead.
	spreadWidth, spreadHeight = 640, 600
	// Below squatHeight, as over the on-screen keyboard, its title shares a row with its buttons.
	squatHeight = 340
)

// dialogFrame lays a dialog out.
type dialogFrame struct {
	view    *fyne.Container
	wide    bool
	scrim   *shield
	glass   *canvas.Rectangle
	title   *Label
	close   *Button
	body    *Scroller
	fields  *fyne.Container
	fold    *foldedColumn
	alert   *fyne.Container
	buttons *fyne.Container
}

func newDialogFrame(d Dialog, dismiss func()) *dialogFrame {
	f := &dialogFrame{
		wide:    d.Wide,
		scrim:   newShield(canvas.NewRectangle(Colors.Scrim), nil),
		glass:   surface(Colors.Dialog, Colors.Border, Radii.Card),
		title:   NewParagraph(d.Title, DialogTitle),
		close:   NewIconButton("Close dialog", IconClose, dismiss),
		fold:    &foldedColumn{column: 16},
		alert:   Column(0),
		buttons: Grid(8, 0, d.Buttons...),
	}
	f.fields = arrange(f.fold, d.Body...)
	f.body = NewScroller(Pad(dialogMargin, 4, f.fields))
	if d.Alert != nil {
		f.alert.Add(d.Alert.View)
	}
	f.view = Custom(f.layout, f.scrim, f.glass, f.title, f.close, f.body, f.alert, f.buttons)
	return f
}

func (f *dialogFrame) layout(size fyne.Size) {
	room := size.SubtractWidthHeight(2*dialogEdge, 2*dialogEdge)
	usual := Sizes.Dialog * textScale
	width := min(usual, room.Width)
	wasFolded := f.fold.folded
	f.fold.folded = false

	short := size.Width >= spreadWidth*textScale && size.Height < spreadHeight
	spreads := short && f.heightAt(width) > room.Height
	if f.wide || spreads {
		width = min(2*usual, room.Width)
	}
	f.fold.folded = spreads && !f.wide

	f.scrim.Resize(size)
	if spreads && size.Height < squatHeight {
		f.placeSquat(size, width)
	} else {
		f.placeUpright(size, width)
	}
	if f.fold.folded != wasFolded {
		f.body.Refresh()
	}
}

func (f *dialogFrame) titleWidth(width float32) float32 {
	return width - dialogMargin - Sizes.Target - 18
}

func (f *dialogFrame) headHeight(width float32) float32 {
	return max(HeightFor(f.title, f.titleWidth(width)), Sizes.Target)
}

// alertHeight includes the gap below an alert that is shown.
func (f *dialogFrame) alertHeight(width float32) float32 {
	if height := HeightFor(f.alert, width-2*dialogMargin); height > 0 {
		return height + 12
	}
	return 0
}

func (f *dialogFrame) footHeight(width float32) float32 {
	return f.alertHeight(width) + HeightFor(f.buttons, width-2*dialogMargin)
}

func (f *dialogFrame) heightAt(width float32) float32 {
	return f.headHeight(width) + HeightFor(f.body, width) + f.footHeight(width) + 2*dialogMargin + 16
}

// placeGlass returns the corner of a dialog of some size.
func (f *dialogFrame) placeGlass(size fyne.Size, width, height float32) (x, y float32) {
	x = round((size.Width - width) / 2)
	y = round((size.Height - height) * 0.4)
	Place(f.glass, x, y, width, height)
	return x, y
}

// placeUpright has the title above the body, and the buttons below.
func (f *dialogFrame) placeUpright(size fyne.Size, width float32) {
	height := min(f.heightAt(width), size.Height-2*dialogEdge)
	x, y := f.placeGlass(size, width, height)
	inner := width - 2*dialogMargin
	head := f.headHeight(width)
	alert := f.alertHeight(width)
	footTop := y + height - dialogMargin - f.footHeight(width)
	bodyTop := y + head + 16

	Place(f.title, x+dialogMargin, y+12, f.titleWidth(width), head)
	Place(f.close, x+width-10-Sizes.Target, y+12+(head-Sizes.Target)/2, Sizes.Target, Sizes.Target)
	Place(f.body, x, bodyTop, width, footTop-bodyTop-12)
	Place(f.alert, x+dialogMargin, footTop, inner, max(alert-12, 0))
	Place(f.buttons, x+dialogMargin, footTop+alert, inner, HeightFor(f.buttons, inner))
}

// placeSquat has one row, below the body, for the title and the buttons.
func (f *dialogFrame) placeSquat(size fyne.Size, width float32) {
	buttons := min(widthOf(f.buttons), width/2)
	title := width - buttons - Sizes.Target - dialogMargin - 24
	row := max(HeightFor(f.buttons, buttons), HeightFor(f.title, title), Sizes.Target)
	alert := f.alertHeight(width)
	height := min(HeightFor(f.body, width)+alert+row+20, size.Height-2*dialogEdge)
	x, y := f.placeGlass(size, width, height)
	rowTop := y + height - 8 - row

	Place(f.body, x, y+8, width, rowTop-alert-y-12)
	Place(f.alert, x+dialogMargin, rowTop-alert, width-2*dialogMargin, max(alert-12, 0))
	Place(f.close, x+8, rowTop+(row-Sizes.Target)/2, Sizes.Target, Sizes.Target)
	Place(f.title, x+12+Sizes.Target, rowTop, title, row)
	Place(f.buttons, x+width-dialogMargin-buttons, rowTop, buttons, row)
}

// foldedColumn is a column that can be folded into two, side by side and about as tall as each other.
type foldedColumn struct {
	column
	folded bool
}

func (c *foldedColumn) arrange(objects []fyne.CanvasObject, size fyne.Size) (float32, []box) {
	if !c.folded || len(objects) < 2 {
		return c.column.arrange(objects, size)
	}
	half := fyne.NewSize(round((size.Width-dialogMargin)/2), 0)
	var least float32
	var best []box
	for split := 1; split < len(objects); split++ {
		leftHeight, left := c.column.arrange(objects[:split], half)
		rightHeight, right := c.column.arrange(objects[split:], half)
		if height := max(leftHeight, rightHeight); best == nil || height <= least {
			for i := range right {
				right[i].at.X = size.Width - half.Width
			}
			least = height
			best = append(left, right...)
		}
	}
	// One long text reads better across the whole width.
	if whole, boxes := c.column.arrange(objects, size); whole <= least {
		return whole, boxes
	}
	return least, best
}
