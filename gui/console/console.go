// Package console is the terminal with the controls that float over it: search,
// the way back to live output, and every question that output or a paste can raise.
package console

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal"
)

// Options configure a console. Any callback may be nil.
type Options struct {
	Scrollback int
	// Kiosk shows links as QR codes, since there is no browser to open.
	Kiosk bool

	Ready           func()
	TitleChanged    func(string)
	FontSizeChanged func()
	// Ask hands selected text to an agent. If it is nil, that is not offered.
	Ask func(text string)
	// Leave moves the focus to a toolbar. If it is nil, the shortcut opens Search.
	Leave func()
}

// Console is a terminal and its floating controls.
type Console struct {
	View     *fyne.Container
	Terminal *terminal.Terminal

	stage    *kit.Stage
	options  Options
	selected bool
	search   *searchBar
	copying  *copyPrompt
	notice   *notice
	toLive   *fyne.Container
	editing  *editBar
}

// New makes a console on a stage.
func New(window fyne.Window, stage *kit.Stage, options Options) *Console {
	c := &Console{stage: stage, options: options}
	c.Terminal = terminal.New(window, options.Scrollback, terminal.Events{
		Ready:            options.Ready,
		TitleChanged:     options.TitleChanged,
		FontSizeChanged:  options.FontSizeChanged,
		ViewChanged:      c.viewChanged,
		CaretLineChanged: stage.Keyboard.Reconsider,
		Copied:           func() { stage.Confirm("Copied") },
		CopyRequested:    func(text string) { c.copying.ask(text) },
		ConfirmPaste:     c.confirmPaste,
		LinkChosen:       c.OfferLink,
		MenuRequested:    c.showMenu,
		Leave:            c.leave,
		Failed:           stage.Report,
		Focused:          func() { stage.Keyboard.Follow(c.Terminal) },
		Tapped:           stage.Keyboard.Summon,
		Typed:            stage.Keyboard.Yield,
		Redirected:       stage.Keyboard.Release,
	})
	c.search = newSearchBar(c)
	c.copying = newCopyPrompt(c)
	c.notice = newNotice()
	c.editing = newEditBar(c)
	c.toLive = kit.Panel(0, kit.NewButton("Back to live", kit.IconToEnd, kit.Primary, c.BackToLive))
	c.toLive.Hide()

	floating := []fyne.CanvasObject{c.search.view, c.toLive, c.editing.view, c.copying.view, c.notice.view}
	c.Terminal.Float(append(floating, stage.Toast, stage.Tip)...)
	stage.OnCovered = c.Terminal.SetCovered
	c.View = kit.Custom(c.layout, append([]fyne.CanvasObject{c.Terminal}, floating...)...)
	return c
}

func (c *Console) layout(size fyne.Size) {
	const edge = 12
	c.Terminal.Resize(size)
	fit := func(panel fyne.CanvasObject, limit float32) (width, height float32) {
		width = min(limit, size.Width-2*edge)
		return width, kit.HeightFor(panel, width)
	}
	width, height := fit(c.search.view, kit.Sizes.Dialog)
	kit.Place(c.search.view, size.Width-width-edge, edge, width, height)
	width, height = fit(c.toLive, c.toLive.MinSize().Width)
	kit.Place(c.toLive, size.Width-width-edge-4, size.Height-height-edge, width, height)
	width, height = fit(c.editing.view, c.editing.view.MinSize().Width)
	c.editing.place(size, width, height)
	width, height = fit(c.copying.view, kit.Sizes.Dialog)
	kit.Place(c.copying.view, size.Width-width-edge, size.Height-height-edge, width, height)
	width, height = fit(c.notice.view, kit.Sizes.Dialog)
	height = min(height, size.Height-2*edge) // With large text on a phone, the notice scrolls.
	kit.Place(c.notice.view, (size.Width-width)/2, (size.Height-height)/2, width, height)
}

// show shows or hides a floating panel.
func (c *Console) show(panel fyne.CanvasObject, shown bool) {
	kit.SetVisible(panel, shown)
	c.layout(c.View.Size())
}

// Focus focuses the terminal, unless a dialog is open.
func (c *Console) Focus() {
	if !c.stage.Covered() {
		c.stage.Focus(c.Terminal)
	}
}

// BackToLive closes the search and shows live output.
func (c *Console) BackToLive() {
	c.show(c.search.view, false)
	c.Terminal.BackToLive()
	c.Focus()
}

// Reset removes all that belonged to the last connection.
func (c *Console) Reset() {
	c.show(c.search.view, false)
	c.show(c.copying.view, false)
	c.HideNotice()
	c.Terminal.Clear()
}

// Copy copies the selection, or says how to make one.
func (c *Console) Copy() {
	if !c.selected {
		c.stage.Say("Select some text first: drag across it, or press and hold a word.", kit.Neutral)
	}
	c.Terminal.Copy()
}

func (c *Console) viewChanged(view terminal.View) {
	c.selected = view.Selected
	c.search.showResult(view.Search)
	c.editing.show(view.Touched)
	c.show(c.toLive, view.Scrolled)
}

// leave moves the focus out of the terminal. An open question gets it first.
func (c *Console) leave() {
	switch {
	case c.copying.view.Visible():
		c.stage.Focus(c.copying.accept)
	case c.options.Leave != nil:
		c.options.Leave()
	default:
		c.OpenSearch()
	}
}

func (c *Console) showMenu(at fyne.Position, link string) {
	actions := []kit.Action{
		{Name: "Copy", Icon: kit.IconCopy, Do: c.Terminal.Copy, Disabled: !c.selected},
		{Name: "Paste", Icon: kit.IconPaste, Do: c.Terminal.Paste},
		{Name: "Search", Icon: kit.IconSearch, Do: c.OpenSearch},
	}
	if c.selected && c.options.Ask != nil {
		actions = append(actions, kit.Action{Name: askName, Icon: kit.IconSpark, Do: c.ask})
	}
	if link != "" {
		actions = append(actions, kit.Action{Name: "Open link…", Icon: kit.IconLink, Do: func() { c.OfferLink(link) }})
	}
	c.stage.ShowMenuAt(at.AddXY(2, 2), actions)
}

const askName = "Ask the agent"

func (c *Console) ask() { c.Terminal.ReadSelection(c.options.Ask) }
