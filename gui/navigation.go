package gui

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
)

// navigationForm is one of the shapes that the navigation takes.
type navigationForm int

const (
	sidebar navigationForm = iota
	rail
	bottomBar
)

// navigation is a sidebar in a wide window, a rail beside the terminal, and a bar in a narrow one.
type navigation struct {
	w       *window
	view    *fyne.Container
	forms   map[navigationForm]*fyne.Container // Each is built when first needed.
	buttons map[*kit.PlaceButton]screenSpec

	nodeName, health, load *kit.Label
}

func newNavigation(w *window) *navigation {
	return &navigation{
		w:        w,
		view:     kit.Stack(),
		forms:    map[navigationForm]*fyne.Container{},
		buttons:  map[*kit.PlaceButton]screenSpec{},
		nodeName: kit.NewLabel("", kit.CardTitle),
		health:   kit.NewParagraph("", kit.Control),
		load:     kit.NewParagraph("", kit.Caption),
	}
}

// layout places the navigation, and returns the room that it takes at the left and the bottom.
func (n *navigation) layout(size fyne.Size) (left, bottom float32) {
	wide := size.Width > kit.Sizes.WideAbove
	fullSize := n.w.screen.spec().fullSize
	// In a narrow window the terminal needs every row, and its Back button leads back.
	// Above the on-screen keyboard the bar gives its room to the page, unless it has a count to show.
	yields := fullSize || n.w.keyboard.View().Visible() && n.w.state.needCount() == 0
	kit.SetVisible(n.view, wide || !yields)
	switch {
	case wide && fullSize:
		n.take(rail)
		left = kit.Sizes.Rail
	case wide:
		n.take(sidebar)
		left = kit.Sizes.Sidebar
	case !yields:
		n.take(bottomBar)
		bottom = kit.HeightFor(n.view, size.Width)
		kit.Place(n.view, 0, size.Height-bottom, size.Width, bottom)
	}
	if wide {
		kit.Place(n.view, 0, 0, left, size.Height)
	}
	return left, bottom
}

// take switches to a form.
func (n *navigation) take(form navigationForm) {
	if n.forms[form] == nil {
		n.forms[form] = n.build(form)
		n.update()
	}
	if len(n.view.Objects) == 0 || n.view.Objects[0] != n.forms[form] {
		n.view.Objects = []fyne.CanvasObject{n.forms[form]}
		n.view.Refresh()
	}
}

func (n *navigation) build(form navigationForm) *fyne.Container {
	switch form {
	case bottomBar:
		return n.buildBar()
	case rail:
		return n.buildRail()
	default:
		return n.buildSidebar()
	}
}

// places makes a button for each place, and remembers it so that update can mark the current one.
func (n *navigation) places(newButton func(string, kit.Icon, func()) *kit.PlaceButton) []fyne.CanvasObject {
	var buttons []fyne.CanvasObject
	for _, place := range screensWithin("") {
		button := newButton(place.label, place.icon, func() { n.goTo(place) })
		n.buttons[button] = place
		buttons = append(buttons, button.Button)
	}
	return buttons
}

// goTo shows a place where the owner left it. A second tap, or one on its count, goes to its top.
func (n *navigation) goTo(place screenSpec) {
	again := n.w.screen == place.name
	n.w.show(place.name)
	counted := place.name == Home && n.w.state.needCount() > 0
	if p, scrolls := n.w.front.(headedPage); scrolls && (again || counted) {
		p.scrollToTop()
	}
}

func (n *navigation) buildBar() *fyne.Container {
	tabs := kit.Grid(0, 1, n.places(kit.NewPlaceTab)...)
	return kit.Stack(newGlass(), kit.Column(0, kit.Divider(), kit.Pad(2, 4, tabs)))
}

func (n *navigation) buildRail() *fyne.Container {
	tabs := kit.Column(8, n.places(kit.NewPlaceTab)...)
	head := kit.Pad(4, 8, kit.Column(12, kit.Centre(kit.NewLogo(36)), tabs))
	return sidePanel(canvas.NewRectangle(kit.Colors.Bar), head, kit.Stack())
}

func (n *navigation) buildSidebar() *fyne.Container {
	buttons := n.places(kit.NewPlaceRow)
	names := kit.Column(0, n.nodeName, kit.NewParagraph(appName, kit.Caption))
	brand := kit.Row(12, kit.NewLogo(52), kit.Grow(names))
	head := kit.Pad(20, 24, kit.Column(28, brand, kit.Column(8, buttons...)))
	foot := kit.Pad(20, 20, kit.Inset(kit.Column(2, n.health, n.load)))
	return sidePanel(newGlass(), head, foot)
}

// newGlass makes a background that the backdrop shows through.
func newGlass() fyne.CanvasObject { return canvas.NewRectangle(kit.Colors.Bar.Alpha(72)) }

// sidePanel keeps foot at the bottom while there is room for it under head.
func sidePanel(background fyne.CanvasObject, head, foot *fyne.Container) *fyne.Container {
	edge := kit.Divider()
	scroller := kit.NewScroller(head)
	return kit.Custom(func(size fyne.Size) {
		footHeight := kit.HeightFor(foot, size.Width)
		footFits := kit.HeightFor(head, size.Width)+footHeight <= size.Height
		kit.SetVisible(foot, footFits)
		if !footFits {
			footHeight = 0
		}
		background.Resize(size)
		kit.Place(edge, size.Width-1, 0, 1, size.Height)
		kit.Place(scroller, 0, 0, size.Width, size.Height-footHeight)
		kit.Place(foot, 0, size.Height-footHeight, size.Width, footHeight)
	}, background, edge, scroller, foot)
}

func (n *navigation) update() {
	s := &n.w.state
	within := n.w.screen.spec().within
	for button, place := range n.buttons {
		button.SetSelected(place.name == n.w.screen || place.name == within)
		if place.count != nil {
			button.SetCount(place.count(s))
		}
	}

	n.nodeName.SetText(cmp.Or(s.node.Name, "Archipelago"))
	switch {
	case s.err != nil:
		n.showHealth("Helper unreachable", kit.Danger, "Sessions keep running")
	case s.loaded:
		n.showHealth("Ready", kit.Success, fmt.Sprintf("%d of %d sessions live", len(s.live()), s.node.SessionLimit))
	default:
		n.showHealth("Connecting…", kit.Neutral, "Looking for your sessions")
	}
}

func (n *navigation) showHealth(health string, tone kit.Tone, load string) {
	n.health.SetText(health)
	n.health.SetColor(tone.Text())
	n.load.SetText(load)
}
