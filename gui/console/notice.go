package console

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// Notice says why the screen is not live, and what can be done about it.
type Notice struct {
	Icon          kit.Icon
	Tone          kit.Tone
	Title, Detail string
	Action, Other kit.Action // Either may have no name.
}

type notice struct {
	view          *fyne.Container
	plate         *kit.Plate
	title, detail *kit.Label
	action, other *kit.Button
	buttons       *fyne.Container
}

func newNotice() *notice {
	n := &notice{
		plate:  kit.NewPlate(kit.IconTerminal, kit.Neutral, 44),
		title:  kit.NewParagraph("", kit.CardTitle),
		detail: kit.NewParagraph("", kit.Body),
		action: kit.NewButton("", kit.NoIcon, kit.Primary, nil),
		other:  kit.NewButton("", kit.NoIcon, kit.Standard, nil),
	}
	n.buttons = kit.Grid(8, 0, n.other, n.action)
	content := kit.Column(16, kit.Row(12, n.plate.View, kit.Grow(n.title)), n.detail, n.buttons)
	n.view = kit.Panel(20, kit.NewScroller(content))
	n.view.Hide()
	return n
}

// ShowNotice dims the last screen and puts a notice over it.
func (c *Console) ShowNotice(what Notice) {
	n := c.notice
	n.plate.Set(what.Icon, what.Tone)
	n.title.SetText(what.Title)
	n.detail.SetText(what.Detail)
	n.action.Become(what.Action)
	n.other.Become(what.Other)
	kit.SetVisible(n.buttons, n.action.Visible() || n.other.Visible())
	c.show(n.view, true)
	n.view.Refresh()
	c.Terminal.SetDimmed(true)
}

// FocusNotice focuses the notice's action, unless a dialog is open.
func (c *Console) FocusNotice() {
	if !c.stage.Covered() {
		c.stage.Focus(c.notice.action)
	}
}

// HideNotice removes the notice and the dimming.
func (c *Console) HideNotice() {
	c.show(c.notice.view, false)
	c.Terminal.SetDimmed(false)
}
