package console

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal"
)

// editBar floats beside a finger's selection, clear of its handles.
type editBar struct {
	view      *fyne.Container
	link      *kit.Button
	selection terminal.Touched
}

func newEditBar(c *Console) *editBar {
	b := new(editBar)
	button := func(name string, icon kit.Icon, do func()) *kit.Button {
		return kit.NewButton(name, icon, kit.Quiet, func() {
			do()
			c.Terminal.ClearSelection()
		})
	}
	b.link = button("Link…", kit.IconLink, func() { c.OfferLink(b.selection.Link) })
	copyButton := button("Copy", kit.IconCopy, c.Terminal.Copy)
	pasteButton := button("Paste", kit.IconPaste, c.Terminal.Paste)
	askButton := button(askName, kit.IconSpark, c.ask)
	kit.SetVisible(askButton, c.options.Ask != nil)
	b.view = kit.Panel(2, kit.Grid(0, 0, copyButton, pasteButton, askButton, b.link))
	b.view.Hide()
	return b
}

func (b *editBar) show(selection terminal.Touched) {
	b.selection = selection
	kit.SetVisible(b.link, selection.Link != "")
	kit.SetVisible(b.view, selection.Shown)
}

// place prefers the room above the selection, which the hand does not cover.
func (b *editBar) place(room fyne.Size, width, height float32) {
	const edge = 4
	y := b.selection.Top - height
	if y < edge {
		y = b.selection.Bottom
	}
	left := max(min(b.selection.X-width/2, room.Width-width-edge), edge)
	top := max(min(y, room.Height-height-edge), edge)
	kit.Place(b.view, left, top, width, height)
}
