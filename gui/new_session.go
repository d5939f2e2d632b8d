package gui

import (
	"context"
	"crypto/rand"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// askNewSession opens the form for a new session.
func (w *window) askNewSession() {
	name := kit.NewField("Named after its folder")
	folder := kit.NewField("Workspace folder")
	usual := w.shortPath(w.state.node.Workspace)
	folder.SetText(usual)
	browse := kit.NewButton("Browse", kit.IconFolder, kit.Standard, func() {
		chosen := func(dir string) { folder.SetText(w.shortPath(dir)) }
		w.pickFolder("Choose a folder", unlessUsual(folder.Text, usual), "", chosen)
	})
	layout := newLayoutChoice(w.state.node)
	body := []fyne.CanvasObject{
		kit.Labelled("Name", name),
		kit.Labelled("Folder", kit.Row(8, kit.Grow(folder), browse)),
		kit.Labelled("Layout", layout.view),
	}
	// The form keeps one request id, so that trying again after a lost reply makes no second session.
	requestID := rand.Text()
	f := w.showForm("New session", "Create", name, body, func(done func(error)) {
		grid := w.terminal.console.Terminal.GridSize()
		wanted := wire.NewSession{
			RequestID: requestID,
			Name:      name.Text,
			Dir:       unlessUsual(folder.Text, usual),
			Layout:    layout.chosen,
			Cols:      grid.X,
			Rows:      grid.Y,
		}
		create := func(ctx context.Context) (wire.Session, error) { return w.client.Create(ctx, wanted) }
		request(create, func(s wire.Session, err error) {
			done(err)
			if err == nil {
				w.terminal.resume(s.ID)
			}
		})
	})
	f.submitOnEnter(name, folder)
}

// unlessUsual returns "" for the default workspace, since only then does the helper create it on first
// use.
func unlessUsual(folder, usual string) string {
	if folder == usual {
		return ""
	}
	return folder
}

type layoutChoice struct {
	view   *fyne.Container
	chosen wire.Layout
}

func newLayoutChoice(node wire.Node) *layoutChoice {
	choices := []struct {
		layout       wire.Layout
		name, detail string
		icon         kit.Icon
		missing      bool
	}{
		{wire.LayoutShell, "Shell", "One shell.", kit.IconTerminal, false},
		{wire.LayoutEditor, "Editor", node.Editor + " and a shell.", kit.IconEditor, node.Editor == ""},
		{
			wire.LayoutAgent, "Agent", node.Editor + ", " + node.Agent + " and a shell.",
			kit.IconAgent, node.Editor == "" || node.Agent == "",
		},
	}
	c := new(layoutChoice)
	tabs := kit.Grid(8, 1)
	detail := kit.NewParagraph("", kit.Caption)
	var lacking string
	if node.Editor == "" {
		lacking = " The other layouts need an editor: install nano or Neovim."
	} else if node.Agent == "" {
		lacking = " The Agent layout needs Codex, or an agent named in config.toml."
	}
	for _, choice := range choices {
		tab := kit.NewTab(choice.name, choice.icon, kit.Standard, nil)
		tab.SetDisabled(choice.missing)
		tab.OnTap = func() {
			c.chosen = choice.layout
			detail.SetText(choice.detail + lacking)
			for _, other := range tabs.Objects {
				other.(*kit.Button).SetSelected(other == tab)
			}
		}
		tabs.Add(tab)
	}
	tabs.Objects[0].(*kit.Button).Tap()
	c.view = kit.Column(8, tabs, detail)
	return c
}
