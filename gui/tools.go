package gui

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// tool is one action of the toolbar. It is in the menu unless it has a button, and there is room for that.
type tool struct {
	kit.Action
	button    *kit.Button
	rank      int         // Tools with a higher rank go into the menu first.
	connected bool        // It needs a live session.
	anyTab    bool        // It is offered beside the session's other views too.
	inChat    bool        // It is offered in Chat, and not beside the terminal.
	offered   func() bool // It is nil for a tool that is always offered.
}

// withIcon gives the tool a button with no label, which only the best-known icons can do without.
func (t *tool) withIcon(rank int) *tool {
	t.rank = rank
	t.button = kit.NewIconButton(t.Name, t.Icon, t.Do)
	t.button.Help = t.Help
	return t
}

// withLabel gives the tool a button whose label may be shorter than its name.
func (t *tool) withLabel(rank int, label string, kind kit.Kind) *tool {
	t.rank = rank
	face := kit.Row(8, kit.NewGlyph(t.Icon, 20, kit.Colors.Control), kit.NewLabel(label, kit.Control.Fixed()))
	t.button = kit.NewTile(t.Name, kind, kit.Pad(8, 0, kit.Centre(face)), t.Do)
	t.button.Help = t.Help
	return t
}

func newTool(name string, icon kit.Icon, help string, do func()) *tool {
	return &tool{Action: kit.Action{Name: name, Icon: icon, Help: help, Do: do}}
}

// toolsOf returns the tools from left to right, which is also their order in the menu.
func toolsOf(p *terminalPage) []*tool {
	w, c := p.w, p.console
	// A tool that was used by keyboard returns the focus to the terminal, where its effect is.
	then := func(do func()) func() {
		return func() {
			c.Focus()
			do()
		}
	}
	paste := newTool("Paste", kit.IconPaste, "Types what was last copied.", then(c.Terminal.Paste))
	paste.connected = true
	const keysHelp = "Shows or hides the on-screen keyboard."
	keys := newTool("Keyboard", kit.IconKeyboard, keysHelp, then(w.keyboard.Toggle))
	keys.connected = true
	chatKeys := newTool("Keyboard", kit.IconKeyboard, keysHelp, func() { w.frontChat().composer.toggleKeyboard() })
	chatKeys.inChat = true
	search := newTool("Search", kit.IconSearch, "Finds text in all that this pane has shown.", c.OpenSearch)

	tools := append(appTools(p), paneTools(p)...)
	tools = append(tools,
		newTool("Copy", kit.IconCopy, "Copies the selection. Press and hold a word to make one.", then(c.Copy)),
		paste.withLabel(5, "Paste", kit.Quiet),
		search.withIcon(2),
		keys.withIcon(0),
		chatKeys.withIcon(0),
		newTool("Larger text", kit.IconLarger, "", func() { c.Terminal.StepFontSize(1) }),
		newTool("Smaller text", kit.IconSmaller, "", func() { c.Terminal.StepFontSize(-1) }))
	if !w.options.Kiosk {
		toggleFullscreen := then(func() { w.SetFullScreen(!w.FullScreen()) })
		return append(tools, newTool("Fullscreen", kit.IconFullscreen, "", toggleFullscreen))
	}
	lock := newTool("Lock", kit.IconLock, "Locks this screen. Every session keeps running.", func() { w.lock.now() })
	lock.anyTab = true
	return append(tools, lock.withLabel(6, "Lock", kit.Quiet))
}

// appTools are offered only in an app's folder.
func appTools(p *terminalPage) []*tool {
	add := func(rank int, verb string, icon kit.Icon, help string, do func(dir string)) *tool {
		t := newTool(verb+" the app", icon, help, func() { do(p.session.Workspace) })
		t.anyTab = true
		t.offered = func() bool { return p.session.IsApp }
		return t.withLabel(rank, verb, kit.Quiet)
	}
	check := func(dir string) { p.w.openApp(dir).check() }
	return []*tool{
		add(3, "Preview", kit.IconPlay, "Opens the app as it is now.", p.w.preview),
		add(3, "Check", kit.IconCheck, "Tests the app against the node's rules.", check),
		add(3, "Install", kit.IconToEnd, "Puts the app on a node. It asks first.", p.w.askInstall),
	}
}

func paneTools(p *terminalPage) []*tool {
	unzoom := newTool(showAllPanes, kit.IconZoom, "This pane is zoomed, and hides the others.", func() {
		p.changePanes(wire.PaneZoom, "")
	})
	unzoom.connected = true
	unzoom.offered = p.panes.zoomed

	const help = "Splits the terminal, and zooms or closes a pane. Drag the line between two panes to resize them."
	var panes *tool
	panes = newTool("Panes", kit.IconSplitRight, help, func() {
		anchor := panes.button
		if !anchor.Visible() {
			anchor = p.toolbar.more
		}
		p.w.stage.ShowMenu(anchor, p.paneActions())
	})
	panes.connected = true
	return []*tool{unzoom.withLabel(1, showAllPanes, kit.Standard), panes.withLabel(4, "Panes", kit.Quiet)}
}
