package gui

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// addressDraft keeps a typed address while the owner goes to add the key at their Git host.
const addressDraft = "clone address"

// sessionForm asks for a session in a folder that exists, or in a new clone.
type sessionForm struct {
	*form
	w       *window
	cloning bool
	usual   string // The default workspace, as the field shows it.
	trust   string // The fingerprint that the owner has just accepted.
	// requestID stays the same, so that trying again after a lost reply makes no second session.
	requestID string

	source                *kit.Choice[bool]
	address, name, folder *kit.Field
	addressRow            *fyne.Container
	folderCaption         *kit.Label
	layout                *layoutChoice
}

// askNewSession opens the form for a new session.
func (w *window) askNewSession() {
	f := &sessionForm{
		w:             w,
		usual:         w.shortPath(w.state.node.Workspace),
		requestID:     rand.Text(),
		address:       kit.NewField("https://… or git@…"),
		name:          kit.NewField("Named after its folder"),
		folder:        kit.NewField("Workspace folder"),
		folderCaption: kit.NewParagraph("", kit.Tag),
		layout:        newLayoutChoice(w.state.node),
	}
	f.source = kit.NewChoice(f.setCloning,
		kit.Option[bool]{Name: "A folder"}, kit.Option[bool]{Name: "Clone a repository", Value: true})
	f.folder.SetText(f.usual)
	w.drafts.keep(addressDraft, f.address)
	f.addressRow = kit.Labelled("Repository", f.address)
	browse := kit.NewButton("Browse", kit.IconFolder, kit.Standard, func() {
		chosen := func(dir string) { f.folder.SetText(w.shortPath(dir)) }
		w.pickFolder("Choose a folder", f.dir(), "", chosen)
	})
	body := []fyne.CanvasObject{
		f.source.View,
		f.addressRow,
		kit.Labelled("Name", f.name),
		kit.Column(8, f.folderCaption, kit.Row(8, kit.Grow(f.folder), browse)),
		kit.Labelled("Layout", f.layout.view),
	}
	f.form = w.showForm("New session", "Create", nil, body, f.send)
	f.problem.Quoting()
	f.submitOnEnter(f.address, f.name, f.folder)
	f.setCloning(false)
}

func (f *sessionForm) dir() string { return unlessUsual(f.folder.Text, f.usual) }

func (f *sessionForm) setCloning(cloning bool) {
	f.cloning = cloning
	verb, caption, hint, first := "Create", "Folder", "Named after its folder", f.name
	if cloning {
		verb, caption, hint, first = "Clone", "Put it inside", "Named after the repository", f.address
	}
	f.source.Set(cloning)
	kit.SetVisible(f.addressRow, cloning)
	f.submit.SetFace(verb, kit.NoIcon, kit.Primary)
	f.folderCaption.SetText(caption)
	f.name.SetPlaceHolder(hint)
	f.problem.SetError(nil)
	f.w.stage.Arrange()
	f.w.stage.Focus(first)
}

func (f *sessionForm) send(done func(error)) {
	if !f.cloning {
		f.create(done)
		return
	}
	wanted := wire.Clone{Address: f.address.Text, Parent: f.dir(), Name: strings.TrimSpace(f.name.Text), Trust: f.trust}
	f.trust = ""
	f.problem.SetError(nil)
	retry := func(trust string) {
		f.trust = trust
		f.submit.Tap()
	}
	f.w.clone(wanted, retry, func(dir string, err error) {
		switch {
		case errors.Is(err, context.Canceled):
			f.submit.SetDisabled(false)
		case err != nil:
			done(err)
		default:
			// If the session then fails to start, trying again must not clone again.
			delete(f.w.drafts, addressDraft)
			f.folder.SetText(f.w.shortPath(dir))
			f.setCloning(false)
			f.create(done)
		}
	})
}

func (f *sessionForm) create(done func(error)) {
	w := f.w
	grid := w.terminal.console.Terminal.GridSize()
	wanted := wire.NewSession{
		RequestID: f.requestID,
		Name:      f.name.Text,
		Dir:       f.dir(),
		Layout:    f.layout.chosen,
		Cols:      grid.X,
		Rows:      grid.Y,
	}
	create := func(ctx context.Context) (wire.Session, error) { return w.client.Create(ctx, wanted) }
	request(create, func(s wire.Session, err error) {
		done(err)
		if err == nil && !w.locked() {
			w.terminal.resume(s.ID)
		}
	})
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
