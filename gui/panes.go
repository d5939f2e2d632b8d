package gui

import (
	"context"
	"slices"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// paneLayout is how the attached session's panes were last seen to lie.
type paneLayout struct {
	visible []wire.Pane
	asking  refresher
}

func (l *paneLayout) zoomed() bool { return len(l.visible) == 1 && l.visible[0].Zoomed }

// followPanes asks where the panes are. The helper signals a change whenever tmux moves one.
func (p *terminalPage) followPanes() {
	if p.connection != connected {
		p.showPanes(nil)
		return
	}
	id := p.session.ID
	ask := func(ctx context.Context) ([]wire.Pane, error) { return p.w.client.Panes(client.Unasked(ctx), id) }
	refresh(&p.panes.asking, p.followPanes, ask, func(panes []wire.Pane, err error) {
		if err == nil && id == p.session.ID && p.connection == connected {
			p.showPanes(panes)
		}
	})
}

func (p *terminalPage) showPanes(panes []wire.Pane) {
	if !slices.Equal(panes, p.panes.visible) {
		p.panes.visible = panes
		p.console.Terminal.SetPanes(panes)
		p.toolbar.update()
	}
}

const showAllPanes = "Show all panes"

func (p *terminalPage) paneActions() []kit.Action {
	change := func(name string, icon kit.Icon, action wire.PaneAction, help string) kit.Action {
		return kit.Action{Name: name, Icon: icon, Help: help, Do: func() { p.changePanes(action, "") }}
	}
	zoom := change("Zoom pane", kit.IconZoom, wire.PaneZoom, "Gives this pane all the room. The others keep running.")
	if p.panes.zoomed() {
		zoom = change(showAllPanes, kit.IconZoom, wire.PaneZoom, "Brings back the panes that this one hides.")
	}
	return []kit.Action{
		change("Split right", kit.IconSplitRight, wire.PaneSplitRight, "Opens another shell beside this pane."),
		change("Split down", kit.IconSplitDown, wire.PaneSplitDown, "Opens another shell below this pane."),
		change("Next pane", kit.IconNextPane, wire.PaneNext, "Moves the cursor to the next pane, as a tap there does."),
		zoom,
		{},
		{
			Name: "Close pane", Icon: kit.IconClose, Kind: kit.Destructive, Do: p.askClosePane,
			Help: "Ends the pane that has the cursor. The session keeps running.",
		},
	}
}

func (p *terminalPage) changePanes(action wire.PaneAction, pane string) {
	p.console.Focus()
	p.w.keyboard.Release()
	id := p.session.ID
	command(func(ctx context.Context) error { return p.w.client.ChangePanes(ctx, id, action, pane) }, p.w.stage.Report)
}

// closing is the pane that has the cursor, and whether closing it could interrupt some work.
type closing struct {
	pane  string
	risky bool
}

// askClosePane closes the active pane, and asks first unless the session holds only idle shells.
func (p *terminalPage) askClosePane() {
	id := p.session.ID
	request(func(ctx context.Context) (closing, error) { return p.findClosing(ctx, id) }, func(c closing, err error) {
		closePane := func() {
			if id == p.session.ID {
				p.changePanes(wire.PaneClose, c.pane)
			}
		}
		switch {
		case err != nil:
			p.w.stage.Report(err)
		case c.risky:
			const warning = "Whatever runs in the pane that has the cursor will end. The others keep running."
			action := kit.Action{Name: "Close pane", Kind: kit.Destructive, Do: closePane}
			p.w.stage.Ask("Close this pane?", action, kit.NewParagraph(warning, kit.Body))
		default:
			closePane()
		}
	})
}

// findClosing asks the helper, since what the window knows may be a moment old.
func (p *terminalPage) findClosing(ctx context.Context, id string) (c closing, err error) {
	panes, err := p.w.client.Panes(ctx, id)
	if err != nil {
		return c, err
	}
	session, err := p.w.client.Session(ctx, id)
	for _, pane := range panes {
		if pane.Active {
			// The helper refuses to close the only pane, so there is nothing to ask about that one.
			c = closing{pane: pane.ID, risky: session.Busy && (len(panes) > 1 || pane.Zoomed)}
		}
	}
	return c, err
}
