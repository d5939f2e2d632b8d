package gui

import (
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

func newSessionList(w *window) *cardList[wire.Session] {
	id := func(s wire.Session) string { return s.ID }
	return newCardList(kit.Column(12), id, func(wire.Session) card[wire.Session] {
		c := newSessionCard(w)
		return card[wire.Session]{view: c.view, show: c.show}
	})
}

type sessionCard struct {
	w       *window
	session wire.Session
	view    *fyne.Container

	plate                   *kit.Plate
	state, flag             *kit.Badge
	name, workspace, detail *kit.Label
	advice                  *kit.Alert
	open, read, pin         *kit.Button
}

func newSessionCard(w *window) *sessionCard {
	c := &sessionCard{
		w:         w,
		plate:     kit.NewPlate(kit.IconTerminal, kit.Neutral, 44),
		state:     kit.NewBadge(),
		flag:      kit.NewBadge(),
		name:      kit.NewLabel("", kit.CardTitle),
		workspace: kit.NewPath("", kit.Code),
		detail:    kit.NewParagraph("", kit.Caption),
		advice:    kit.NewAlert(),
		open:      kit.NewButton("", kit.IconPlay, kit.Standard, nil),
	}
	c.pin = kit.NewIconButton("Pin", kit.IconPin, func() { w.togglePin(c.session) })
	c.read = kit.NewButton("Last screen", kit.IconTerminal, kit.Standard, func() { w.terminal.resume(c.session.ID) })
	more := kit.NewIconButton("More actions", kit.IconMore, nil)
	more.OnTap = func() { w.stage.ShowMenu(more, w.sessionActions(c.session)) }
	about := kit.Row(12, c.plate.View, kit.Grow(kit.Column(2,
		kit.Tagged(8, c.name, c.state.View), kit.Tagged(8, c.workspace, c.flag.View), c.detail)))
	actions := kit.Beside(4, 100, kit.Grid(4, 0, c.open, c.read), kit.Row(4, c.pin, more))
	c.view = kit.Card(kit.Column(12, kit.Beside(12, 340, about, actions), c.advice.View))
	return c
}

func (c *sessionCard) show(s wire.Session) {
	c.session = s
	state, tone := stateWords(s)
	c.plate.Set(kit.IconTerminal, tone)
	c.state.Set(state, tone)
	c.name.SetText(s.Name)
	c.workspace.SetText(c.w.shortPath(s.Workspace))
	c.detail.SetText(words.SessionActivity(s) + "\n" + times(s, time.Now()))
	switch {
	case s.WorkspaceMissing:
		c.flag.Set("Missing", kit.Danger)
	case s.Recording != "":
		c.flag.Set("Recording", kit.Danger)
	default:
		c.flag.Set("", kit.Neutral)
	}
	if s.Resumable() {
		c.advice.Set("", kit.Warning)
	} else {
		c.advice.Set(words.Agent(s, time.Now()), kit.Warning)
	}
	c.open.Become(c.w.openAction(s))
	kit.SetVisible(c.read, s.HasLastScreen)
	c.pin.SetFace(pinWord(s), kit.IconPin, kit.Quiet)
	c.pin.SetSelected(s.Pinned)
}

func pinWord(s wire.Session) string {
	if s.Pinned {
		return "Unpin"
	}
	return "Pin"
}
