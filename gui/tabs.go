package gui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// tab names one of a session's views, and is its label. Each view's file declares its own.
type tab string

const terminalTab tab = "Terminal"

// tabSpec is all that a session's page needs to know about one of its views.
type tabSpec struct {
	name tab
	// build makes the view when it is first shown for a session. The terminal has none.
	build      func(*window, wire.Session) sessionView
	needsAgent bool
	// count, if set, gives a number to show after the name. Zero is not shown.
	count func(wire.Session) int
}

// tabTable lists a session's views, in the order of their tabs. To add one, add its row here.
func tabTable() []tabSpec {
	return []tabSpec{
		{name: chatTab, build: newChatView, needsAgent: true},
		{name: terminalTab},
		{name: changesTab, build: newChangesView, needsAgent: true, count: changedFiles},
		{name: filesTab, build: newFilesView},
	}
}

// sessionView fills a session's page below the toolbar. It belongs to one session, and keeps its
// place while another tab is in front. Only the terminal attaches to the session.
type sessionView interface {
	view() fyne.CanvasObject
	// update is called when the view comes to the front, and at every change while it is there.
	update(wire.Session)
	// leave is called before something else takes its place.
	leave()
	// back handles Escape. If it returns false, the window goes to Home.
	back() bool
}

// searchable is a sessionView for which the toolbar shows a Search button.
type searchable interface{ openSearch() }

// enterSession opens a session where the owner left it. The first time, that is its conversation if it has one.
func (p *terminalPage) enterSession(s wire.Session) {
	name, known := p.lastTabs[s.ID]
	if !known && s.Agent != nil && s.Agent.Running && s.Agent.Conversation != "" {
		name = chatTab
	}
	if name == "" || name == terminalTab {
		p.resume(s.ID)
	} else {
		p.showTab(s, name)
	}
}

// showTab shows one of a session's views, from any screen.
func (p *terminalPage) showTab(s wire.Session, name tab) {
	if p.w.locked() {
		return
	}
	if p.w.screen == Terminal && s.ID == p.session.ID && name == p.tab {
		return
	}
	if s.ID != p.session.ID {
		p.forgetSession()
	}
	p.session = s
	p.lastTabs[s.ID] = name
	p.leaveView()
	p.detach()
	p.bringForward(name)
	p.w.show(Terminal)
	p.setTitle("")
	p.update()
	if name == terminalTab {
		p.console.Reset()
		p.connect(func(ctx context.Context) (wire.Session, error) { return p.w.client.Session(ctx, s.ID) })
	}
}

// bringForward gives a view the room below the toolbar.
func (p *terminalPage) bringForward(name tab) {
	p.tab = name
	kit.SetVisible(p.console.View, name == terminalTab)
	kit.SetVisible(p.console.Terminal, name == terminalTab)
	kit.SetVisible(p.slot, name != terminalTab)
	if name == terminalTab {
		return
	}

	if p.views[name] == nil {
		table := tabTable()
		spec := table[slices.IndexFunc(table, func(spec tabSpec) bool { return spec.name == name })]
		p.views[name] = spec.build(p.w, p.session)
	}
	p.w.Canvas().Unfocus()
	p.showEndedBar(false)
	p.slot.Objects = []fyne.CanvasObject{p.views[name].view()}
	p.slot.Refresh()
	p.w.keyboard.Review()
}

func (p *terminalPage) leaveView() {
	if view := p.views[p.tab]; view != nil && p.w.screen == Terminal {
		view.leave()
	}
}

// forgetSession drops all that the page shows of its session.
func (p *terminalPage) forgetSession() {
	p.leaveView()
	clear(p.views)
	p.slot.Objects = nil
	p.session = wire.Session{}
	p.whenOver = nil
	p.console.Reset()
}

// tabStrip has a button for each view that the session offers. It is hidden if there is only one.
type tabStrip struct {
	page    *terminalPage
	view    *fyne.Container
	buttons map[tab]*kit.Button
}

// tabMargin is the room that each tab gets beyond its least, where there is some to spare.
const tabMargin = 12

func newTabStrip(p *terminalPage) *tabStrip {
	t := &tabStrip{page: p, buttons: map[tab]*kit.Button{}}
	t.view = kit.Custom(t.layout)
	for _, spec := range tabTable() {
		button := kit.NewSegment(string(spec.name), func() { p.showTab(p.session, spec.name) })
		t.buttons[spec.name] = button
		t.view.Add(button)
	}
	t.view.Hide()
	return t
}

func (t *tabStrip) update() {
	p := t.page
	for _, spec := range tabTable() {
		label := string(spec.name)
		if spec.count != nil && spec.count(p.session) > 0 {
			label = fmt.Sprint(label, " ", spec.count(p.session))
		}
		button := t.buttons[spec.name]
		button.SetFace(label, kit.NoIcon, kit.Destination)
		button.SetSelected(spec.name == p.tab)
		kit.SetVisible(button, spec.name == p.tab || !spec.needsAgent || p.session.Agent != nil)
	}
	kit.SetVisible(t.view, len(t.offered()) > 1 && p.session.ID != "" && p.whenOver == nil)
	t.layout(t.view.Size())
}

func (t *tabStrip) offered() []fyne.CanvasObject {
	return slices.DeleteFunc(slices.Clone(t.view.Objects), func(o fyne.CanvasObject) bool { return !o.Visible() })
}

// width is the room that the tabs would like.
func (t *tabStrip) width() (width float32) {
	for _, button := range t.offered() {
		width += button.MinSize().Width + tabMargin
	}
	return width
}

// layout shares out the room that is spare or lacking evenly.
func (t *tabStrip) layout(size fyne.Size) {
	buttons := t.offered()
	margin := tabMargin + (size.Width-t.width())/float32(len(buttons))
	var left float32
	for _, button := range buttons {
		width := button.MinSize().Width + float32(int(margin))
		kit.Place(button, left, 0, width, size.Height)
		left += width
	}
}
