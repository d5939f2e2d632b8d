package gui

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// runForm gathers what a run needs, by touch alone if need be.
type runForm struct {
	w           *window
	wanted      wire.NewRun
	commands    *runCommands
	folder      *kit.Button
	scope, init *kit.Button
	advice      *kit.Alert
}

func (w *window) askNewRun() {
	// The form keeps one request id, so that trying again after a lost reply starts no second run.
	f := &runForm{w: w, wanted: wire.NewRun{RequestID: rand.Text()}, commands: newRunCommands(), advice: kit.NewAlert()}
	goal := kit.NewArea("What should be done?")
	agents := newAgentChoice(w, wire.Charter{})
	f.folder = kit.NewPicker("Choose a folder", kit.IconFolder, func() {
		w.pickFolder("Choose a folder", f.wanted.Dir, "", f.choose)
	})
	f.scope = kit.NewPicker("Everything in it", kit.IconSetup, func() {
		w.pickScope(f.wanted.Dir, f.wanted.Scope, f.setScope)
	})
	f.init = kit.NewButton("Make the first commit", kit.IconCheck, kit.Standard, f.askFirstCommit)
	f.init.Hide()
	f.scope.SetDisabled(true)
	body := []fyne.CanvasObject{
		kit.Labelled("Goal", goal),
		kit.Labelled("Project", kit.Column(8, f.folder, f.advice.View, f.init)),
		kit.Labelled("Route", f.routes()),
		kit.Labelled("What may change", f.scope),
		kit.Labelled("Check; with none, you are asked before it lands", f.commands.check),
		f.commands.prepareView(),
		agents.view,
		f.commands.sandboxView(),
	}
	if recent := w.state.runs.Runs; len(recent) > 0 {
		f.choose(recent[0].Workspace)
	}
	w.showForm("New run", "Start", goal, body, func(done func(error)) {
		if f.wanted.Dir == "" {
			done(wire.Errorf(wire.Invalid, "Choose the project's folder."))
			return
		}
		f.wanted.Goal = goal.Text
		f.wanted.Agents = agents.chain()
		f.commands.fill(&f.wanted)
		w.startRun(f.wanted, done)
	}).submitOnEnter(goal, f.commands.check, f.commands.prepare)
}

func (w *window) startRun(wanted wire.NewRun, done func(error)) {
	start := func(ctx context.Context) (wire.Run, error) { return w.client.StartRun(ctx, wanted) }
	request(start, func(run wire.Run, err error) {
		done(err)
		if err == nil {
			w.openRun(run.ID)
		}
	})
}

func (f *runForm) routes() fyne.CanvasObject {
	detail := kit.NewParagraph("", kit.Caption)
	var choices []*kit.Choice[wire.Option]
	choose := func(route wire.Option) {
		f.wanted.Route = route.Value
		detail.SetText(route.Detail)
		for _, choice := range choices {
			choice.Set(route)
		}
	}
	view := kit.Column(8)
	for _, row := range [][]wire.Option{wire.Routes[:2], wire.Routes[2:]} {
		var options []kit.Option[wire.Option]
		for _, route := range row {
			options = append(options, kit.Option[wire.Option]{Name: route.Title, Value: route})
		}
		choices = append(choices, kit.NewChoice(choose, options...))
		view.Add(choices[len(choices)-1].View)
	}
	view.Add(detail)
	choose(wire.Routes[0])
	return view
}

func (f *runForm) choose(dir string) {
	f.wanted.Dir = dir
	f.folder.SetFace(f.w.shortPath(dir), kit.IconFolder, kit.Standard)
	f.scope.SetDisabled(false)
	f.setScope(nil)
	fetch := func(ctx context.Context) (wire.Project, error) { return f.w.client.Project(ctx, dir) }
	request(fetch, func(p wire.Project, err error) {
		if dir == f.wanted.Dir {
			f.describe(p, err)
		}
	})
}

func (f *runForm) describe(p wire.Project, err error) {
	kit.SetVisible(f.init, err == nil && !p.Committed)
	f.advice.SetError(err)
	if err == nil && !p.Committed {
		f.advice.Set("A run starts from a commit, and this folder has none.", kit.Warning)
	}
	f.commands.suggest(p)
}

func (f *runForm) askFirstCommit() {
	dir := f.wanted.Dir
	commit := func(ctx context.Context) (wire.Project, error) { return f.w.client.FirstCommit(ctx, dir) }
	confirm := kit.Action{Name: "Commit", Icon: kit.IconCheck, Kind: kit.Primary, Do: func() {
		request(commit, f.describe)
	}}
	warning := "Every file in " + f.w.shortPath(dir) +
		" that Git does not ignore is committed, keys and passwords too. Nothing is pushed."
	f.w.stage.Ask("Make the first commit?", confirm, kit.NewListing(warning, kit.Body))
}

func (f *runForm) setScope(scope []string) {
	f.wanted.Scope = scope
	name := "Everything in it"
	if len(scope) > 2 {
		name = fmt.Sprintf("%s and %d more", scope[0], len(scope)-1)
	} else if len(scope) > 0 {
		name = strings.Join(scope, ", ")
	}
	f.scope.SetFace(name, kit.IconSetup, kit.Standard)
}
