package gui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// choices makes the request's buttons. Deny and Allow stay in view, and the others follow what is asked.
func (c *askCard) choices() (main, others []fyne.CanvasObject) {
	if c.ask.Kind == wire.TerminalAsk {
		open := func() { c.openSource(terminalTab) }
		main = append(main, c.guarded(kit.NewButton("Open the terminal", kit.IconTerminal, kit.Primary, open)))
	}
	for _, choice := range c.ask.Choices {
		answer := func() { c.answer(wire.AskAnswer{Choices: []string{choice.ID}}) }
		switch {
		case choice.Lasting:
			confirm := func() { c.confirm(choice, answer) }
			others = append(others, c.guarded(kit.NewButton(choice.Label+"…", kit.NoIcon, kit.Standard, confirm)))
		case c.ask.Kind == wire.QuestionAsk:
			others = append(others, c.option(choice, answer))
		case choice.ID == wire.Allow:
			main = append(main, c.guarded(kit.NewButton(choice.Label, kit.NoIcon, kit.Primary, answer)))
		case choice.ID == wire.Deny:
			deny := c.guarded(kit.NewButton(choice.Label, kit.NoIcon, kit.Standard, answer))
			main = slices.Insert(main, 0, deny)
		default:
			others = append(others, c.guarded(kit.NewButton(choice.Label, kit.NoIcon, kit.Standard, answer)))
		}
	}
	return main, others
}

// optionWidth is the least width of the choices that follow what is asked. A question's need more words.
func (c *askCard) optionWidth() float32 {
	if c.ask.Kind == wire.QuestionAsk {
		return 220
	}
	return 140
}

// confirm says what a lasting choice allows before it is made, so that a slip of the finger cannot make it.
func (c *askCard) confirm(choice wire.AskChoice, answer func()) {
	var layer *kit.Layer
	cancel := kit.NewButton("Cancel", kit.NoIcon, kit.Standard, func() { layer.Close() })
	agree := kit.NewButton(choice.Label, kit.NoIcon, kit.Standard, func() {
		layer.Close()
		answer()
	})
	agree.SetDisabled(true)
	kit.After(holdTime, func() { agree.SetDisabled(false) })
	layer = c.w.stage.ShowDialog(kit.Dialog{
		Title:   "Allow later requests too?",
		Body:    []fyne.CanvasObject{rich.Prose(rich.Plain(choice.Detail)...)},
		Buttons: []fyne.CanvasObject{cancel, agree},
		Focus:   cancel,
	})
	layer.OnClosed = c.hold
}

func (c *askCard) option(choice wire.AskChoice, answer func()) fyne.CanvasObject {
	about := kit.Column(0, kit.NewListing(choice.Label, kit.Control))
	if choice.Detail != "" {
		about.Add(kit.NewListing(choice.Detail, kit.Caption))
	}
	if !c.ask.Several {
		return c.guarded(kit.NewTile(choice.Label, kit.Standard, kit.Pad(12, 8, kit.Middle(about)), answer))
	}

	// The tick marks a chosen option, so that colour is not the only sign of it.
	tick := kit.NewGlyph(kit.IconCheck, 20, kit.Colors.AccentText)
	tick.Hide()
	face := kit.Pad(12, 8, kit.Row(8, kit.Grow(about), kit.AtLeast(fyne.NewSquareSize(20), tick)))
	tile := kit.NewTile(choice.Label, kit.Standard, face, nil)
	tile.OnTap = func() {
		tile.SetSelected(!tile.IsSelected())
		kit.SetVisible(tick, tile.IsSelected())
		c.chosen = slices.DeleteFunc(c.chosen, func(id string) bool { return id == choice.ID })
		if tile.IsSelected() {
			c.chosen = append(c.chosen, choice.ID)
		}
		c.enable()
	}
	return c.guarded(tile)
}

// ownAnswer makes the field for the owner's words, and the button that sends those or several choices.
func (c *askCard) ownAnswer() fyne.CanvasObject {
	if !c.ask.TakesText && !c.ask.Several {
		return nil
	}
	kind := kit.Standard
	if c.ask.Kind == wire.QuestionAsk {
		kind = kit.Primary
	}
	c.submit = kit.NewButton("Answer", kit.NoIcon, kind, func() { c.answer(c.composed()) })
	if !c.ask.TakesText {
		return c.submit
	}

	const placeholder = "Your own answer"
	if c.ask.Secret {
		c.text = kit.NewSecretField(placeholder)
	} else {
		c.text = kit.NewSentenceField(placeholder)
		c.text.SetText(c.w.drafts[c.draftKey()])
	}
	c.text.OnChanged = func(text string) {
		if !c.ask.Secret {
			c.w.drafts[c.draftKey()] = text
		}
		c.enable()
	}
	c.text.OnSubmitted = func(string) { c.submit.Tap() }
	return kit.Row(8, kit.Grow(c.text), c.submit)
}

func (c *askCard) draftKey() string { return "ask " + c.ask.ID }

func (c *askCard) typed() bool { return c.text != nil && strings.TrimSpace(c.text.Text) != "" }

// composed is the answer so far. An answer is choices or else text, so words take the choices along.
func (c *askCard) composed() wire.AskAnswer {
	var ids, labels []string
	for _, choice := range c.ask.Choices {
		if slices.Contains(c.chosen, choice.ID) {
			ids = append(ids, choice.ID)
			labels = append(labels, choice.Label)
		}
	}
	if !c.typed() {
		return wire.AskAnswer{Choices: ids}
	}
	return wire.AskAnswer{Text: strings.Join(append(labels, c.text.Text), ", ")}
}

func (c *askCard) guarded(button *kit.Button) fyne.CanvasObject {
	c.buttons = append(c.buttons, button)
	return button
}

func (c *askCard) enable() {
	waiting := c.held || c.sending
	for _, button := range c.buttons {
		button.SetDisabled(waiting)
	}
	if c.submit != nil {
		c.submit.SetDisabled(waiting || !c.typed() && len(c.chosen) == 0)
	}
}
