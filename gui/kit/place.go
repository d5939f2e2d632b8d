package kit

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// mostCounted is the largest number that a count has room for.
const mostCounted = 99

// PlaceButton is an entry of the navigation, with a count of what needs the owner there.
type PlaceButton struct {
	*Button
	count *fyne.Container
	text  *Label
}

func newPlaceButton() *PlaceButton {
	p := &PlaceButton{text: NewLabel("", PlaceName.In(Colors.OnBrand))}
	pill := &canvas.Rectangle{FillColor: Colors.Brand, CornerRadius: 8}
	pill.SetMinSize(fyne.NewSquareSize(16))
	p.count = Stack(pill, Pad(4, 0, Centre(p.text)))
	p.count.Hide()
	return p
}

// NewPlaceRow makes an entry for a sidebar.
func NewPlaceRow(name string, icon Icon, onTap func()) *PlaceButton {
	p := newPlaceButton()
	face := func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		return Pad(12, 12, Row(12, glyph, Grow(label), p.count))
	}
	p.Button = newFaced(name, icon, Destination, Navigation, onTap, face)
	return p
}

// NewPlaceTab makes an entry for a bar or a rail. Its count lies on the corner of its icon.
func NewPlaceTab(name string, icon Icon, onTap func()) *PlaceButton {
	p := newPlaceButton()
	corner := Custom(func(size fyne.Size) {
		count := p.count.MinSize()
		Place(p.count, min(size.Width/2+4, size.Width-count.Width), -2, count.Width, count.Height)
	}, p.count)
	face := func(glyph, label fyne.CanvasObject) fyne.CanvasObject {
		return Pad(0, 4, Middle(Column(2, Stack(Centre(glyph), corner), Centre(label))))
	}
	p.Button = newFaced(name, icon, Destination, PlaceName, onTap, face)
	return p
}

// SetCount shows a count, or none for 0.
func (p *PlaceButton) SetCount(count int) {
	text := strconv.Itoa(min(count, mostCounted))
	if text != p.text.Text() {
		p.text.SetText(text)
		SetVisible(p.count, count > 0)
		p.content.Refresh()
	}
}
