package dashboards

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// RunServices are what a run's dashboard asks of the window. Answers come on the UI goroutine.
type RunServices struct {
	Evidence func(digest string, got func(string, error))
	Graph    func(rescan bool, got func(wire.SourceGraph, error))
	Diagnose func(got func(wire.RunDiagnosis, error))
	Shown    func(digest string)
	Decide   func(digest string, ruling wire.Ruling)
	Policy   func()
	Watch    func(wire.Attempt)
	Dialog   func(kit.Dialog) *kit.Layer
}

// Run is one run's dashboard. Its controls are made once, so a refresh moves no focus.
type Run struct {
	View *fyne.Container

	services RunServices
	run      wire.Run
	state    *kit.Badge
	facts    *kit.Label
	reason   *kit.Alert
	sandbox  *kit.Label
	stations []station
	tabs     *kit.Choice[int]
	tab      int
	pages    []tab
	review   *review
}

// tab is one view of a run. It is told of the run only while it is in front.
type tab interface {
	view() fyne.CanvasObject
	show(run wire.Run, entered bool)
}

type station struct {
	button *kit.Button
	glyph  *canvas.Image
	state  *kit.Label
}

// The positions in Run.pages of the tabs that the dashboard itself brings to the front.
const (
	reviewTab   = 0
	activityTab = 3
)

// NewRun makes the dashboard of a run, with the window's own controls for it.
func NewRun(run wire.Run, services RunServices, controls fyne.CanvasObject) *Run {
	d := &Run{
		services: services,
		run:      run,
		state:    kit.NewBadge(),
		facts:    kit.NewListing("", kit.Caption),
		reason:   kit.NewAlert().Quoting(),
		review:   newReview(services),
	}
	d.pages = []tab{d.review, newPlan(services), newChanges(services), newActivity(services)}
	var options []kit.Option[int]
	body := kit.Column(0)
	for i, name := range []string{"Review", "Plan", "Changes", "Activity"} {
		options = append(options, kit.Option[int]{Name: name, Value: i})
		body.Add(d.pages[i].view())
	}
	d.tabs = kit.NewChoice(d.choose, options...)
	track := kit.Grid(4, 74)
	for _, phase := range run.Track {
		s := station{
			glyph: kit.NewGlyph(kit.IconSkip, 20, kit.Colors.Faint),
			state: kit.NewParagraph("", kit.Caption).Centred(),
		}
		title := kit.NewParagraph(phase.Title, kit.Tag.In(kit.Colors.Control)).Centred()
		face := kit.Pad(2, 8, kit.Column(2, kit.Centre(s.glyph), title, s.state))
		s.button = kit.NewTile(phase.Title+" phase", kit.Standard, face, func() {
			d.review.phase = phase.Phase
			d.choose(reviewTab)
		})
		d.stations = append(d.stations, s)
		track.Add(s.button)
	}
	d.sandbox = kit.NewParagraph(words.Unconfined, kit.Caption.In(kit.Warning.Text()))
	goal := kit.NewListing(brief(run.Goal, 600), kit.CardTitle)
	heading := kit.Column(2, kit.Tagged(8, goal, d.state.View), d.facts, d.sandbox)
	summary := kit.Card(kit.Column(16, heading, track, d.reason.View, controls))
	d.View = kit.Column(16, summary, kit.Tray(d.tabs.View), body)

	if len(run.Checkpoints) > 0 || len(run.Attempts) == 0 {
		d.choose(reviewTab)
	} else {
		d.choose(activityTab)
	}
	return d
}

func (d *Run) choose(chosen int) {
	d.tab = chosen
	d.tabs.Set(chosen)
	for i, page := range d.pages {
		kit.SetVisible(page.view(), i == chosen)
	}
	d.pages[chosen].show(d.run, true)
	d.markPhase()
}

// Review brings the checkpoint that awaits a decision to the front.
func (d *Run) Review() {
	d.review.phase = ""
	d.choose(0)
}

// Tabs returns the row of tabs, below which a checkpoint is.
func (d *Run) Tabs() fyne.CanvasObject { return d.tabs.View }

func (d *Run) markPhase() {
	for i, s := range d.stations {
		s.button.SetSelected(d.tab == 0 && d.run.Track[i].Phase == d.review.showing)
	}
}

// Show draws the run as it now stands. Paths under home are shortened.
func (d *Run) Show(run wire.Run, home string) {
	d.run = run
	look := looks[string(run.State)]
	d.state.Set(words.Title(run.State), look.tone)
	const separator = "  ·  "
	workspace := words.Path(run.Workspace, home)
	age := words.Ago(run.CreatedAt, time.Now())
	d.facts.SetText(words.Title(run.Route) + separator + workspace + separator + run.ID + separator + age)
	kit.SetVisible(d.sandbox, run.Charter.Unconfined)
	d.reason.Set(status(run.RunSummary), look.tone) // Never empty, or what is below would jump.
	for i, s := range d.stations {
		look := looks[run.Track[i].State]
		kit.SetGlyph(s.glyph, look.icon, look.tone.Text())
		s.state.SetText(words.Title(run.Track[i].State))
		s.state.SetColor(look.tone.Text())
	}
	d.pages[d.tab].show(run, false)
	d.markPhase()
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

// fileButton opens a piece of evidence in a dialog.
func (s RunServices) fileButton(label string, evidence wire.Evidence) *kit.Button {
	glyph := kit.NewGlyph(kit.IconDocument, 20, kit.Colors.Control)
	caption := kit.NewListing(label, kit.Control)
	face := kit.Pad(12, 8, kit.Row(8, glyph, kit.Grow(caption)))
	return kit.NewTile(label, kit.Standard, face, func() {
		s.Evidence(evidence.Digest, func(text string, err error) {
			name := kit.NewListing(evidence.Name, kit.Caption)
			content := listing(cmp.Or(kit.Sentence(err), text, "It is empty."))
			s.Dialog(kit.Dialog{Title: "Evidence", Wide: true, Body: []fyne.CanvasObject{name, content}})
		})
	})
}

var resultTones = map[wire.Result]kit.Tone{wire.Met: kit.Success, wire.NotMet: kit.Danger, wire.NotKnown: kit.Warning}
