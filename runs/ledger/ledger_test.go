package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/helper/wire"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// world proposes events: mostly what the engine would do next, and often anything at all.
type world struct {
	*rand.Rand
	run   Run
	trees int
}

func (w *world) tree() string {
	w.trees++
	return fmt.Sprint("tree", w.trees)
}

func (w *world) carryOut(step Step) Event {
	switch step.Do {
	case RunAgent:
		return Event{Kind: Launched, Attempt: &wire.Attempt{Task: step.Task, Account: "codex", Entry: w.IntN(2)}}
	case RunCheck:
		return Event{Kind: Launched, Attempt: &wire.Attempt{}}
	case Seal:
		s := wire.Submission{Results: []wire.Assessment{{ID: "C1", Result: pick(w.Rand, wire.Met, wire.Met, wire.Met, wire.NotMet, wire.NotKnown)}}}
		if w.run.Phase == "plan" {
			s.Tasks = []wire.Task{{ID: "A", Paths: []string{"a"}}, {ID: "B", Paths: []string{"b"}}, {ID: "C", Needs: []string{"A", "B"}, Paths: []string{"a"}}}
		}
		return Event{Kind: Sealed, Checkpoint: &wire.Checkpoint{Source: w.tree(), Submission: s}}
	case Approve:
		pending, _ := w.run.Pending()
		return Event{Kind: Decided, Decision: wire.Decision{Digest: pending.Digest, Ruling: wire.Approved, Automatic: true}}
	case Carry:
		before, _ := w.run.Source()
		return Event{Kind: Rebased, Rebase: &Rebase{Before: before, Tree: w.tree(), Conflicts: pick(w.Rand, nil, nil, nil, []string{"a"})}}
	case Sync:
		return Event{Kind: Synced}
	}
	return pick(w.Rand, Event{Kind: Landed, Landed: &wire.Landed{}}, Event{Kind: Outpaced})
}

func (w *world) propose() Event {
	r, steps := w.run, Next(w.run)
	phase, digest := pick(w.Rand, r.Phases...).Name, "none"
	if len(r.Checkpoints) > 0 {
		digest = pick(w.Rand, r.Checkpoints...).Digest
	}
	pending, _ := r.Pending()
	switch live := r.Live(); {
	case w.IntN(8) == 0:
		return w.carryOut(Step{Do: Work(2 + w.IntN(7)), Task: pick(w.Rand, "", "A", "C")})
	case w.IntN(12) == 0:
		return pick(w.Rand, Event{Kind: Drifted, Phase: phase}, Event{Kind: Strayed}, Event{Kind: Allowed, Phases: []string{phase, r.Phase}},
			Event{Kind: Halted, Intent: pick(w.Rand, Pause, Pause, HandOff, Trouble, Trouble, Pause, HandOff, Cancel)}, Event{Kind: Shown, Decision: wire.Decision{Digest: digest}},
			Event{Kind: Decided, Decision: wire.Decision{Digest: digest, Ruling: wire.Approved, Automatic: w.IntN(2) == 0}},
			Event{Kind: Decided, Decision: wire.Decision{Digest: pending.Digest, Ruling: pick(w.Rand, wire.ChangesRequested, wire.Rejected), Reason: "no", BackTo: pick(w.Rand, "", phase)}})
	case len(live) > 0 && (len(steps) == 0 || steps[0].Do == Stop || w.IntN(2) == 0):
		outcome := pick(w.Rand, wire.AtLimit, wire.Unsuccessful, wire.Unsuccessful, wire.Stalled, wire.Asked, wire.Vanished, wire.Killed)
		return Event{Kind: Ended, Attempt: &wire.Attempt{Number: pick(w.Rand, live...).Number, Outcome: pick(w.Rand, wire.Completed, wire.Completed, wire.Completed, outcome)}}
	case len(steps) > 0:
		return w.carryOut(pick(w.Rand, steps...))
	case r.State == wire.RunReview:
		return Event{Kind: Decided, Decision: wire.Decision{Digest: pending.Digest, Ruling: wire.Approved}}
	}
	return Event{Kind: Resumed}
}

// witness keeps its own account, from the accepted events alone, of what may land.
type witness struct {
	sealed   map[string]wire.Checkpoint // The newest, by phase.
	approved map[string]bool
	passed   bool // The check, since the last rebase.
	policy   []string
}

func (w *witness) see(before, after Run, e Event) error {
	void := func(from string) {
		for _, phase := range before.Phases[before.index(from):] {
			delete(w.approved, phase.Name)
		}
	}
	switch e.Kind {
	case Launched:
		if e.Attempt.Account != "" {
			void(before.Phase)
		}
		if e.Attempt.Task == "C" && len(before.Live()) > 0 {
			return errors.New("a task began beside one that it needs")
		}
	case Ended:
		w.passed = before.Attempts[e.Attempt.Number-1].Account == "" && e.Attempt.Outcome == wire.Completed
	case Sealed:
		w.sealed[before.Phase] = after.Checkpoints[len(after.Checkpoints)-1]
		void(before.Phase)
	case Rebased:
		w.passed = false
	case Allowed:
		w.policy = e.Phases
	case Strayed:
		w.policy = nil
	case Drifted:
		w.policy = nil
		void(e.Phase)
	case Decided:
		c := w.sealed[before.Phase]
		if w.approved[before.Phase] = e.Decision.Ruling == wire.Approved; !w.approved[before.Phase] {
			w.policy = nil
		}
		if e.Decision.Digest != c.Digest {
			return errors.New("a decision on an old checkpoint counted")
		} else if e.Decision.Automatic && (!slices.Contains(w.policy, before.Phase) || c.Submission.Results[0].Result != wire.Met || before.Present().Checked && !w.passed) {
			return errors.New("the policy approved what it does not cover")
		}
	case Landed:
		for _, phase := range before.Phases {
			if (phase.Gated || phase.Kind == CheckPhase && before.Charter.Check == "") && !w.approved[phase.Name] {
				return fmt.Errorf("it landed without a current approval of %s", phase.Name)
			}
		}
		if tested := before.Charter.Check != ""; tested && !w.passed || after.Landed.Untested == tested {
			return errors.New("it landed without a passing check")
		}
	}
	if after.Bounces > MaxBounces || after.State != wire.RunWorking && len(after.Live()) > 0 {
		return fmt.Errorf("it is %s with %d bounces and %d live attempts", after.State, after.Bounces, len(after.Live()))
	}
	return nil
}

func TestNothingLandsWithoutApprovalsAndAPassingCheckAndReplayAgrees(t *testing.T) {
	landed, automatic := map[string]int{}, 0
	for seed := range uint64(250) {
		w, seen := world{Rand: rand.New(rand.NewPCG(seed, 1))}, witness{sealed: map[string]wire.Checkpoint{}, approved: map[string]bool{}}
		route := pick(w.Rand, "task", "delivery", "delivery")
		phases, _ := Route(route)
		charter := wire.Charter{Agents: []string{"a", "b"}, Scope: []string{Everything}, Check: pick(w.Rand, "true", "true", "")}
		var stored []Event
		e := Event{Kind: Started, Start: &Start{ID: "r", Route: route, Phases: phases, Charter: charter}}
		for n := 0; n < 400 && w.run.State.Open(); n, e = n+1, w.propose() {
			e.At = time.Unix(int64(n), 0).UTC()
			before := w.run
			after, err := Apply(before, e)
			if err != nil {
				continue // If it left a trace, the replay will differ.
			} else if err := seen.see(before, after, e); err != nil {
				t.Fatalf("seed %d, event %d: %v", seed, n, err)
			}
			if e.Decision.Automatic {
				automatic++
			}
			text, _ := e.Encode()
			w.run, stored = after, append(stored, Event{})
			if err := json.Unmarshal(text, &stored[len(stored)-1]); err != nil {
				t.Fatal(err)
			}
		}
		replayed, err := Replay(stored)
		replayed.Timeline = nil
		if err != nil || !reflect.DeepEqual(w.run, replayed) {
			t.Fatalf("seed %d: %v (-live +replayed):\n%s", seed, err, cmp.Diff(w.run, replayed, cmp.AllowUnexported(Run{})))
		}
		if w.run.Landed != nil {
			landed[route]++
		}
	}
	if landed["task"] < 30 || landed["delivery"] < 30 || automatic < 10 {
		t.Errorf("too few sequences got far: %v landed, with %d automatic approvals", landed, automatic)
	}
}

func TestASubmissionIsRefusedWithItsCause(t *testing.T) {
	terms := Terms{Needs: []string{"tasks"}, Criteria: []wire.Criterion{{ID: "C1"}}, Scope: []string{"src"}}
	task := func(id, path string, needs ...string) wire.Task {
		return wire.Task{ID: id, Title: "t", Paths: []string{path}, Needs: needs, Criteria: []string{"C1"}}
	}
	for want, tasks := range map[string][]wire.Task{
		"":                       {task("A", "src/a"), task("B", "src/[id].vue"), task("C", "src/a", "D"), task("D", "src/d", "A")},
		"form a cycle":           {task("A", "src/a", "C"), task("B", "src/b", "A"), task("C", "src/c", "B")},
		"not a task":             {task("A", "src/a", "Z")},
		"shares a file":          {task("A", "src/a"), task("B", "src/a")},
		"inside the run's scope": {task("A", "srcs/a")},
		"escapes":                {task("A", "src/../../a")},
		"is a pattern":           {task("A", "src/*.go")},
		"must be unique":         {task("A", "src/a"), task("A", "src/b")},
		"covers the criterion":   {{ID: "A", Title: "t", Paths: []string{"src/a"}}},
		"tasks is missing":       nil,
	} {
		if err := terms.Check(wire.Submission{Summary: "s", Tasks: tasks}); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheLedgerRefusesSecretsButNotTalkOfThem(t *testing.T) {
	for text, refused := range map[string]bool{
		"use\nsk-abcdefgh12345678": true, "Authorization: Bearer abc123def456ghi": true, "API_KEY=hunter22 make": true, "https://me:pw@example.org": true,
		"task-management": false, "Fix the token: it expires": false, "TOKEN=$CI_TOKEN make": false, "add bearer authentication": false,
	} {
		if _, err := (Event{Start: &Start{Goal: text, Workspace: "/sk-learn-models"}}).Encode(); (err != nil) != refused {
			t.Errorf("%q: %v", text, err)
		}
	}
}
