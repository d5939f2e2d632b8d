package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

var helpKeys = [][2]string{
	{"Ctrl+Shift+Space", "Move between the terminal and its toolbar"},
	{"Ctrl+Shift+C", "Copy the selection"},
	{"Ctrl+Shift+V", "Paste; so does Shift+Insert"},
	{"Shift+PageUp", "Scroll back a page; Shift+PageDown goes forward"},
	{"Ctrl+plus", "Larger text; Ctrl+minus for smaller, Ctrl+0 to reset"},
	{"Every other key", "Goes to the session, tmux's Ctrl+B included"},
}

var helpGestures = [][2]string{
	{"Swipe or wheel", "Scroll through the history"},
	{"Drag", "Select; with a finger, set off sideways"},
	{"Double, triple tap", "Select a word, or a line"},
	{"Press and hold", "Select a word; drag its handles, then Copy or Paste"},
	{"Ctrl, Alt, Shift on screen", "A tap holds it for one key; a long press locks it"},
	{"Ctrl+click", "See where a link leads, and open it"},
	{"Hold Shift", "Select and scroll even where a program uses the mouse"},
}

type helpPage struct {
	scrollingPage
	ssh *kit.Label
}

func newHelpPage(w *window) page {
	p := &helpPage{ssh: kit.NewParagraph("", kit.Code.In(kit.Colors.Title))}
	p.scrollingPage = newScrollingPage(w, "Help", nil,
		kit.Grid(16, 400, section("Keys", helpRows(helpKeys)), section("Touch and mouse", helpRows(helpGestures))),
		section("Resume from anywhere",
			kit.NewParagraph("A console or SSH login reaches the same sessions. One screen has control at a time, and moving it is always your choice.", kit.Body),
			kit.Inset(p.ssh)))
	p.subtitle.SetText("Closing the window never ends a session.")
	return p
}

func helpRows(rows [][2]string) fyne.CanvasObject {
	list := kit.Column(10)
	for i, row := range rows {
		if i > 0 {
			list.Add(kit.Divider())
		}
		list.Add(kit.Column(0, kit.NewParagraph(row[0], kit.Control.In(kit.Colors.AccentText)), kit.NewParagraph(row[1], kit.Body)))
	}
	return list
}

// update needs no helper: help must be readable when nothing else is.
func (p *helpPage) update() {
	commands := "archy session list\narchy session resume"
	if p.w.state.loaded {
		commands = sshCommand(p.w.state.node) + "\n" + commands
	}
	p.ssh.SetText(commands)
}
