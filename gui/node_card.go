package gui

import (
	"cmp"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// nodeCard says which machine and account this is, and how much room they have.
type nodeCard struct {
	view                           *fyne.Container
	account, address, disk, memory *fact
}

// fact is one tile of the card. It has either a line of detail or a meter.
type fact struct {
	value, detail *kit.Label
	meter         *kit.Meter
}

func newNodeCard() *nodeCard {
	c := &nodeCard{view: kit.Grid(8, 150)}
	add := func(caption string, metered bool) *fact {
		f := &fact{
			value:  kit.NewParagraph("", kit.Strong),
			detail: kit.NewParagraph("", kit.Caption),
			meter:  kit.NewMeter(),
		}
		var last fyne.CanvasObject = f.detail
		if metered {
			last = kit.Pad(0, 4, f.meter.View)
		}
		c.view.Add(kit.Inset(kit.Column(2, kit.NewLabel(caption, kit.Tag), f.value, last)))
		return f
	}
	c.account = add("Account", false)
	c.address = add("Address", false)
	c.disk = add("Disk used", true)
	c.memory = add("Memory used", true)
	return c
}

func (c *nodeCard) show(node wire.Node) {
	c.account.value.SetText(node.Account)
	c.account.detail.SetText("on " + node.Name)
	if len(node.Addresses) == 0 {
		c.address.value.SetText("No network")
		c.address.detail.SetText("Reachable from this screen only")
	} else {
		c.address.value.SetText(node.Addresses[0])
		access := "SSH is off"
		if node.SSH {
			access = sshCommand(node)
		}
		c.address.detail.SetText(access)
	}
	c.disk.showRoom(node.DiskFree, node.DiskTotal)
	c.memory.showRoom(node.MemoryAvailable, node.MemoryTotal)
}

func (f *fact) showRoom(free, total *uint64) {
	if free == nil || total == nil || *total == 0 {
		f.value.SetText("Unknown")
		return
	}
	f.value.SetText(words.Bytes(*total-*free) + " of " + words.Bytes(*total))
	f.meter.Set(1 - float32(*free)/float32(*total))
}

// lowSpace warns while the workspaces' disk has under 2 GB left.
func lowSpace(node wire.Node) string {
	if node.DiskFree == nil || *node.DiskFree >= 2<<30 {
		return ""
	}
	return "Only " + words.Bytes(*node.DiskFree) + " is free for your workspaces. " +
		"Builds and agents fail on a full disk, so free some space soon."
}

func sshCommand(node wire.Node) string {
	host := node.Name
	if len(node.Addresses) > 0 {
		host = node.Addresses[0]
	}
	return "ssh " + cmp.Or(node.Login, "OPERATOR") + "@" + host
}
