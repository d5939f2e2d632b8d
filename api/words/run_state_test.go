package words

import (
	"testing"

	"archipelago-terminal/api/wire"
)

func TestAPhaseReadsAsApprovedOnlyAfterAnApproval(t *testing.T) {
	build := wire.Station{Phase: "build", State: "accepted"}
	approved := &wire.Decision{Ruling: wire.Approved}
	for _, c := range []struct {
		checkpoint wire.Checkpoint
		want       string
	}{
		{wire.Checkpoint{Phase: "build"}, "Done"},
		{wire.Checkpoint{Phase: "check", Decision: approved}, "Done"},
		{wire.Checkpoint{Phase: "build", Decision: approved, Stale: true}, "Done"},
		{wire.Checkpoint{Phase: "build", Decision: approved}, "Approved"},
	} {
		run := wire.Run{Checkpoints: []wire.Checkpoint{c.checkpoint}}
		if got := Station(run, build).Text; got != c.want {
			t.Errorf("after %+v Build reads %q, want %q", c.checkpoint, got, c.want)
		}
	}
}

func TestOnlyACheckOfThePresentWorkCounts(t *testing.T) {
	built := wire.Attempt{Phase: "build", Account: "codex", Outcome: wire.Completed}
	judged := wire.Attempt{Phase: "evaluate", Account: "codex", Outcome: wire.Completed}
	passed := wire.Attempt{Phase: "check", Outcome: wire.Completed}
	failed := wire.Attempt{Phase: "check", Outcome: wire.Unsuccessful}
	condition := wire.Attempt{Phase: "build", Condition: "true", Outcome: wire.Completed}
	for want, attempts := range map[string][]wire.Attempt{
		"Tests passed":             {built, failed, built, passed, judged},
		"Tests failed":             {built, failed, condition},
		"Not tested yet":           {built, passed, built},
		"Testing…":                 {built, {Phase: "check"}},
		"The tests gave no result": {built, {Phase: "check", Outcome: wire.Vanished}},
	} {
		run := wire.Run{Charter: wire.Charter{Check: "make test"}, Attempts: attempts}
		if got, _ := RunCheck(run); got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}

func TestTheSummaryIsOfTheLatestWork(t *testing.T) {
	said := func(task, summary string) wire.Attempt {
		return wire.Attempt{Phase: "build", Task: task, Account: "codex", Outcome: wire.Completed, Detail: summary}
	}
	check := wire.Attempt{Phase: "check", Outcome: wire.Completed, Detail: "The check passed."}
	for want, attempts := range map[string][]wire.Attempt{
		"Second.":       {said("", "First."), check, said("", "Second."), check},
		"Parse.\nShow.": {said("T1", "Parse."), said("T2", "Show.")},
		"":              {said("", "First."), {Phase: "build", Account: "codex"}},
	} {
		if got := AgentSummary(wire.Run{Attempts: attempts}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARunThatKeepsFailingSaysSoInTheOwnersWords(t *testing.T) {
	held := wire.RunSummary{Reason: "It has bounced 3 times, the last for tests-red: The check failed."}
	if got, want := RunStatus(held), "It went back to the agent 3 times. The check failed."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
