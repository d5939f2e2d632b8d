package dashboards

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// activity is what a run has done and used.
type activity struct {
	RunServices
	root, attempts, timeline *fyne.Container
	rows                     []*part // One for each attempt, so that a new one disturbs no other.
	tokens                   *part
	gate, disk               *kit.Label
	revision                 int
}

func newActivity(services RunServices) *activity {
	a := &activity{
		RunServices: services, attempts: kit.Column(16), timeline: kit.Column(8), tokens: newPart(0),
		gate: kit.NewParagraph("", kit.Caption), disk: kit.NewListing("Measuring…", kit.Body),
	}
	attempts := kit.Section("Attempts", a.attempts, a.gate)
	disk := kit.Section("Disk", a.disk)
	timeline := kit.Section("Timeline", a.timeline)
	a.root = kit.Column(16, attempts, a.tokens.view, disk, timeline)
	return a
}

func (a *activity) view() fyne.CanvasObject { return a.root }

func (a *activity) show(run wire.Run, entered bool) {
	for i, attempt := range run.Attempts {
		if i == len(a.rows) {
			a.rows = append(a.rows, newPart(8))
			a.attempts.Add(a.rows[i].view)
		}
		a.rows[i].show(attempt, func() []fyne.CanvasObject { return a.attemptRow(attempt) })
	}
	a.gate.SetText(words.Gate(run.Attempts))
	a.tokens.show(run.Spending, func() []fyne.CanvasObject { return section("Tokens", spendingRows(run.Spending)...) })
	for _, moment := range run.Timeline[min(len(a.timeline.Objects), len(run.Timeline)):] {
		clock := kit.NewLabel(moment.At.Local().Format("15:04"), kit.Code)
		text := kit.NewListing(brief(moment.Text, 400), kit.Body)
		a.timeline.Add(kit.Hanging(12, clock, text))
	}
	// Measuring the disk walks the whole worktree, so it is not done at every event.
	if entered || run.Revision != a.revision && !run.State.Open() {
		a.Diagnose(func(d wire.RunDiagnosis, err error) {
			a.disk.SetText(cmp.Or(kit.Sentence(err), diskUse(d, run.Pruned)))
		})
	}
	a.revision = run.Revision
}

// diskUse says how much of the disk a run takes.
func diskUse(d wire.RunDiagnosis, pruned bool) string {
	text := "The worktree and the evidence take "
	if pruned {
		text = "The worktree is pruned. Its evidence takes "
	}
	if !d.Complete {
		text += "at least "
	}
	text += words.Bytes(d.Bytes) + ". " + strings.Join(d.Problems, " ")
	return strings.TrimSpace(text)
}

func (a *activity) attemptRow(attempt wire.Attempt) []fyne.CanvasObject {
	if attempt.EndedAt == nil {
		since := "Since " + attempt.BeganAt.Local().Format("15:04")
		heading := entry(words.Attempt(attempt), words.AttemptBadge(attempt), since)
		watch := kit.NewButton("Watch this attempt", kit.IconTerminal, kit.Standard, func() { a.Watch(attempt) })
		return []fyne.CanvasObject{heading, watch}
	}

	denied := ""
	if len(attempt.Denied) > 0 {
		denied = "The hook denied: " + strings.Join(attempt.Denied, ", ")
	}
	took := "Took " + max(attempt.EndedAt.Sub(attempt.BeganAt).Round(time.Second), time.Second).String() + ". "
	detail := took + brief(attempt.Detail, 400)
	heading := entry(words.Attempt(attempt), words.AttemptBadge(attempt), detail, denied)
	rows := []fyne.CanvasObject{heading}
	if attempt.Log != nil && attempt.Log.Bytes > 0 {
		rows = append(rows, a.fileButton(attempt.Log.Name, *attempt.Log))
	}
	return rows
}

// spendingRows draws each phase against the whole run, which is last. An unknown figure has no bar.
func spendingRows(all []wire.Spending) (rows []fyne.CanvasObject) {
	for _, s := range all {
		phase := kit.NewParagraph(cmp.Or(words.Title(s.Phase), "In all"), kit.Control)
		amount := kit.NewParagraph(words.Spending(s), kit.Caption)
		row := kit.Column(0, kit.Beside(8, 80, phase, amount))
		if s.Tokens != nil && s.Phase != "" {
			whole := max(all[len(all)-1].Tokens.Total, 1)
			row.Add(bar([]float32{float32(s.Tokens.Total) / float32(whole)}, seriesColors, 0))
		}
		rows = append(rows, row)
	}
	if slices.ContainsFunc(all, func(s wire.Spending) bool { return s.Coverage != wire.Measured }) {
		const note = "An attempt is counted once it has ended, and only if its agent keeps a log that we read."
		rows = append(rows, kit.NewParagraph(note, kit.Caption))
	}
	return rows
}
