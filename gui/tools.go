package gui

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// tool is one action of the toolbar.
type tool struct {
	kit.Action
	rank      int  // Tools with a higher rank go into the menu first.
	group     int  // Groups are set a little apart.
	connected bool // It needs a live session.
	forApps   bool // It is offered only in an app's folder.
	anyTab    bool // It is offered beside the session's other views too.
	inChat    bool // It is offered in Chat, and not beside the terminal.
	button    *kit.Button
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
		return &tool{Action: action, rank: rank, group: -1, forApps: true, anyTab: true}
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
	chatKeyboard := add(1, 0, false, "Keyboard", kit.IconKeyboard, func() { w.frontChat().composer.toggleKeyboard() })
	chatKeyboard.inChat = true
	tools = append(tools, chatKeyboard)
	if w.options.Kiosk {
		lock := add(2, 3, false, "Lock", kit.IconLock, func() { w.lock.now() })
		lock.anyTab = true
		tools = append(tools, lock)
	} else {
		toggleFullscreen := then(func() { w.SetFullScreen(!w.FullScreen()) })
		tools = append(tools, add(2, 11, false, "Fullscreen", kit.IconFullscreen, toggleFullscreen))
	}
	return append(tools, add(3, 4, false, "New session", kit.IconPlus, w.askNewSession))
}
