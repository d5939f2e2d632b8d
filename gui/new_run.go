package gui

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// goalDraft is the key of a goal that has not been started.
const goalDraft = "goal"

// runForm asks for a goal and a folder. It says what will then happen, and folds away the ways to change that.
type runForm struct {
	w           *window
	wanted      wire.NewRun
	route       wire.Option
	commands    *runCommands
	start       *kit.Button
	folder      *kit.Button
	scope, init *kit.Button
	advice      *kit.Alert
	outlook     *kit.Label
}

func (w *window) askNewRun() {
	f := &runForm{
		w: w,
		// The form keeps one request id, so that trying again after a lost reply starts no second run.
		wanted:   wire.NewRun{RequestID: rand.Text()},
		commands: newRunCommands(),
		advice:   kit.NewAlert(),
		outlook:  kit.NewListing("", kit.Body),
	}
	goal := kit.NewArea("What should be done?")
	goal.SetMinRowsVisible(4)
	w.drafts.keep(goalDraft, goal)
	agents := newAgentChoice(w, wire.Charter{})
	f.commands.check.OnChanged = func(string) { f.explain() }
	f.folder = kit.NewPicker("Choose a folder", kit.IconFolder, func() {
		w.pickFolder("Choose a folder", f.wanted.Dir, "", f.choose)
	})
	f.init = kit.NewButton("Make the first commit", kit.IconCheck, kit.Standard, f.askFirstCommit)
	f.init.Hide()
	body := []fyne.CanvasObject{goal, kit.Column(8, f.folder, f.advice.View, f.init), f.outlook, f.options(agents)}

	form := w.showForm("New run", "Start", goal, body, func(done func(error)) {
		if f.wanted.Dir == "" {
			done(wire.Errorf(wire.Invalid, "Choose the project's folder."))
			return
		}
		f.wanted.Goal = goal.Text
		f.wanted.Route = f.route.Value
		f.wanted.Agents = agents.chain()
		f.commands.fill(&f.wanted)
		w.startRun(f.wanted, w.drafts.dropOnSuccess(goalDraft, done))
	})
	form.submitOnEnter(goal, f.commands.check, f.commands.prepare)
	f.start = form.submit
	// The default workspace holds projects, and is not one.
	project := w.state.lastProject()
	if recent := w.state.runs.Runs; len(recent) > 0 {
		f.choose(recent[0].Workspace)
	} else if project != "" && project != w.state.node.Workspace && project != w.state.node.Home {
		f.choose(project)
	}
}

// options makes a button, which gives way to all that most runs leave as it is.
func (f *runForm) options(agents *agentChoice) fyne.CanvasObject {
	f.scope = kit.NewPicker("Everything in it", kit.IconSetup, func() {
		f.w.pickScope(f.wanted.Dir, f.wanted.Scope, f.setScope)
	})
	f.scope.SetDisabled(true)
	options := kit.Column(16,
		kit.Labelled("How the agent works", f.routes()),
		kit.Labelled("What may change in the folder", f.scope),
		f.commands.checkView(),
		f.commands.prepareView(),
		agents.view,
		f.commands.sandboxView(),
	)
	options.Hide()

	more := kit.NewButton("More options", kit.IconDown, kit.Standard, nil)
	more.OnTap = func() {
		byKeyboard := f.w.stage.Focused() == more
		more.Hide()
		kit.SetVisible(options, true)
		f.w.stage.Arrange()
		f.w.stage.Reveal(f.scope)
		if byKeyboard {
			f.w.stage.Focus(f.commands.check)
		}
	}
	return kit.Column(0, more, options)
}

// explain says what a run of these terms will do.
func (f *runForm) explain() {
	f.outlook.SetText(words.RunOutlook(f.route, strings.TrimSpace(f.commands.check.Text)))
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
	var choices []*kit.Choice[wire.Option]
	choose := func(route wire.Option) {
		f.route = route
		f.explain()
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
	choose(wire.Routes[0])
	return view
}

// choose holds Start until the project's check is known, so that no run starts on the last folder's.
func (f *runForm) choose(dir string) {
	f.wanted.Dir = dir
	f.start.SetDisabled(true)
	f.folder.SetFace(f.w.shortPath(dir), kit.IconFolder, kit.Standard)
	f.scope.SetDisabled(false)
	f.setScope(nil)
	fetch := func(ctx context.Context) (wire.Project, error) { return f.w.client.Project(ctx, dir) }
	request(fetch, func(p wire.Project, err error) {
		if dir == f.wanted.Dir {
			f.start.SetDisabled(false)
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
