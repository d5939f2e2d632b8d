package gui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/dashboards"
	"archipelago-terminal/gui/kit"
)

// Runs is the screen of the agents' runs.
const Runs Screen = "runs"

// finishedAtOnce is how many more finished runs each tap unfolds.
const finishedAtOnce = 20

// runsPage is the list of runs.
type runsPage struct {
	scrollingPage
	open, finished *cardList[wire.RunSummary]
	unfold, more   *kit.Button
	unfolded       int // How many finished runs are wanted.
	refresh        refresher
}

func newRunsPage(w *window) page {
	p := &runsPage{open: newRunList(w), finished: newRunList(w)}
	show := func(count int) {
		p.unfolded = count
		p.update()
	}
	p.unfold = kit.NewButton("", kit.IconDown, kit.Standard, func() {
		if p.unfolded == 0 {
			show(finishedAtOnce)
		} else {
			show(0)
		}
	})
	p.more = kit.NewButton("Show more", kit.IconDown, kit.Standard, func() { show(p.unfolded + finishedAtOnce) })
	lists := kit.Column(12, p.open.view, p.unfold, p.finished.view, p.more)
	newRun := kit.NewButton("New run", kit.IconPlus, kit.Primary, w.askNewRun)
	p.scrollingPage = newScrollingPage(w, "Runs", newRun, lists)
	return p
}

func (p *runsPage) update() {
	s := &p.w.state
	empty := len(s.runs.Runs)+s.runs.Finished == 0
	if s.loaded && empty {
		const invitation = "Give a goal and walk away. " +
			"An agent works in a copy of your project, and its change lands once your tests pass or you approve it."
		start := kit.Action{Name: "Start a run", Icon: kit.IconPlay, Kind: kit.Primary, Do: p.w.askNewRun}
		p.placard.Set(kit.IconRuns, kit.Neutral, "No runs yet", invitation, start)
	}
	if !p.showState(empty) {
		return
	}
	p.subtitle.SetText(runTally(s.runs))
	p.open.show(s.runs.Runs)
	kit.SetVisible(p.open.view, len(s.runs.Runs) > 0)

	fold := kit.IconUp
	if p.unfolded == 0 {
		fold = kit.IconDown
	}
	p.unfold.SetFace(words.Count(s.runs.Finished, "finished run"), fold, kit.Standard)
	kit.SetVisible(p.unfold, s.runs.Finished > 0)
	kit.SetVisible(p.more, p.unfolded > 0 && s.runs.Finished > p.unfolded)
	kit.SetVisible(p.finished.view, p.unfolded > 0)
	if p.unfolded > 0 && s.err == nil {
		wanted := p.unfolded
		fetch := func(ctx context.Context) (wire.RunList, error) { return p.w.client.Runs(ctx, wanted) }
		refresh(&p.refresh, p.update, fetch, func(list wire.RunList, err error) {
			p.w.stage.Report(err)
			if err == nil {
				p.finished.show(slices.DeleteFunc(list.Runs, func(r wire.RunSummary) bool { return r.State.Open() }))
			}
		})
	}
}

func newRunList(w *window) *cardList[wire.RunSummary] {
	id := func(r wire.RunSummary) string { return r.ID }
	return newCardList(kit.Column(12), id, func(first wire.RunSummary) card[wire.RunSummary] {
		c := dashboards.NewRunCard(first.Goal, func() { w.openRun(first.ID) })
		show := func(r wire.RunSummary) { c.Show(r, w.state.node.Home) }
		return card[wire.RunSummary]{view: c.View, show: show}
	})
}

func (s *state) waitingRuns() []wire.RunSummary {
	return slices.DeleteFunc(slices.Clone(s.runs.Runs), func(r wire.RunSummary) bool { return !r.NeedsYou })
}

func runTally(list wire.RunList) string {
	waiting := len((&state{runs: list}).waitingRuns())
	var parts []string
	for i, count := range []int{waiting, len(list.Runs) - waiting, list.Finished} {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, []string{needYou(count), " under way", " finished"}[i]))
		}
	}
	if parts == nil {
		return "None yet"
	}
	return strings.Join(parts, ", ")
}
