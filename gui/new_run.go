package gui

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/wire"
)

// runForm gathers what a run needs, by touch alone if need be.
type runForm struct {
	w           *window
	wanted      wire.NewRun
	check       *kit.Field
	suggested   string
	folder      *kit.Button
	scope, init *kit.Button
	advice      *kit.Alert
}

func (w *window) askNewRun() {
	// One id for the whole form: a second try after a lost answer makes no second run.
	f := &runForm{w: w, wanted: wire.NewRun{RequestID: rand.Text()}, check: kit.NewField("Check command"), advice: kit.NewAlert()}
	goal, agents := kit.NewArea("What should be done?"), newAgentChoice(w, nil)
	f.folder = kit.NewPicker("Choose a folder", kit.IconFolder, func() { w.pickFolder("Choose a folder", f.wanted.Dir, "", f.choose) })
	f.scope = kit.NewPicker("Everything in it", kit.IconSetup, func() { w.pickScope(f.wanted.Dir, f.wanted.Scope, f.setScope) })
	f.init = kit.NewButton("Make the first commit", kit.IconCheck, kit.Standard, f.askFirstCommit)
	f.init.Hide()
	f.scope.SetDisabled(true)
	body := []fyne.CanvasObject{
		kit.Labelled("Goal", goal), kit.Labelled("Project", kit.Column(8, f.folder, f.advice.View, f.init)), kit.Labelled("Route", f.routes()),
		kit.Labelled("What may change", f.scope), kit.Labelled("Check; with none, you are asked before it lands", f.check), agents.view,
	}
	if recent := w.state.runs.Runs; len(recent) > 0 {
		f.choose(recent[0].Workspace)
	}
	w.showForm("New run", "Start", goal, body, func(done func(error)) {
		if f.wanted.Goal, f.wanted.Check, f.wanted.Agents = goal.Text, f.check.Text, agents.chain; f.wanted.Dir == "" {
			done(wire.Errorf(wire.Invalid, "Choose the project's folder."))
		} else {
			w.startRun(f.wanted, done)
		}
	}).submitOnEnter(goal, f.check)
}

func (w *window) startRun(wanted wire.NewRun, done func(error)) {
	request(func(ctx context.Context) (wire.Run, error) { return w.client.StartRun(ctx, wanted) }, func(run wire.Run, err error) {
		if done(err); err == nil {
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
	request(func(ctx context.Context) (wire.Project, error) { return f.w.client.Project(ctx, dir) }, func(p wire.Project, err error) {
		if dir == f.wanted.Dir {
			f.describe(p, err)
		}
	})
}

func (f *runForm) describe(p wire.Project, err error) {
	kit.SetVisible(f.init, err == nil && !p.Committed)
	if f.advice.SetError(err); err == nil && !p.Committed {
		f.advice.Set("A run starts from a commit, and this folder has none.", kit.Warning)
	}
	if f.check.Text == f.suggested { // What the owner typed stays.
		f.suggested = p.Check
		f.check.SetText(p.Check)
	}
}

func (f *runForm) askFirstCommit() {
	dir := f.wanted.Dir
	f.w.stage.Ask("Make the first commit?", kit.Action{Name: "Commit", Icon: kit.IconCheck, Kind: kit.Primary, Do: func() {
		request(func(ctx context.Context) (wire.Project, error) { return f.w.client.FirstCommit(ctx, dir) }, f.describe)
	}}, kit.NewListing("Every file in "+f.w.shortPath(dir)+" that Git does not ignore is committed, keys and passwords too. Nothing is pushed.", kit.Body))
}

func (f *runForm) setScope(scope []string) {
	name := "Everything in it"
	if f.wanted.Scope = scope; len(scope) > 2 {
		name = fmt.Sprintf("%s and %d more", scope[0], len(scope)-1)
	} else if len(scope) > 0 {
		name = strings.Join(scope, ", ")
	}
	f.scope.SetFace(name, kit.IconSetup, kit.Standard)
}

// agentChoice orders a fallback chain by tapping. An empty chain is the helper's usual one.
type agentChoice struct {
	view  *fyne.Container
	chain []string
}

func newAgentChoice(w *window, chain []string) *agentChoice {
	list, order := kit.Column(8), kit.NewListing("", kit.Caption)
	c := &agentChoice{view: kit.Labelled("Agents", kit.Column(8, list, order)), chain: slices.Clone(chain)}
	describe := func() {
		if order.SetText("In turn: " + strings.Join(c.chain, ", ") + ". The next takes over at a limit or a failure."); len(c.chain) == 0 {
			order.SetText("With none chosen, your usual agent works. Tap several, in order, for the next to take over at a limit.")
		}
	}
	describe()
	request(func(ctx context.Context) (wire.Usage, error) {
		return w.client.Usage(ctx, wire.UsageRequest{Range: "day"})
	}, func(usage wire.Usage, _ error) {
		for _, account := range usage.Accounts {
			if !account.Installed {
				continue
			}
			button := kit.NewPicker(account.Title, kit.IconSpark, nil)
			button.SetSelected(slices.Contains(c.chain, account.ID))
			button.OnTap = func() {
				if c.chain = slices.DeleteFunc(c.chain, func(id string) bool { return id == account.ID }); !button.IsSelected() {
					c.chain = append(c.chain, account.ID)
				}
				button.SetSelected(!button.IsSelected())
				describe()
			}
			list.Add(button)
		}
		w.stage.Arrange()
	})
	return c
}
