package gui

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// inSteadyOrder puts the pinned sessions first, then the live ones, each with the newest first. Using a
// session does not move it, so the owner finds it where it was.
func inSteadyOrder(sessions []wire.Session) []wire.Session {
	rank := func(s wire.Session) int {
		switch {
		case s.Pinned:
			return 0
		case s.State.Live():
			return 1
		case s.State == wire.Interrupted:
			return 2
		}
		return 3
	}
	return slices.SortedStableFunc(slices.Values(sessions), func(a, b wire.Session) int {
		if rank(a) != rank(b) {
			return rank(a) - rank(b)
		}
		return b.CreatedAt.Compare(a.CreatedAt)
	})
}

func newSessionList(w *window) *cardList[wire.Session] {
	id := func(s wire.Session) string { return s.ID }
	return newCardList(kit.Column(4), id, func(wire.Session) card[wire.Session] {
		r := newSessionRow(w)
		return card[wire.Session]{view: r.view, show: r.show}
	})
}

// sessionRow shows a session's name, its state and the last thing that it said. A tap anywhere opens it.
type sessionRow struct {
	w       *window
	session wire.Session
	view    *kit.Button

	state, flag            *kit.Badge
	name, lastLine, detail *kit.Label
	pin                    fyne.CanvasObject
	advice                 *kit.Alert
	open, read             *kit.Button
}

func newSessionRow(w *window) *sessionRow {
	r := &sessionRow{
		w:        w,
		state:    kit.NewBadge(),
		flag:     kit.NewBadge(),
		name:     kit.NewExcerpt("", kit.Strong),
		lastLine: kit.NewExcerpt("", kit.Code),
		detail:   kit.NewExcerpt("", kit.Caption),
		pin:      kit.NewGlyph(kit.IconPin, 16, kit.Colors.Secondary),
		advice:   kit.NewAlert().Quoting(),
		open:     kit.NewButton("", kit.NoIcon, kit.Standard, nil),
	}
	r.read = kit.NewButton("Last screen", kit.NoIcon, kit.Standard, func() { w.terminal.resume(r.session.ID) })
	more := kit.NewIconButton("More actions", kit.IconMore, nil)
	more.OnTap = func() { w.stage.ShowMenu(more, w.sessionActions(r.session)) }

	title := kit.Tagged(8, r.name, kit.Tagged(4, kit.Row(4, r.state.View, r.pin), r.flag.View))
	about := kit.Column(0, title, r.lastLine)
	actions := kit.Row(0, kit.Grow(kit.Grid(4, 0, r.read, r.open)), more)
	summary := kit.Column(0, kit.Beside(8, 170, about, actions), r.detail)
	face := kit.Pad(12, 8, kit.Column(8, summary, r.advice.View))
	r.view = kit.NewTile("", kit.Tile, face, r.tapped)
	return r
}

// tapped never starts anything, since a row is easily touched by accident.
func (r *sessionRow) tapped() {
	switch {
	case r.session.State.Live():
		r.open.Tap()
	case r.session.HasLastScreen:
		r.read.Tap()
	}
}

func (r *sessionRow) show(s wire.Session) {
	r.session = s
	r.view.SetFace("Session "+quoted(s.Name), kit.NoIcon, kit.Tile)
	r.name.SetText(s.Name)
	r.state.Set(stateWords(s))
	kit.SetVisible(r.pin, s.Pinned)
	switch {
	case s.WorkspaceMissing:
		r.flag.Set("Missing", kit.Danger)
	case s.Recording != "":
		r.flag.Set("Recording", kit.Danger)
	default:
		r.flag.Set("", kit.Neutral)
	}

	// A live row keeps its height when output comes, so that the rows below it stay where they are.
	silence := "At its prompt"
	if s.Busy {
		silence = cmp.Or(s.Command, "A program") + " is running"
	}
	r.lastLine.SetText(cmp.Or(s.LastLine, silence))
	kit.SetVisible(r.lastLine, s.State.Live() || s.LastLine != "")
	used := "used " + words.Ago(s.LastUsed(), time.Now())
	r.detail.SetText(words.Dotted(r.w.shortPath(s.Workspace), words.SessionActivity(s), used))
	if s.Resumable() {
		r.advice.Set("", kit.Warning)
	} else {
		r.advice.Set(words.Agent(s, time.Now()), kit.Warning)
	}

	open := r.w.openAction(s)
	open.Icon = kit.NoIcon
	open.Kind = kit.Standard
	if s.NeedsOwner() {
		open.Kind = kit.Primary
	}
	r.open.Become(open)
	kit.SetVisible(r.read, s.HasLastScreen)
}

func pinWord(s wire.Session) string {
	if s.Pinned {
		return "Unpin"
	}
	return "Pin"
}
