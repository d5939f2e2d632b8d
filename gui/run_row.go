package gui

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// newRunRows makes a list of runs that are shaped like the sessions beside them.
func newRunRows(w *window) *cardList[wire.RunSummary] {
	id := func(r wire.RunSummary) string { return r.ID }
	return newCardList(kit.Column(4), id, w.newRunRow)
}

func (w *window) newRunRow(first wire.RunSummary) card[wire.RunSummary] {
	open := func() { w.openRun(first.ID) }
	title := words.RunTitle(first)
	state := kit.NewBadge()
	status := kit.NewExcerpt("", kit.Body)
	workspace := kit.NewExcerpt("", kit.Caption)
	button := kit.NewButton("", kit.NoIcon, kit.Standard, open)
	about := kit.Column(0, kit.Tagged(8, kit.NewExcerpt(title, kit.Strong), state.View), status, workspace)
	row := kit.NewTile("Run "+quoted(title), kit.Tile, kit.Pad(12, 8, kit.Beside(8, 170, about, button)), open)

	show := func(r wire.RunSummary) {
		badge := words.RunBadge(r)
		state.Set(badge.Text, tones[badge.Tone])
		status.SetText(words.LogLine(words.RunStatus(r)))
		workspace.SetText(words.Dotted(w.shortPath(r.Workspace), "Run"))
		switch {
		case r.NeedsYou && r.State == wire.RunReview:
			button.SetFace("Review", kit.NoIcon, kit.Primary)
		case r.NeedsYou:
			button.SetFace("See why", kit.NoIcon, kit.Primary)
		default:
			button.SetFace("Follow", kit.NoIcon, kit.Standard)
		}
	}
	return card[wire.RunSummary]{view: row, show: show}
}
