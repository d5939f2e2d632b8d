package gui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// askCard shows one request, and never another: each of its buttons answers that request or nothing.
// What is asked scrolls between the title and the main buttons.
type askCard struct {
	w   *window
	ask wire.Ask
	// hold makes this card, and those beside it, ignore taps for a moment.
	hold func()

	view    *fyne.Container
	corner  *fyne.Container // Beside the title, for the buttons of whatever holds the card.
	source  *kit.Label
	body    *kit.Scroller
	rest    *kit.Label // It says so while part of the request is out of view.
	problem *kit.Alert
	buttons []*kit.Button
	text    *kit.Field  // Nil unless the request takes the owner's own words.
	submit  *kit.Button // Nil unless there is text or several choices to send.

	chosen  []string
	held    bool // It has only just come to where it is, so a tap was not meant for it.
	sending bool
}

func newAskCard(w *window, ask wire.Ask, hold func()) *askCard {
	c := &askCard{
		w:       w,
		ask:     ask,
		hold:    hold,
		corner:  kit.Row(0),
		source:  kit.NewExcerpt("", kit.Caption),
		rest:    kit.NewParagraph("", kit.Tag.In(kit.Colors.AccentText).Fixed()).Centred(),
		problem: kit.NewAlert().Quoting(),
	}
	parts := c.subject()
	foot := kit.Column(8, c.rest, c.problem.View)
	main, others := c.choices()
	if len(others) > 0 {
		parts = append(parts, kit.Grid(8, c.optionWidth(), others...))
	}
	if own := c.ownAnswer(); own != nil && len(main) > 0 {
		parts = append(parts, own)
	} else if own != nil {
		foot.Add(own)
	}
	if len(main) > 0 {
		foot.Add(kit.Grid(8, 0, main...))
	}

	c.rest.Hide()
	c.body = kit.NewScroller(kit.Column(8, parts...))
	c.body.Crops = true
	c.body.OnMoved = c.showRest
	titles := kit.Column(0, kit.NewListing(ask.Title, kit.Strong), c.source)
	c.view = kit.Urgent(kit.Pinned(8, kit.Row(4, kit.Grow(titles), c.corner), c.body, foot))
	return c
}

// subject draws the whole of what is asked, where, and why.
func (c *askCard) subject() (parts []fyne.CanvasObject) {
	ask := c.ask
	switch {
	case len(ask.Edits) > 0:
		for _, edit := range ask.Edits {
			parts = append(parts, rich.Well(kit.Column(0, kit.Pad(12, 8, c.editTitle(edit)), editDiff(edit))))
		}
	case len(ask.Lines) > 0:
		parts = append(parts, rich.Well(kit.Pad(12, 8, rich.Code(ask.Lines...))))
	case ask.Detail != "":
		parts = append(parts, rich.Prose(rich.Plain(ask.Detail)...))
	}

	var about []wire.Line
	if ask.Folder != "" && ask.Kind != wire.QuestionAsk {
		about = append(about, wire.Line{{Text: "In " + c.w.shortPath(ask.Folder)}})
	}
	about = append(about, rich.Plain(ask.Reason)...)
	if len(about) > 0 {
		parts = append(parts, rich.Prose(about...).In(kit.Colors.Body))
	}
	return parts
}

// editTitle wraps, since no part of a path that is being approved may be left out.
func (c *askCard) editTitle(edit wire.FileEdit) fyne.CanvasObject {
	return kit.Row(8, kit.Grow(kit.NewListing(c.w.editWords(edit, c.ask.Folder), kit.Control)), editCounts(edit))
}

// show follows the name of the request's session, which may change while it waits.
func (c *askCard) show(ask wire.Ask) { c.source.SetText(words.Dotted(ask.Agent, ask.Name)) }

// showRest keeps its line once the card scrolls, so that the buttons do not move when the end is reached.
func (c *askCard) showRest() {
	if c.body.Size().Height <= 0 {
		return
	}
	kit.SetVisible(c.rest, c.body.Offset() > 0 || !c.body.AtEnd())
	if c.body.AtEnd() {
		c.rest.SetText("That is all of it")
	} else {
		c.rest.SetText("Scroll for more")
	}
}

// heightWithin is the height that the card takes of some room. It always shows a few lines of what is asked.
func (c *askCard) heightWithin(width, room float32) float32 {
	const padding, leastBody = 24, 96
	whole := kit.HeightFor(c.view, width)
	least := whole - kit.HeightFor(c.body, width-padding) + leastBody
	return min(whole, max(room, least))
}

func (c *askCard) answer(answer wire.AskAnswer) {
	c.sending = true
	c.enable()
	id := c.ask.ID
	command(func(ctx context.Context) error { return c.w.client.AnswerAsk(ctx, id, answer) }, func(err error) {
		c.sending = false
		kind := wire.KindOf(err)
		if err != nil && kind != wire.Conflict && kind != wire.NotFound {
			c.problem.SetError(err)
			c.enable()
			return
		}
		if slices.Contains(answer.Choices, wire.Deny) {
			c.w.stage.Report(err) // What the owner meant to prevent may be happening.
		}
		if err == nil && c.w.frontChat() == nil { // Chat shows the answer itself.
			c.w.stage.Confirm("Your answer was sent")
		}
		delete(c.w.drafts, c.draftKey())
		c.w.dropAsk(id)
	})
}

// dropAsk clears a request that has been answered, here or elsewhere, from every screen.
func (w *window) dropAsk(id string) {
	if w.locked() {
		return
	}
	w.state.asks = slices.DeleteFunc(slices.Clone(w.state.asks), func(ask wire.Ask) bool { return ask.ID == id })
	w.showState()
	w.reload()
}

// openSource goes to the run that asks, or to one of the views of the session.
func (c *askCard) openSource(view tab) {
	c.w.stage.CloseLayers()
	if c.ask.Run != "" {
		c.w.openRun(c.ask.Run)
	} else if s, known := c.w.state.session(c.ask.Session); known {
		c.w.terminal.showTab(s, view)
	}
}
