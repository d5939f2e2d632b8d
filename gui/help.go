package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/gui/kit"
)

// Help is the screen of keys, gestures and commands.
const Help Screen = "help"

// commandsAtOnce keeps the screen quick to draw. A search, or "Show all", finds the rest.
const commandsAtOnce = 8

type helpPage struct {
	scrollingPage
	search                              *kit.Field
	ssh                                 *kit.Label
	keys, gestures                      *shortcutCard
	shortcuts, remote, commands, listed *fyne.Container
	rows                                map[string]fyne.CanvasObject // Each is built when first found.
	showAll                             *kit.Button
	nothing                             *kit.Label
	all                                 bool
}

func newHelpPage(w *window) page {
	p := &helpPage{
		search: kit.NewField("Search keys and commands"), ssh: kit.NewParagraph("", kit.Code.In(kit.Colors.Title)),
		keys: newShortcutCard("Keys", catalog.Keys), gestures: newShortcutCard("Touch and mouse", catalog.Gestures),
		listed: kit.Grid(8, 400), rows: map[string]fyne.CanvasObject{},
		nothing: kit.NewParagraph("Nothing mentions that. Try another word, such as wifi or copy.", kit.Body),
	}
	p.search.OnChanged = func(string) { p.filter() }
	p.showAll = kit.NewButton("Show all commands", kit.IconDown, kit.Standard, func() {
		p.all = true
		p.filter()
	})
	const remote = "A console or SSH login reaches the same sessions. " +
		"One screen has control at a time, and moving it is always your choice."
	p.remote = kit.Section("Resume from anywhere", kit.NewParagraph(remote, kit.Body), kit.Inset(p.ssh))
	p.commands = kit.Section("Commands", p.listed, p.showAll)
	p.shortcuts = kit.Grid(16, 400, p.keys.view, p.gestures.view)
	diagnose := kit.NewButton("Diagnose", kit.IconSearch, kit.Standard, w.askDiagnosis)
	p.scrollingPage = newScrollingPage(w, "Help", diagnose, p.search, p.nothing, p.shortcuts, p.remote, p.commands)
	p.subtitle.SetText("Leaving a session never ends it.")
	p.filter()
	return p
}

func (p *helpPage) filter() {
	query := p.search.Text
	found := p.keys.filter(query) + p.gestures.filter(query)
	kit.SetVisible(p.shortcuts, found > 0)
	p.listed.Objects = nil
	var matches int
	for _, command := range catalog.Commands() {
		// Before a search, the everyday commands come first.
		if !command.Matches(query) || query == "" && !p.all && !everyday[command.Name] {
			continue
		}
		matches++
		if p.all || matches <= commandsAtOnce {
			p.listed.Objects = append(p.listed.Objects, p.commandRow(command))
		}
	}
	p.listed.Refresh()
	kit.SetVisible(p.commands, matches > 0)
	kit.SetVisible(p.showAll, !p.all && (query == "" || matches > commandsAtOnce))
	kit.SetVisible(p.remote, catalog.Mentions("resume from anywhere console ssh login", query))
	kit.SetVisible(p.nothing, found+matches == 0 && !p.remote.Visible())
}

var everyday = map[string]bool{
	"agent":          true,
	"dev setup":      true,
	"doctor":         true,
	"session list":   true,
	"session new":    true,
	"session resume": true,
	"setup":          true,
	"system status":  true,
}

func (p *helpPage) commandRow(command catalog.Command) fyne.CanvasObject {
	if p.rows[command.Name] == nil {
		p.rows[command.Name] = listRow("archy "+command.Name, command.Summary, func() { p.explain(command) })
	}
	return p.rows[command.Name]
}

func (p *helpPage) explain(command catalog.Command) {
	obstacle := kit.NewAlert()
	effects := kit.Column(12)
	if node := p.w.state.node; p.w.state.loaded {
		obstacle.Set(command.Obstacle(catalog.Machine{Installed: node.Installed, Node: node.Backend}), kit.Warning)
	}
	for _, effect := range command.Effects() {
		effects.Add(kit.Labelled(effect[0], kit.NewParagraph(effect[1], kit.Control)))
	}
	p.w.stage.ShowDialog(kit.Dialog{Title: "archy " + command.Name, Body: []fyne.CanvasObject{
		kit.NewParagraph(command.Summary+". "+command.Detail, kit.Body), obstacle.View, kit.Inset(effects),
	}})
}

// update does not need the helper, so that help can be read while the helper is down.
func (p *helpPage) update() {
	p.attention.update()
	commands := "archy session list\narchy session resume"
	if p.w.state.node.SSH {
		commands = sshCommand(p.w.state.node) + "\n" + commands
	}
	p.ssh.SetText(commands)
}

// shortcutCard lists the keys, or the gestures, that a search finds.
type shortcutCard struct {
	view, list *fyne.Container
	shortcuts  []catalog.Shortcut
}

func newShortcutCard(title string, shortcuts []catalog.Shortcut) *shortcutCard {
	c := &shortcutCard{list: kit.Column(12), shortcuts: shortcuts}
	for _, s := range shortcuts {
		name := kit.NewParagraph(s.Name, kit.Strong)
		c.list.Add(kit.Column(0, name, kit.NewParagraph(s.Does, kit.Body)))
	}
	c.view = kit.Section(title, c.list)
	return c
}

func (c *shortcutCard) filter(query string) (found int) {
	for i, s := range c.shortcuts {
		matches := catalog.Mentions(s.Name+" "+s.Does, query)
		kit.SetVisible(c.list.Objects[i], matches)
		if matches {
			found++
		}
	}
	kit.SetVisible(c.view, found > 0)
	return found
}
