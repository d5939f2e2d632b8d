package ledger

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/event"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// world proposes events: mostly what the engine would do next, and often anything at all.
type world struct {
	*rand.Rand
	run   Run
	trees int
	files string // The tree that the worktree holds.
}

func newWorld(seed uint64) (*world, event.Event) {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 1))}
	start := event.Start{ID: "r", Route: pick(w.Rand, "task", "delivery", "delivery")}
	start.Phases, _ = Route(start.Route)
	check := pick(w.Rand, "true", "true", "")
	start.Charter = event.Charter{Agents: []string{"a", "b"}, Scope: []string{Everything}, Check: check}
	w.files = w.newTree()
	return w, event.Started{Start: start}
}

func (w *world) newTree() string {
	w.trees++
	return fmt.Sprint("tree", w.trees)
}

// happen folds an event, and lets the files follow it.
func (w *world) happen(record event.Record) {
	w.run = Fold(w.run, record)
	switch e := record.Event.(type) {
	case event.Launched:
		if e.Attempt.Account != "" && w.run.Present().Writes {
			w.files = w.newTree()
		}
	case event.Rebased:
		w.files = e.Rebase.Tree
	}
}

func (w *world) carryOut(step Step) event.Event {
	switch step.Do {
	case RunAgent:
		return event.Launched{Attempt: event.Launch{Task: step.Task, Account: "codex", Entry: w.IntN(2)}}
	case RunCheck, RunCondition:
		return event.Launched{Attempt: event.Launch{Source: w.files, Condition: step.Condition}}
	case Seal:
		result := pick(w.Rand, "pass", "pass", "pass", "fail", "unknown")
		s := event.Submission{Results: []event.Assessment{{ID: "C1", Result: result}}}
		if w.run.Phase == "plan" {
			s.Tasks = []event.Task{
				{ID: "A", Paths: []string{"a"}}, {ID: "B", Paths: []string{"b"}},
				{ID: "C", Needs: []string{"A", "B"}, Paths: []string{"a"}},
			}
		}
		return event.Sealed{Checkpoint: event.Checkpoint{Source: w.files, Submission: s}}
	case Approve:
		pending, _ := w.run.Pending()
		return event.Decided{Decision: event.Decision{Digest: pending.Digest, Ruling: "approved", Automatic: true}}
	case Carry:
		tree := pick(w.Rand, w.files, w.newTree())
		conflicts := pick(w.Rand, nil, nil, nil, []string{"a"})
		return event.Rebased{Rebase: event.Rebase{Before: w.files, Tree: tree, Conflicts: conflicts}}
	case Sync:
		return event.Synced{}
	}
	return pick[event.Event](w.Rand, event.Landed{}, event.Outpaced{})
}

// interfere returns something that the owner or an audit might do at any time.
func (w *world) interfere() event.Event {
	r := w.run
	phase, digest := pick(w.Rand, r.Start.Phases...).Name, "none"
	if len(r.Checkpoints) > 0 {
		digest = pick(w.Rand, r.Checkpoints...).Digest
	}
	pending, _ := r.Pending()
	ruling := pick(w.Rand, "changes_requested", "rejected")
	refusal := event.Decision{Digest: pending.Digest, Ruling: ruling, Reason: "no"}
	refusal.BackTo = pick(w.Rand, "", phase)
	policy := event.Allowed{Phases: []string{phase, r.Phase}, Conditions: pick(w.Rand, nil, []string{"one", "two"})}
	intent := pick(w.Rand, event.Pause, event.Pause, event.Pause, event.HandOff, event.HandOff,
		event.Trouble, event.Trouble, event.Cancel)
	return pick[event.Event](w.Rand,
		event.Drifted{Phase: phase}, event.Strayed{}, policy, policy,
		event.Halted{Intent: intent},
		event.Shown{Decision: event.Decision{Digest: digest}},
		event.Decided{Decision: event.Decision{Digest: digest, Ruling: "approved", Automatic: w.IntN(2) == 0}},
		event.Decided{Decision: refusal})
}

func (w *world) propose() event.Event {
	steps, live := Next(w.run), w.run.Live()
	switch {
	case w.IntN(8) == 0:
		step := Step{Do: Work(2 + w.IntN(8)), Task: pick(w.Rand, "", "A", "C"), Condition: pick(w.Rand, "", "two")}
		return w.carryOut(step)
	case w.IntN(12) == 0:
		return w.interfere()
	case len(live) > 0 && (len(steps) == 0 || steps[0].Do == Stop || w.IntN(2) == 0):
		outcome := pick(w.Rand, wire.AtLimit, wire.Unsuccessful, wire.Unsuccessful, wire.Stalled, wire.Asked,
			wire.Vanished, wire.Killed)
		outcome = pick(w.Rand, wire.Completed, wire.Completed, wire.Completed, outcome)
		return event.Ended{Attempt: event.Ending{Number: pick(w.Rand, live...).Number, Outcome: string(outcome)}}
	case len(steps) > 0:
		return w.carryOut(pick(w.Rand, steps...))
	case w.run.State == wire.RunReview:
		pending, _ := w.run.Pending()
		return event.Decided{Decision: event.Decision{Digest: pending.Digest, Ruling: "approved"}}
	}
	return event.Resumed{}
}

// witness keeps its own account, from the accepted events alone, of what may land.
type witness struct {
	sealed    map[string]wire.Checkpoint // The newest, by phase.
	approved  map[string]bool
	passed    map[string]bool // Trees, and the conditions of the newest checkpoint.
	candidate string          // The tree of the last rebase.
	policy    event.Allowed
}

func (w *witness) void(r Run, from string) {
	for _, phase := range r.Start.Phases[r.index(from):] {
		delete(w.approved, phase.Name)
	}
}

func (w *witness) see(before, after Run, e event.Event) error {
	if after.Bounces > MaxBounces || after.State != wire.RunWorking && len(after.Live()) > 0 {
		return fmt.Errorf("it is %s with %d bounces and %d live attempts", after.State, after.Bounces,
			len(after.Live()))
	}
	switch e := e.(type) {
	case event.Launched:
		if e.Attempt.Account != "" {
			w.void(before, before.Phase)
		}
		if e.Attempt.Task == "C" && len(before.Live()) > 0 {
			return errors.New("a task began beside one that it needs")
		}
	case event.Ended:
		a := after.Attempts[e.Attempt.Number-1]
		if a.Condition != "" {
			w.passed[a.Condition] = a.Outcome == wire.Completed
		} else if a.Account == "" && a.Outcome == wire.Completed {
			w.passed[a.Source] = true
		}
	case event.Sealed:
		w.sealed[before.Phase] = after.Checkpoints[len(after.Checkpoints)-1]
		w.passed["one"], w.passed["two"] = false, false
		w.void(before, before.Phase)
	case event.Rebased:
		w.candidate = e.Rebase.Tree
	case event.Allowed:
		w.policy = e
	case event.Strayed:
		w.policy = event.Allowed{}
	case event.Drifted:
		w.policy = event.Allowed{}
		w.void(before, e.Phase)
	case event.Decided:
		return w.seeDecision(before, e.Decision)
	case event.Landed:
		return w.seeLanding(before, after)
	}
	return nil
}

func (w *witness) seeDecision(r Run, d event.Decision) error {
	c := w.sealed[r.Phase]
	w.approved[r.Phase] = d.Ruling == "approved"
	if !w.approved[r.Phase] {
		w.policy = event.Allowed{}
	}
	unmet := slices.ContainsFunc(w.policy.Conditions, func(command string) bool { return !w.passed[command] })
	covered := slices.Contains(w.policy.Phases, r.Phase) && c.Submission.Results[0].Result == wire.Met &&
		(!r.Present().Checked || w.passed[c.Source]) && !unmet
	switch {
	case d.Digest != c.Digest:
		return errors.New("a decision on an old checkpoint counted")
	case d.Automatic && !covered:
		return errors.New("the policy approved what it does not cover")
	}
	return nil
}

func (w *witness) seeLanding(before, after Run) error {
	tested := before.Charter.Check != ""
	for _, phase := range before.Start.Phases {
		if (phase.Gated || phase.Kind == CheckPhase && !tested) && !w.approved[phase.Name] {
			return fmt.Errorf("it landed without a current approval of %s", phase.Name)
		}
	}
	if tested && !w.passed[w.candidate] || after.Landed.Untested == tested {
		return errors.New("it landed a tree that had not passed the check")
	}
	return nil
}

func TestNothingLandsWithoutApprovalsAndAPassingCheckAndReplayAgrees(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(250) {
		w, e := newWorld(seed)
		seen := witness{sealed: map[string]wire.Checkpoint{}, approved: map[string]bool{}, passed: map[string]bool{}}
		var stored []string
		for n := 0; n < 400 && w.run.State.Open(); n, e = n+1, w.propose() {
			if w.run.allows(e) != nil {
				continue
			}
			before, record := w.run, event.Record{At: time.Unix(int64(n), 0).UTC(), Event: e}
			w.happen(record)
			if err := seen.see(before, w.run, e); err != nil {
				t.Fatalf("seed %d, event %d: %v", seed, n, err)
			}
			if d, _ := e.(event.Decided); d.Decision.Automatic {
				counts[fmt.Sprint("automatic with ", len(before.Policy.Conditions))]++
			}
			line, _ := event.Encode(record)
			stored = append(stored, string(line))
		}
		replayed, err := Replay(stored)
		if err != nil || !reflect.DeepEqual(w.run, replayed) {
			t.Fatalf("seed %d: %v (-live +replayed):\n%s", seed, err,
				cmp.Diff(w.run, replayed, cmp.AllowUnexported(Run{})))
		}
		if w.run.Landed != nil {
			counts[w.run.Route]++
		}
	}
	fewLanded := counts["task"] < 30 || counts["delivery"] < 30
	if fewLanded || counts["automatic with 0"] < 10 || counts["automatic with 2"] < 3 {
		t.Errorf("too few sequences got far: %v", counts)
	}
}

// Under other rules, any of these ledgers might have been stored.
func TestFoldingTakesEventsThatTheRulesWouldRefuse(t *testing.T) {
	for seed := range uint64(100) {
		w, e := newWorld(seed)
		refused := 0
		for range 150 {
			if w.run.allows(e) != nil {
				refused++
			}
			w.happen(event.Record{Event: e})
			e = w.propose()
		}
		if w.run.Revision != 150 || refused == 0 {
			t.Fatalf("seed %d: %d events were folded, of which %d were against the rules", seed, w.run.Revision,
				refused)
		}
	}
}
