package dashboards

import (
	"cmp"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// The names of the verdicts that an overview says in another way.
const (
	checkVerdict    = "The check command passes"
	gapsVerdict     = "No gap is known"
	findingsVerdict = "No finding is high or critical"
)

// RunOverview is what the owner decides on: what the agent says, what the tests found, and the files.
type RunOverview struct {
	View *fyne.Container

	services           RunServices
	state              *kit.Badge
	age, status        *kit.Label
	sandbox            *kit.Label
	summary, tests     *part
	concerns, requests *part
	papers             *papers
}

// NewRunOverview makes an empty overview around the window's list of the files. read runs whenever a
// document has come on screen.
func NewRunOverview(services RunServices, files fyne.CanvasObject, read func()) *RunOverview {
	o := &RunOverview{
		services: services,
		state:    kit.NewBadge(),
		age:      kit.NewParagraph("", kit.Caption),
		status:   kit.NewListing("", kit.Body),
		sandbox:  kit.NewParagraph(words.Unconfined, kit.Caption.In(kit.Warning.Text())),
		summary:  newPart(4),
		tests:    newPart(12),
		concerns: newPart(0),
		requests: newPart(0),
		papers:   newPapers(services),
	}
	o.papers.read = read
	standing := kit.Column(8, kit.Tagged(8, o.state.View, o.age), o.status, o.sandbox)
	outcome := kit.Card(kit.Column(16, standing, o.summary.view, o.tests.view))
	o.View = kit.Column(16, kit.Grid(16, 340, outcome, files), o.concerns.view, o.papers.view, o.requests.view)
	return o
}

// Show draws the run as it now stands.
func (o *RunOverview) Show(run wire.Run) {
	state := words.RunBadge(run.RunSummary)
	o.state.Set(state.Text, badgeTones[state.Tone])
	o.age.SetText("Started " + words.Ago(run.CreatedAt, time.Now()))
	o.status.SetText(words.RunStatus(run.RunSummary))
	kit.SetVisible(o.sandbox, run.Charter.Unconfined)

	summary := words.AgentSummary(run)
	o.summary.show(summary, func() []fyne.CanvasObject {
		if summary == "" {
			return nil
		}
		return []fyne.CanvasObject{kit.NewParagraph("The agent says", kit.Tag), document(summary)}
	})
	o.showTests(run)

	latest, _ := newest(run, func(c wire.Checkpoint) bool { return !c.Stale && refusal(c) == nil })
	o.concerns.show([]any{latest.Digest, latest.Checks}, func() []fyne.CanvasObject {
		return section("Worth a look", concernRows(latest)...)
	})
	o.papers.show(latest)

	refused, _ := newest(run, func(c wire.Checkpoint) bool { return refusal(c) != nil })
	o.requests.show([]any{run.Goal, refused.Digest}, func() []fyne.CanvasObject {
		return section("What you asked for", requestRows(run.Goal, refused)...)
	})
}

// Read reports whether every document of a checkpoint is on screen.
func (o *RunOverview) Read(c wire.Checkpoint) bool {
	return o.papers.digest == c.Digest && o.papers.unread == 0
}

func (o *RunOverview) showTests(run wire.Run) {
	result, attempt := words.RunCheck(run)
	changesSource := run.Track[len(run.Track)-1].Phase == "land"
	o.tests.show([]any{result, attempt, run.Charter.Check}, func() []fyne.CanvasObject {
		if !changesSource {
			return nil
		}
		icon := kit.IconMore
		switch result.Tone {
		case words.Success:
			icon = kit.IconCheck
		case words.Warning, words.Danger:
			icon = kit.IconAlert
		}
		command := kit.NewListing(brief(run.Charter.Check, 200), kit.Code)
		if run.Charter.Check == "" {
			command = kit.NewParagraph("This run has no command that tests it.", kit.Caption)
		}
		titles := kit.Column(0, kit.NewParagraph(result.Text, kit.Strong), command)
		row := kit.Row(12, kit.NewPlate(icon, badgeTones[result.Tone], 36).View, kit.Grow(titles))
		if log := attempt.Log; log != nil && log.Bytes > 0 {
			output := kit.NewButton("Output", kit.NoIcon, kit.Standard, func() { o.services.showEvidence(*log) })
			row = kit.Beside(8, 170, row, output)
		}
		return []fyne.CanvasObject{kit.Divider(), row}
	})
}

// concernRows lists the checks that did not pass, and what a reviewing agent found.
func concernRows(c wire.Checkpoint) (rows []fyne.CanvasObject) {
	for _, v := range c.Checks {
		switch {
		case v.Result == wire.Met, v.Name == checkVerdict, v.Name == findingsVerdict:
		case v.Name == gapsVerdict:
			rows = append(rows, entry("The agent left this undone", words.Badge{}, v.Detail))
		default:
			rows = append(rows, verdictRow(v))
		}
	}
	return append(rows, findingRows(c.Submission.Findings)...)
}

// refusal returns the decision by which the owner sent a checkpoint back, or nil.
func refusal(c wire.Checkpoint) *wire.Decision {
	if c.Decision != nil && (c.Decision.Ruling == wire.ChangesRequested || c.Decision.Ruling == wire.Rejected) {
		return c.Decision
	}
	return nil
}

// requestRows gives the goal, and the owner's last reason for sending work back, so that they can check the fix.
func requestRows(goal string, refused wire.Checkpoint) []fyne.CanvasObject {
	rows := []fyne.CanvasObject{document(goal)}
	if decision := refusal(refused); decision != nil {
		said := "You last sent it back with: " + cmp.Or(decision.Reason, "no reason")
		rows = append(rows, kit.Inset(kit.NewListing(said, kit.Body)))
	}
	return rows
}
