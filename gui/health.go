package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// allowanceAge is how old Home's reading of the allowance may get. Each one has the helper look at the agents' logs.
const allowanceAge = time.Minute

// healthCard is the foot of Home: the allowance, the last backup, and the machine.
type healthCard struct {
	w                 *window
	view              *fyne.Container
	allowance, backup *kit.Label
	node              *nodeCard
	asked             time.Time
}

func newHealthCard(w *window) *healthCard {
	c := &healthCard{
		w:         w,
		allowance: kit.NewListing("Reading the allowance…", kit.Body),
		backup:    kit.NewParagraph("", kit.Body),
		node:      newNodeCard(),
	}
	link := func(name string, to Screen, text *kit.Label) *kit.Button {
		glyph := kit.NewGlyph(to.spec().icon, 20, kit.Colors.Secondary)
		face := kit.Row(12, glyph, kit.Grow(text), kit.NewGlyph(kit.IconRight, 16, kit.Colors.Secondary))
		return kit.NewTile(name, kit.Quiet, kit.Pad(12, 8, face), func() { w.show(to) })
	}
	links := kit.Grid(4, 300, link("The allowance", Usage, c.allowance), link("The last backup", Backup, c.backup))
	c.view = kit.Tray(kit.Column(0, links, kit.Pad(8, 8, c.node.view)))
	return c
}

// expire has the next update read the allowance again.
func (c *healthCard) expire() { c.asked = time.Time{} }

func (c *healthCard) update(mayAsk bool) {
	c.node.show(c.w.state.node)
	c.backup.SetText(backupAge(c.w.state.backup))
	if !mayAsk || time.Since(c.asked) < allowanceAge {
		return
	}
	c.asked = time.Now()
	fetch := func(ctx context.Context) (wire.Usage, error) {
		return c.w.client.Usage(client.Unasked(ctx), wire.UsageRequest{Range: "day"})
	}
	request(fetch, func(usage wire.Usage, err error) {
		if err != nil {
			c.allowance.SetText("The allowance is unknown. " + kit.Sentence(err))
		} else {
			c.allowance.SetText(usage.Verdict)
		}
	})
}
