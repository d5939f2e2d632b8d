package guitest

import (
	"time"

	"archipelago-terminal/api/wire"
)

// Evidence holds the text of the sample run's evidence, by digest.
var Evidence = map[string]string{
	"design": "# Design\n\nThe table has **700 rows**, so it needs no cache.\n\n" +
		"| Option | Cost |\n|---|---|\n| Read the file at each request | A millisecond |\n\n" +
		"- Parse it once\n- Serve `/tides/next`\n\n" +
		"```\nexport const nextHighTide = (now: Date) => find(now);\n```\n",
	"log": "12 tests passed\n",
}

// DeliveryRun returns a run of seven phases, whose design awaits the owner's decision.
func DeliveryRun() wire.Run {
	run := wire.Run{RunSummary: wire.RunSummary{
		ID:        "r1",
		Goal:      "Show the next high tide",
		Route:     "delivery",
		Workspace: Home + "/Work/tides",
		State:     wire.RunReview,
		Phase:     "design",
		Reason:    "Design awaits your decision.",
		NeedsYou:  true,
		CreatedAt: ago(time.Hour),
		UpdatedAt: ago(time.Minute),
		Track: []wire.Station{
			{Phase: "product", Title: "Product", State: "accepted"},
			{Phase: "design", Title: "Design", State: "review"},
			{Phase: "plan", Title: "Plan", State: "pending"},
			{Phase: "build", Title: "Build", State: "pending"},
			{Phase: "evaluate", Title: "Evaluate", State: "pending"},
			{Phase: "engineering", Title: "Engineering", State: "pending"},
			{Phase: "retro", Title: "Retro", State: "pending"},
		},
	}}
	run.Charter = wire.Charter{
		Trunk:  "main",
		Scope:  []string{"src/"},
		Check:  "npm test",
		Agents: []string{"codex"},
		Models: []string{""},
	}
	run.Criteria = []wire.Criterion{{ID: "C1", Text: "The page shows the time of the next high tide"}}
	run.Tasks = []wire.Task{
		{ID: "T1", Title: "Parse the table", Paths: []string{"src/tides.ts"}, State: "done"},
		{ID: "T2", Title: "Serve it", Needs: []string{"T1"}, Paths: []string{"src/api.ts"}, Criteria: []string{"C1"}},
	}
	run.Checkpoints = []wire.Checkpoint{designCheckpoint()}
	run.Attempts = []wire.Attempt{{
		Number:  1,
		Phase:   "design",
		Account: "codex",
		BeganAt: ago(10 * time.Minute),
		EndedAt: new(ago(time.Minute)),
		Outcome: wire.Completed,
		Log:     &wire.Evidence{Name: "Output of the check", Digest: "log", Bytes: 16},
	}}
	run.Timeline = []wire.Moment{{At: ago(time.Minute), Text: "Attempt 1 ended"}}
	tokens := &wire.Tokens{Total: 26_000}
	run.Spending = []wire.Spending{
		{Phase: "design", Coverage: wire.Measured, Tokens: tokens},
		{Coverage: wire.Measured, Tokens: tokens},
	}
	return run
}

func designCheckpoint() wire.Checkpoint {
	finding := wire.Concern{ID: "F1", Severity: "medium", Text: "An empty table throws", Location: "src/api.ts:2"}
	return wire.Checkpoint{
		Digest:     "5f2c9e1ab7d34c60",
		Phase:      "design",
		Visit:      1,
		Submission: wire.Submission{Summary: "Read the table at each request.", Findings: []wire.Concern{finding}},
		Checks:     []wire.Verdict{{Name: "Every criterion has a test", Result: wire.Met}},
		Evidence: []wire.Evidence{
			{Name: "design/design.md", Kind: "document", Digest: "design"},
			{Name: "design/submission.json", Digest: "log"},
		},
	}
}

// TaskRun returns a run of one phase, in some state.
func TaskRun(id, goal string, state wire.RunState, reason string) wire.Run {
	return wire.Run{
		RunSummary: wire.RunSummary{
			ID:        id,
			Goal:      goal,
			Route:     "task",
			Workspace: Home + "/Work/tides",
			State:     state,
			Phase:     "build",
			Reason:    reason,
			Track:     []wire.Station{{Phase: "build", Title: "Build", State: string(state)}},
			CreatedAt: ago(time.Hour),
			UpdatedAt: ago(time.Minute),
		},
		Charter: wire.Charter{Trunk: "main", Scope: []string{"."}, Agents: []string{"codex"}, Models: []string{""}},
	}
}

// BuiltRun returns a delivery whose code is built and tested, and which lands once the owner approves.
func BuiltRun() wire.Run {
	run := DeliveryRun()
	run.ID = "r4"
	run.Goal = "Serve the next tide"
	run.Phase = "engineering"
	run.Reason = "Engineering awaits your decision."
	run.Track = []wire.Station{
		{Phase: "plan", Title: "Plan", State: "accepted"},
		{Phase: "build", Title: "Build", State: "accepted"},
		{Phase: "engineering", Title: "Engineering", State: "review"},
		{Phase: "land", Title: "Land", State: "pending"},
	}
	check := run.Attempts[0]
	check.Phase = "build"
	check.Account = ""
	review := run.Attempts[0]
	review.Phase = "engineering"
	review.Detail = "The API now answers at `/tides/next`, and the page shows that time above the table."
	run.Attempts = []wire.Attempt{check, review}
	run.Checkpoints = []wire.Checkpoint{{
		Digest:   "77aa01",
		Phase:    "engineering",
		Checks:   []wire.Verdict{{Name: "No gap is known", Result: wire.NotMet, Detail: "Leap seconds are ignored."}},
		Evidence: []wire.Evidence{{Name: "The change", Kind: "diff", Digest: "log"}},
	}}
	return run
}

// SourceGraph returns the graph around the sample run's change.
func SourceGraph() wire.SourceGraph {
	return wire.SourceGraph{ScannedAt: ago(time.Minute), Total: 2, Nodes: []wire.SourceNode{
		{Path: "src/api.ts", Planned: true, Changed: true, Imports: []string{"src/tides.ts"}},
		{Path: "src/tides.ts", Hops: 1},
	}}
}
