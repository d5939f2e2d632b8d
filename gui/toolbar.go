package gui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// The room kept for the session's name before tools move into the menu, and the most that it takes.
const nameRoom, widestName = 168, 380

// tool is one action of the toolbar.
type tool struct {
	kit.Action
	rank      int  // Tools with a higher rank go into the menu first.
	group     int  // Groups are set a little apart.
	connected bool // It needs a live session.
	forApps   bool // It is offered only in an app's folder.
	button    *kit.Button
}

// toolbar is the one slim row above the terminal.
type toolbar struct {
	page             *terminalPage
	view             *fyne.Container
	glass, edge      *canvas.Rectangle
	switcher         *kit.Button
	name, workspace  *kit.Label
	state, recording *kit.Badge
	badges           *fyne.Container
	attention        attentionButton
	tools            []*tool
	more, close      *kit.Button
	hint             string
}

func newToolbar(p *terminalPage) *toolbar {
	t := &toolbar{
		page:      p,
		glass:     canvas.NewRectangle(kit.Colors.Bar),
		edge:      kit.Divider(),
		tools:     toolsOf(p),
		name:      kit.NewLabel("", kit.Strong),
		workspace: kit.NewPath("", kit.Caption),
		state:     kit.NewBadge(),
		recording: kit.NewBadge(),
	}
	titles := kit.Column(0, t.name, t.workspace)
	chevron := kit.NewGlyph(kit.IconDown, 16, kit.Colors.Secondary)
	face := kit.Pad(8, 2, kit.Row(8, kit.Grow(titles), chevron))
	t.switcher = kit.NewTile("Switch session", kit.Quiet, face, t.showSwitcher)
	t.attention = newAttentionButton(p.w, true)
	t.badges = kit.Row(4, t.state.View, t.recording.View, t.attention.Button)
	t.more = kit.NewIconButton("More", kit.IconMore, t.showMore)
	t.close = kit.NewIconButton("Close, and keep it running", kit.IconClose, p.goBack)
	t.more.OnHint, t.close.OnHint = t.setHint, t.setHint

	objects := []fyne.CanvasObject{t.glass, t.edge, t.switcher, t.badges}
	for _, tool := range t.tools {
		tool.button = kit.NewIconButton(tool.Name, tool.Icon, tool.Do)
		tool.button.OnHint = t.setHint
		objects = append(objects, tool.button)
	}
	t.view = kit.Custom(t.layout, append(objects, t.more, t.close)...)
	return t
}

func toolsOf(p *terminalPage) []*tool {
	w, c := p.w, p.console
	// A tool that was used by keyboard returns the focus to the terminal, where its effect is.
	then := func(do func()) func() {
		return func() {
			c.Focus()
			do()
		}
	}
	panes := func(action wire.PaneAction) func() { return then(func() { p.changePanes(action) }) }
	add := func(group, rank int, connected bool, name string, icon kit.Icon, do func()) *tool {
		return &tool{Action: kit.Action{Name: name, Icon: icon, Do: do}, rank: rank, group: group, connected: connected}
	}
	forApps := func(rank int, name string, icon kit.Icon, do func(dir string)) *tool {
		action := kit.Action{Name: name, Icon: icon, Do: func() { do(p.session.Workspace) }}
		return &tool{Action: action, rank: rank, group: -1, forApps: true}
	}
	tools := []*tool{
		forApps(1, "Check the app", kit.IconCheck, func(dir string) { w.openApp(dir).check() }),
		forApps(1, "Preview the app", kit.IconPlay, w.preview),
		forApps(1, "Install the app", kit.IconToEnd, w.askInstall),
		add(0, 7, true, "Split right", kit.IconSplitRight, panes(wire.PaneSplitRight)),
		add(0, 8, true, "Split down", kit.IconSplitDown, panes(wire.PaneSplitDown)),
		add(0, 9, true, "Next pane", kit.IconNextPane, panes(wire.PaneNext)),
		add(0, 10, true, "Zoom pane", kit.IconZoom, panes(wire.PaneZoom)),
		add(1, 0, true, "Keyboard", kit.IconKeyboard, then(w.keyboard.Toggle)),
		add(1, 1, false, "Search", kit.IconSearch, c.OpenSearch),
		add(1, 3, false, "Copy", kit.IconCopy, then(c.Copy)),
		add(1, 2, true, "Paste", kit.IconPaste, then(c.Terminal.Paste)),
		add(2, 6, false, "Smaller text", kit.IconSmaller, func() { c.Terminal.StepFontSize(-1) }),
		add(2, 5, false, "Larger text", kit.IconLarger, func() { c.Terminal.StepFontSize(1) }),
	}
	if w.options.Kiosk {
		tools = append(tools, add(2, 3, false, "Lock", kit.IconLock, func() { w.lock.now() }))
	} else {
		toggleFullscreen := then(func() { w.SetFullScreen(!w.FullScreen()) })
		tools = append(tools, add(2, 11, false, "Fullscreen", kit.IconFullscreen, toggleFullscreen))
	}
	return append(tools, add(3, 4, false, "New session", kit.IconPlus, w.askNewSession))
}

func (t *toolbar) offers(tool *tool) bool { return !tool.forApps || t.page.session.IsApp }

func (t *toolbar) height() float32 { return kit.HeightFor(t.switcher, widestName) + 7 }

func (t *toolbar) layout(size fyne.Size) {
	const edge, groupGap = 4, 12
	side := kit.Sizes.Target
	top := (size.Height - 1 - side) / 2
	t.glass.Resize(size)
	kit.Place(t.edge, 0, size.Height-1, size.Width, 1)

	// On a phone, the notice over the terminal says when it is not connected.
	kit.SetVisible(t.state.View, size.Width > 3*nameRoom)
	badges := t.badges.MinSize()
	room := size.Width - 2*edge - 2*side - nameRoom - badges.Width
	for _, tool := range slices.SortedFunc(slices.Values(t.tools), func(a, b *tool) int { return a.rank - b.rank }) {
		if t.offers(tool) {
			room -= side + groupGap/3
		}
		kit.SetVisible(tool.button, t.offers(tool) && room >= 0)
	}

	x := size.Width - edge
	put := func(button *kit.Button) {
		x -= side
		kit.Place(button, x, top, side, side)
	}
	put(t.close)
	put(t.more)
	group := t.tools[len(t.tools)-1].group
	for _, tool := range slices.Backward(t.tools) {
		if tool.button.Visible() {
			if tool.group != group && size.Width > 3*nameRoom {
				x -= groupGap
			}
			group = tool.group
			put(tool.button)
		}
	}
	width := min(max(t.switcher.MinSize().Width, nameRoom+60), widestName, x-badges.Width-3*edge)
	kit.Place(t.switcher, edge, 3, width, size.Height-7)
	kit.Place(t.badges, width+2*edge, (size.Height-badges.Height)/2, badges.Width, badges.Height)
}

// setHint names the icon under the pointer, in place of the workspace.
func (t *toolbar) setHint(hint string) {
	t.hint = hint
	t.update()
}

func (t *toolbar) update() {
	p := t.page
	t.name.SetText(cmp.Or(p.session.Name, "Terminal"))
	t.workspace.SetText(cmp.Or(t.hint, p.w.shortPath(p.session.Workspace)))
	t.workspace.SetColor(kit.Colors.Secondary)
	if t.hint != "" {
		t.workspace.SetColor(kit.Colors.AccentText)
	}
	t.state.Set(p.connection.words())
	t.attention.update()
	switch {
	case p.session.Recording != "":
		t.recording.Set("Recording", kit.Danger)
	case p.w.options.Demo:
		t.recording.Set("Demo", kit.Info)
	default:
		t.recording.Set("", kit.Neutral)
	}
	for _, tool := range t.tools {
		tool.Disabled = tool.connected && p.connection != connected
		tool.button.SetDisabled(tool.Disabled)
	}
	t.view.Layout.Layout(nil, t.view.Size())
}

func (t *toolbar) showMore() {
	var actions []kit.Action
	for _, tool := range t.tools {
		if t.offers(tool) && !tool.button.Visible() {
			actions = append(actions, tool.Action)
		}
	}
	if s := t.page.session; s.ID != "" && t.page.whenOver == nil {
		if actions != nil {
			actions = append(actions, kit.Action{})
		}
		actions = append(actions, t.page.w.sessionActions(s)...)
	}
	if actions != nil {
		t.page.w.stage.ShowMenu(t.more, actions)
	}
}

func (t *toolbar) showSwitcher() {
	p := t.page
	var actions []kit.Action
	for _, s := range p.w.state.live() {
		current := s.ID == p.session.ID
		name := words.Dotted(s.Name, s.Command)
		actions = append(actions, kit.Action{Name: name, Icon: kit.IconTerminal, Selected: current, Do: func() {
			p.console.Focus()
			if !current {
				p.resume(s.ID)
			}
		}})
	}
	if actions != nil {
		actions = append(actions, kit.Action{})
	}
	p.w.stage.ShowMenu(t.switcher, append(actions,
		kit.Action{Name: "New session…", Icon: kit.IconPlus, Do: p.w.askNewSession},
		kit.Action{Name: "All sessions", Icon: kit.IconSessions, Do: func() { p.w.show(Sessions) }}))
}
