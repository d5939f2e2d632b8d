package gui

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/gui/kit"
)

// barScreens is how many screens the bottom bar has room for. A menu holds the rest.
const barScreens = 4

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
	buttons map[*kit.Button]Screen
	more    *kit.Button // Nil until the bar is built.

	nodeName, health, load *kit.Label
}

func newNavigation(w *window) *navigation {
	return &navigation{
		w: w, view: kit.Stack(), forms: map[navigationForm]*fyne.Container{}, buttons: map[*kit.Button]Screen{},
		nodeName: kit.NewLabel("", kit.CardTitle), health: kit.NewParagraph("", kit.Control), load: kit.NewParagraph("", kit.Caption),
	}
}

// layout places the navigation, and returns the room that it takes at the left and the bottom.
func (n *navigation) layout(size fyne.Size) (left, bottom float32) {
	wide, onTerminal := size.Width > kit.Sizes.WideAbove, n.w.screen.spec().fullSize
	// In a narrow window the terminal needs every row, and its Close button leads back.
	kit.SetVisible(n.view, wide || !onTerminal)
	switch {
	case wide && onTerminal:
		n.take(rail)
		left = kit.Sizes.Rail
	case wide:
		n.take(sidebar)
		left = kit.Sizes.Sidebar
	case !onTerminal:
		n.take(bottomBar)
		bottom = kit.HeightFor(n.view, size.Width)
		kit.Place(n.view, 0, size.Height-bottom, size.Width, bottom)
	}
	if wide {
		kit.Place(n.view, 0, 0, left, size.Height)
	}
	return left, bottom
}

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
	var items []fyne.CanvasObject
	var overflow []kit.Action
	for i, screen := range Screens() {
		to, open := screen.spec(), func() { n.w.navigate(screen) }
		if form == bottomBar && i >= barScreens {
			overflow = append(overflow, kit.Action{Name: to.label, Icon: to.icon, Do: open})
			continue
		}
		var button *kit.Button
		switch form {
		case sidebar:
			button = kit.NewListItem(to.label, to.icon, kit.Destination, kit.Navigation, open)
		case rail:
			button = kit.NewIconButton(to.label, to.icon, open)
			button.SetFace(to.label, to.icon, kit.Destination)
		case bottomBar:
			button = kit.NewTab(to.label, to.icon, kit.Destination, open)
		}
		n.buttons[button] = screen
		items = append(items, button)
	}
	glass, edge := canvas.NewRectangle(kit.Colors.Bar.Alpha(72)), kit.Divider()
	switch form {
	case bottomBar:
		n.more = kit.NewTab("More", kit.IconMore, kit.Destination, func() { n.w.stage.ShowMenu(n.more, overflow) })
		items = append(items, n.more)
		return kit.Stack(glass, kit.Column(0, edge, kit.Pad(4, 4, kit.Grid(0, 1, items...))))
	case rail:
		glass.FillColor = kit.Colors.Bar
		return sidePanel(glass, kit.Pad(8, 8, kit.Column(12, kit.Centre(kit.NewLogo(36)), kit.Column(4, items...))), kit.Stack())
	default:
		brand := kit.Row(12, kit.NewLogo(52), kit.Grow(kit.Column(0, n.nodeName, kit.NewParagraph(appName, kit.Caption))))
		return sidePanel(glass, kit.Pad(20, 24, kit.Column(28, brand, kit.Column(8, items...))),
			kit.Pad(20, 20, kit.Inset(kit.Column(2, n.health, n.load))))
	}
}

// sidePanel keeps foot at the bottom while there is room for it under head.
func sidePanel(glass fyne.CanvasObject, head, foot *fyne.Container) *fyne.Container {
	edge, scroller := kit.Divider(), kit.NewScroller(head)
	return kit.Custom(func(size fyne.Size) {
		below := kit.HeightFor(foot, size.Width)
		if kit.SetVisible(foot, kit.HeightFor(head, size.Width)+below <= size.Height); !foot.Visible() {
			below = 0
		}
		glass.Resize(size)
		kit.Place(edge, size.Width-1, 0, 1, size.Height)
		kit.Place(scroller, 0, 0, size.Width, size.Height-below)
		kit.Place(foot, 0, size.Height-below, size.Width, below)
	}, glass, edge, scroller, foot)
}

func (n *navigation) update() {
	for button, screen := range n.buttons {
		button.SetSelected(screen == n.w.screen)
	}
	if n.more != nil {
		n.more.SetSelected(slices.Index(Screens(), n.w.screen) >= barScreens)
	}
	s := &n.w.state
	n.nodeName.SetText(cmp.Or(s.node.Name, "Archipelago"))
	health, tone, load := "Connecting…", kit.Neutral, "Looking for your sessions"
	if s.err != nil {
		health, tone, load = "Helper unreachable", kit.Danger, "Sessions keep running"
	} else if s.loaded {
		health, tone, load = "Ready", kit.Success, fmt.Sprintf("%d of %d sessions live", len(s.live()), s.node.SessionLimit)
	}
	n.health.SetText(health)
	n.health.SetColor(tone.Text())
	n.load.SetText(load)
}
