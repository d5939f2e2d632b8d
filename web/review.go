package web

import (
	"cmp"
	"slices"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/markup"
)

// review is a run's page, ready to draw.
type review struct {
	listedRun
	Checkpoint *wire.Checkpoint `json:"checkpoint"` // The one that awaits the owner, if any.
	Papers     []paper          `json:"papers"`
	Lands      bool             `json:"lands"`   // Approving is the last decision before trunk moves.
	Warning    string           `json:"warning"` // Set if the run is unconfined.

	Request  []wire.Block `json:"request"` // The goal.
	Summary  []wire.Block `json:"summary"` // What the agent says that it did.
	Tests    *testResult  `json:"tests"`   // Nil for a route that changes no source.
	Latest   *sealedWork  `json:"latest"`  // The newest checkpoint that stands.
	SentBack string       `json:"sent_back"`
	Phases   []phase      `json:"phases"`
	Attempts []entry      `json:"attempts"`
	Facts    []wire.Fact  `json:"facts"`

	Menu      []words.RunChoice `json:"menu"`
	Resume    string            `json:"resume"`     // The name of the button that carries on, if the run is held.
	Draft     bool              `json:"draft"`      // It is held only because it has not been started.
	PastBuild bool              `json:"past_build"` // A refusal can go back to Build.
	Live      string            `json:"live"`       // The session of the attempt that is running, if one is.
	Testing   bool              `json:"testing"`    // That attempt is a command's, and not an agent's.
	MendIn    string            `json:"mend_in"`    // Where a terminal for it opens.

	Charter    wire.Charter          `json:"charter"`
	Policy     wire.Policy           `json:"policy"`
	Pruned     bool                  `json:"pruned"`
	Strays     []string              `json:"strays"`
	Checkout   *wire.CheckoutTrouble `json:"checkout"`
	RevertedBy string                `json:"reverted_by"`
	Timeline   []wire.Moment         `json:"timeline"`
}

type testResult struct {
	Badge words.Badge    `json:"badge"`
	Log   *wire.Evidence `json:"log"`
}

type phase struct {
	Phase  string      `json:"phase"`
	Title  string      `json:"title"`
	Badge  words.Badge `json:"badge"`
	Sealed *sealedWork `json:"sealed"` // Its newest checkpoint, if it has one.
}

// sealedWork is a checkpoint in words.
type sealedWork struct {
	Digest   string          `json:"digest"`
	Decision string          `json:"decision"`
	Summary  []wire.Block    `json:"summary"`
	Checks   []entry         `json:"checks"`
	Findings []entry         `json:"findings"`
	Plan     []entry         `json:"plan"` // Criteria, their tests, and tasks.
	Evidence []wire.Evidence `json:"evidence"`
}

// entry is one row of a list.
type entry struct {
	Title  string         `json:"title"`
	Detail string         `json:"detail"`
	Badge  words.Badge    `json:"badge"`
	Log    *wire.Evidence `json:"log"`
}

func newEntry(title, detail string, badge words.Badge) entry {
	return entry{Title: markup.Visible(title), Detail: markup.Visible(detail), Badge: badge}
}

func reviewOf(run wire.Run, home string) review {
	r := review{
		listedRun:  listRun(run.RunSummary, home),
		Papers:     []paper{},
		Request:    markup.Markdown(run.Goal),
		Summary:    markup.Markdown(words.AgentSummary(run)),
		Tests:      testsOf(run),
		Phases:     phasesOf(run),
		Facts:      factsOfRun(run, home),
		Menu:       words.RunMenu(run),
		Resume:     words.RunResume(run),
		Draft:      run.Reason == wire.DraftReason,
		Pruned:     run.Pruned,
		PastBuild:  run.PastBuild(),
		MendIn:     run.MendIn(),
		Charter:    run.Charter,
		Policy:     run.Policy,
		Strays:     run.Strays,
		Checkout:   run.Checkout,
		RevertedBy: run.RevertedBy,
		Timeline:   run.Timeline,
	}
	if run.Charter.Unconfined {
		r.Warning = words.Unconfined
	}
	for _, c := range run.Checkpoints {
		refused := c.Decision != nil &&
			(c.Decision.Ruling == wire.ChangesRequested || c.Decision.Ruling == wire.Rejected)
		if refused {
			r.SentBack = cmp.Or(c.Decision.Reason, "no reason")
		} else if !c.Stale {
			r.Latest = describeCheckpoint(c)
		}
		if run.Awaits(c) {
			r.Checkpoint = &c
			r.Lands = run.LandsAfter(run.Phase)
		}
	}
	for _, attempt := range run.Attempts {
		row := newEntry(words.Attempt(attempt), attempt.Detail, words.AttemptBadge(attempt))
		row.Log = attempt.Log
		r.Attempts = append(r.Attempts, row)
		if attempt.Outcome == "" {
			r.Live = attempt.Session
			r.Testing = attempt.Account == ""
		}
	}
	return r
}

func testsOf(run wire.Run) *testResult {
	if !slices.ContainsFunc(run.Track, func(s wire.Station) bool { return s.Phase == "land" }) {
		return nil
	}
	badge, attempt := words.RunCheck(run)
	return &testResult{badge, attempt.Log}
}

func phasesOf(run wire.Run) (phases []phase) {
	for _, station := range run.Track {
		p := phase{Phase: station.Phase, Title: station.Title, Badge: words.Station(run, station)}
		for _, c := range slices.Backward(run.Checkpoints) {
			if c.Phase == station.Phase {
				p.Sealed = describeCheckpoint(c)
				break
			}
		}
		phases = append(phases, p)
	}
	return phases
}

func describeCheckpoint(c wire.Checkpoint) *sealedWork {
	work := &sealedWork{
		Digest:   c.Digest,
		Decision: words.Decision(c),
		Summary:  markup.Markdown(c.Submission.Summary),
		Evidence: c.Evidence,
	}
	for _, verdict := range c.Checks {
		work.Checks = append(work.Checks, newEntry(verdict.Name, verdict.Detail, words.ResultBadge(verdict.Result)))
	}
	for _, finding := range c.Submission.Findings {
		work.Findings = append(work.Findings, newEntry(finding.Text, finding.Location, words.SeverityBadge(finding)))
	}
	for _, criterion := range slices.Concat(c.Submission.Criteria, c.Submission.Tests) {
		work.Plan = append(work.Plan, newEntry(criterion.ID, criterion.Text, words.Badge{}))
	}
	for _, task := range c.Submission.Tasks {
		work.Plan = append(work.Plan, newEntry(task.ID+": "+task.Title, words.Dotted(task.Paths...), words.Badge{}))
	}
	return work
}

func factsOfRun(run wire.Run, home string) []wire.Fact {
	facts := []wire.Fact{
		{Label: "Repository", Value: words.Path(run.Workspace, home)},
		{Label: "Branch", Value: run.Charter.Trunk},
		{Label: "Route", Value: words.Title(run.Route)},
		{Label: "May change", Value: words.Dotted(run.Charter.Scope...)},
		{Label: "Agents", Value: words.Dotted(run.Charter.Chain()...)},
		{Label: "Automatic approval", Value: words.Policy(run.Policy)},
		{Label: "Started", Value: words.Ago(run.CreatedAt, time.Now())},
		{Label: "Id", Value: run.ID},
	}
	if len(run.Spending) > 0 {
		facts = append(facts, wire.Fact{Label: "Tokens", Value: words.Spending(run.Spending[len(run.Spending)-1])})
	}
	return slices.DeleteFunc(facts, func(fact wire.Fact) bool { return fact.Value == "" })
}
