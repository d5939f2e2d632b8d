package gui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// The room kept for the session's name before tools move into the menu, and the most that it takes.
const nameRoom, widestName = 168, 380

// tabsBesideAbove is the width above which the tabs share a row with the name. Below it they have their own.
const tabsBesideAbove = 700

const toolbarEdge = 4

// toolbar is a session's header: the way back, its name, its tabs, what needs the owner, and the menu.
type toolbar struct {
	page             *terminalPage
	view             *fyne.Container
	glass, edge      *canvas.Rectangle
	back, switcher   *kit.Button
	name, workspace  *kit.Label
	tabs             *tabStrip
	state, recording *kit.Badge
	badges           *fyne.Container
	attention        attentionButton
	tools            []*tool
	search           *kit.Button // For a view other than the terminal.
	more             *kit.Button
	hint             string
	cramped          bool // There is no room for the flag beside the name.
}

func newToolbar(p *terminalPage) *toolbar {
	t := &toolbar{
		page:      p,
		glass:     canvas.NewRectangle(kit.Colors.Bar),
		edge:      kit.Divider(),
		tabs:      newTabStrip(p),
		tools:     toolsOf(p),
		name:      kit.NewLabel("", kit.Strong),
		workspace: kit.NewPath("", kit.Caption.Fixed()),
		state:     kit.NewBadge(),
		recording: kit.NewBadge(),
		attention: newAttentionButton(p.w, true),
	}
	titles := kit.Column(0, t.name, t.workspace)
	chevron := kit.NewGlyph(kit.IconDown, 16, kit.Colors.Secondary)
	face := kit.Pad(4, 2, kit.Row(4, kit.Grow(titles), chevron))
	t.switcher = kit.NewTile("Switch session", kit.Quiet, face, t.showSwitcher)
	t.badges = kit.Row(4, t.state.View, t.recording.View)
	t.back = kit.NewIconButton("Back, and keep it running", kit.IconLeft, p.goBack)
	t.search = kit.NewIconButton("Search", kit.IconSearch, func() { p.views[p.tab].(searchable).openSearch() })
	t.more = kit.NewIconButton("More", kit.IconMore, t.showMore)
	t.back.OnHint = t.setHint
	t.more.OnHint = t.setHint

	objects := []fyne.CanvasObject{t.glass, t.edge, t.back, t.switcher, t.tabs.view, t.badges}
	for _, tool := range t.tools {
		if tool.button != nil {
			tool.button.OnHint = t.setHint
			objects = append(objects, tool.button)
		}
	}
	t.view = kit.Custom(t.layout, append(objects, t.search, t.attention.Button, t.more)...)
	return t
}

func (t *toolbar) offers(tool *tool) bool {
	if tool.offered != nil && !tool.offered() {
		return false
	}
	if tool.inChat {
		return t.page.tab == chatTab
	}
	return tool.anyTab || t.page.tab == terminalTab
}

func (t *toolbar) rowHeight() float32 { return kit.HeightFor(t.switcher, widestName) + 6 }

func (t *toolbar) tabsBelow(width float32) bool {
	return t.tabs.view.Visible() && width <= tabsBesideAbove
}

func (t *toolbar) height(width float32) float32 {
	if t.tabsBelow(width) {
		return t.rowHeight() + kit.Sizes.Target + 3
	}
	return t.rowHeight() + 1
}

func (t *toolbar) layout(size fyne.Size) {
	side := kit.Sizes.Target
	row := t.rowHeight()
	t.glass.Resize(size)
	kit.Place(t.edge, 0, size.Height-1, size.Width, 1)
	kit.Place(t.back, toolbarEdge, (row-side)/2, side, side)

	var tabsWidth float32
	if t.tabsBelow(size.Width) {
		kit.Place(t.tabs.view, toolbarEdge, row, size.Width-2*toolbarEdge, side)
	} else if t.tabs.view.Visible() {
		tabsWidth = t.tabs.width()
	}

	left := toolbarEdge + side
	right := t.placeFromRight(size.Width-toolbarEdge, t.more, t.attention.Button, t.search)
	// Where there is no room for the state, the notice over the terminal says when it is not connected.
	kit.SetVisible(t.state.View, t.page.tab == terminalTab && size.Width-tabsWidth > 3.5*nameRoom)
	flag, tone := t.flag()
	t.cramped = right-left-tabsWidth < 1.5*nameRoom
	if t.cramped {
		flag = ""
	}
	t.recording.Set(flag, tone)
	t.showCaption()
	badges := t.badges.MinSize()
	right = t.placeTools(left+nameRoom+tabsWidth+badges.Width, right)

	spare := right - left - tabsWidth - badges.Width - 2*toolbarEdge
	nameWidth := min(max(t.switcher.MinSize().Width, nameRoom), widestName, spare)
	if tabsWidth > 0 {
		// The tabs must not move when a hint takes the place of the workspace, or the tools change.
		nameWidth = min(size.Width/5, spare)
		kit.Place(t.tabs.view, left+nameWidth+toolbarEdge, (row-side)/2, tabsWidth, side)
	}
	kit.Place(t.switcher, left, 3, nameWidth, row-6)
	kit.Place(t.badges, left+nameWidth+tabsWidth+2*toolbarEdge, (row-badges.Height)/2, badges.Width, badges.Height)
}

// placeFromRight lines up the visible buttons, the first at the right, and returns the left edge of the last.
func (t *toolbar) placeFromRight(right float32, buttons ...*kit.Button) float32 {
	for _, button := range buttons {
		if button.Visible() {
			size := button.MinSize()
			right -= size.Width
			kit.Place(button, right, (t.rowHeight()-size.Height)/2, size.Width, size.Height)
		}
	}
	return right
}

// placeTools shows as many tools as fit between two edges, and returns the left edge of the first.
func (t *toolbar) placeTools(left, right float32) float32 {
	room := right - left
	tools := slices.DeleteFunc(slices.Clone(t.tools), func(tool *tool) bool { return tool.button == nil })
	byRank := slices.SortedStableFunc(slices.Values(tools), func(a, b *tool) int { return a.rank - b.rank })
	for _, tool := range byRank {
		width := tool.button.MinSize().Width
		fits := t.offers(tool) && width <= room
		kit.SetVisible(tool.button, fits)
		if fits {
			room -= width
		}
	}
	for _, tool := range slices.Backward(tools) {
		right = t.placeFromRight(right, tool.button)
	}
	return right
}

// setHint names the icon under the pointer, in place of the workspace.
func (t *toolbar) setHint(hint string) {
	t.hint = hint
	t.update()
}

// flag is what the owner must be told of this session at all times, if anything.
func (t *toolbar) flag() (string, kit.Tone) {
	switch {
	case t.page.session.Recording != "":
		return "Recording", kit.Danger
	case t.page.w.options.Demo:
		return "Demo", kit.Info
	default:
		return "", kit.Neutral
	}
}

// showCaption fills the line below the name, which is the workspace unless something else needs it more.
func (t *toolbar) showCaption() {
	text, colour := t.page.w.shortPath(t.page.session.Workspace), kit.Colors.Secondary
	if flag, tone := t.flag(); t.hint != "" {
		text, colour = t.hint, kit.Colors.AccentText
	} else if flag != "" && t.cramped {
		text, colour = flag, tone.Text()
	} else if t.page.tab == terminalTab && t.page.panes.zoomed() {
		text, colour = "Zoomed", kit.Info.Text()
	}
	t.workspace.SetText(text)
	t.workspace.SetColor(colour)
}

func (t *toolbar) update() {
	p := t.page
	t.name.SetText(cmp.Or(p.session.Name, "Terminal"))
	t.state.Set(p.connection.words())
	t.tabs.update()
	_, searches := p.views[p.tab].(searchable)
	kit.SetVisible(t.search, searches)
	t.attention.update()
	for _, tool := range t.tools {
		tool.Disabled = tool.connected && p.connection != connected
		if tool.button != nil {
			tool.button.SetDisabled(tool.Disabled)
		}
	}
	p.root.Layout.Layout(nil, p.root.Size()) // The toolbar grows when it gains tabs.
	t.view.Layout.Layout(nil, t.view.Size())
}

func (t *toolbar) showMore() {
	var actions []kit.Action
	for _, tool := range t.tools {
		if t.offers(tool) && (tool.button == nil || !tool.button.Visible()) {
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
	for _, s := range inSteadyOrder(p.w.state.live()) {
		current := s.ID == p.session.ID
		name := words.Dotted(s.Name, s.Command)
		actions = append(actions, kit.Action{Name: name, Icon: kit.IconTerminal, Selected: current, Do: func() {
			p.console.Focus()
			if !current {
				p.enterSession(s)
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
