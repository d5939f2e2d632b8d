package gui

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// runHeader is shaped like a session's: the way back, the goal, the tabs, what needs the owner, and the menu.
type runHeader struct {
	page            *runPage
	view            *fyne.Container
	top, tabs       *fyne.Container
	goal, workspace *kit.Label
	buttons         map[tab]*kit.Button
	attention       attentionButton
	menu            *kit.Button
}

func newRunHeader(p *runPage) *runHeader {
	h := &runHeader{
		page:      p,
		goal:      kit.NewName("", kit.Strong),
		workspace: kit.NewName("", kit.Caption),
		tabs:      kit.Grid(4, 0),
		buttons:   map[tab]*kit.Button{},
		attention: newAttentionButton(p.w, true),
	}
	for _, name := range []tab{summaryTab, changesTab, detailsTab} {
		h.buttons[name] = kit.NewSegment(string(name), func() { p.showTab(name) })
		h.tabs.Add(h.buttons[name])
	}
	back := kit.NewIconButton("All runs", kit.IconLeft, func() { p.w.show(Runs) })
	h.menu = kit.NewIconButton("Actions", kit.IconMore, func() { p.w.stage.ShowMenu(h.menu, p.actions()) })
	h.top = kit.Row(4, back, kit.Grow(kit.Column(0, h.goal, h.workspace)))
	right := kit.Row(4, h.attention.Button, h.menu)

	glass := canvas.NewRectangle(kit.Colors.Bar)
	edge := kit.Divider()
	h.view = kit.Custom(func(size fyne.Size) {
		glass.Resize(size)
		kit.Place(edge, 0, size.Height-1, size.Width, 1)
		h.layout(size, right)
	}, glass, edge, h.top, h.tabs, right)
	return h
}

func (h *runHeader) rowHeight() float32 { return kit.HeightFor(h.top, widestName) + 6 }

func (h *runHeader) height(width float32) float32 {
	if width <= tabsBesideAbove {
		return h.rowHeight() + kit.Sizes.Target + 3
	}
	return h.rowHeight() + 1
}

func (h *runHeader) layout(size fyne.Size, right *fyne.Container) {
	const tabsWidth = 330
	row := h.rowHeight()
	end := size.Width - toolbarEdge - right.MinSize().Width
	kit.Place(right, end, 0, right.MinSize().Width, row)
	if size.Width <= tabsBesideAbove {
		kit.Place(h.tabs, toolbarEdge, row, size.Width-2*toolbarEdge, kit.Sizes.Target)
	} else {
		end = size.Width - tabsWidth - 3*kit.Sizes.Target // The tabs do not move when the count comes or goes.
		kit.Place(h.tabs, end, (row-kit.Sizes.Target)/2, tabsWidth, kit.Sizes.Target)
	}
	kit.Place(h.top, toolbarEdge, 0, end-2*toolbarEdge, row)
}

func (h *runHeader) update() {
	p := h.page
	h.goal.SetText(cmp.Or(words.RunTitle(p.run.RunSummary), "Run"))
	h.workspace.SetText(p.w.shortPath(p.run.Workspace))
	for name, button := range h.buttons {
		label := string(name)
		if files := len(p.diff.change.Files); name == changesTab && files > 0 {
			label = fmt.Sprint(label, " ", files)
		}
		button.SetFace(label, kit.NoIcon, kit.Destination)
		button.SetSelected(name == p.tab)
		button.SetDisabled(!p.known() && name != summaryTab)
	}
	h.menu.SetDisabled(!p.known())
	h.attention.update()
	h.view.Layout.Layout(nil, h.view.Size())
}
