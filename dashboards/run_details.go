package dashboards

import (
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// RunServices are what the views of a run ask of the window. Answers come on the UI goroutine.
type RunServices struct {
	Evidence func(digest string, got func(string, error))
	Graph    func(rescan bool, got func(wire.SourceGraph, error))
	Diagnose func(got func(wire.RunDiagnosis, error))
	Policy   func()
	Watch    func(wire.Attempt)
	Dialog   func(kit.Dialog) *kit.Layer
}

// RunDetails is a run as the engine sees it. Its controls are made once, so a refresh moves no focus.
type RunDetails struct {
	View *fyne.Container

	run    wire.Run
	tabs   *kit.Choice[int]
	pages  []detailPage
	chosen int
}

// detailPage is one part of a run's details. It is told of the run only while it is in front.
type detailPage interface {
	view() fyne.CanvasObject
	show(run wire.Run, entered bool)
}

// NewRunDetails makes the details of a run, open on its phases.
func NewRunDetails(run wire.Run, services RunServices) *RunDetails {
	d := &RunDetails{run: run}
	d.pages = []detailPage{newPhases(run, services), newPlan(services), newActivity(services), newSource(services)}
	var options []kit.Option[int]
	body := kit.Column(0)
	for i, name := range []string{"Phases", "Plan", "Activity", "Source"} {
		options = append(options, kit.Option[int]{Name: name, Value: i})
		body.Add(d.pages[i].view())
	}
	d.tabs = kit.NewChoice(d.choose, options...)
	d.View = kit.Column(16, kit.Tray(d.tabs.View), body)
	d.choose(0)
	return d
}

func (d *RunDetails) choose(chosen int) {
	d.chosen = chosen
	d.tabs.Set(chosen)
	for i, page := range d.pages {
		kit.SetVisible(page.view(), i == chosen)
	}
	d.pages[chosen].show(d.run, true)
}

// Show draws the run as it now stands.
func (d *RunDetails) Show(run wire.Run) {
	d.run = run
	d.pages[d.chosen].show(run, false)
}

// newest returns the last checkpoint that passes the test.
func newest(run wire.Run, wanted func(wire.Checkpoint) bool) (wire.Checkpoint, bool) {
	for _, c := range slices.Backward(run.Checkpoints) {
		if wanted(c) {
			return c, true
		}
	}
	return wire.Checkpoint{}, false
}
