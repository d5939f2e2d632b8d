package runs

import (
	"cmp"
	"encoding/json"
	"log"
	"os"
	"slices"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
)

// List returns the open runs and the newest finished ones, from their stored summaries. A negative number asks for all.
func (e *Engine) List(finished int) (list wire.RunList, err error) {
	rows, err := e.Store.Runs(finished)
	if err != nil {
		return list, err
	}
	list.Runs = make([]wire.RunSummary, 0, len(rows))
	for _, row := range rows {
		var summary wire.RunSummary
		if err := json.Unmarshal([]byte(row.Summary), &summary); err != nil {
			log.Printf("run %s is left out of the list: %v", row.ID, err)
			continue
		}
		list.Runs = append(list.Runs, summary)
	}
	slices.SortStableFunc(list.Runs, compareRuns)
	list.Finished, err = e.Store.FinishedRuns()
	return list, err
}

// compareRuns puts first the runs that need the owner, and last the finished ones. Open runs keep the order
// that they were started in, so that progress does not shuffle the list.
func compareRuns(a, b wire.RunSummary) int {
	rank := func(s wire.RunSummary) (group int, at time.Time) {
		switch {
		case !s.State.Open():
			return 2, s.UpdatedAt
		case s.NeedsYou:
			return 0, s.CreatedAt
		}
		return 1, s.CreatedAt
	}
	groupA, atA := rank(a)
	groupB, atB := rank(b)
	return cmp.Or(cmp.Compare(groupA, groupB), atB.Compare(atA))
}

// Show returns one run. One that awaits a decision is audited first, so that nobody reviews what has drifted.
func (e *Engine) Show(ref string) (wire.Run, error) {
	r, err := e.read(ref)
	if err != nil {
		return wire.Run{}, err
	}
	if r.State != wire.RunReview || r.isSound() {
		return e.shown(r), nil
	}
	err = e.withTurn(r.ID, false, func(r *run) error {
		if r.State != wire.RunReview {
			return nil
		}
		if _, _, err := e.audit(r); err != nil {
			e.hold(r, err)
		}
		return nil
	})
	if err != nil {
		return wire.Run{}, err
	}
	return e.view(r.ID)
}

// isSound is an audit that leaves no trace, and waits for nobody.
func (r *run) isSound() bool {
	var fault event.Event
	err := r.look(func(repository git.Repository, tree string) (err error) {
		fault, err = r.fault(repository, tree)
		return err
	})
	return err == nil && fault == nil
}

// view returns a run as it was last recorded.
func (e *Engine) view(id string) (wire.Run, error) {
	r, err := e.read(id)
	if err != nil {
		return wire.Run{}, err
	}
	return e.shown(r), nil
}

func (e *Engine) shown(r *run) wire.Run {
	shown := r.Run.Run
	shown.Spending = e.spending(r)
	return shown
}

// spending sums each phase's conversations from the index of the agents' logs. It is no part of the ledger.
func (e *Engine) spending(r *run) []wire.Spending {
	var conversations []string
	for _, a := range r.Attempts {
		conversations = append(conversations, a.Conversation)
	}
	counted := e.Roster.Spent(conversations)
	all := []wire.Spending{}
	for _, station := range append(slices.Clone(r.Track), wire.Station{}) {
		sum := wire.Spending{Phase: station.Phase}
		var tokens wire.Tokens
		for _, a := range r.Attempts {
			if a.Account == "" || station.Phase != "" && a.Phase != station.Phase {
				continue
			}
			coverage := cmp.Or(counted[a.Conversation].Coverage, wire.NotMeasured)
			if coverage != wire.NotMeasured {
				tokens.Add(*counted[a.Conversation].Tokens)
				sum.Tokens = &tokens
			}
			sum.Coverage = cmp.Or(sum.Coverage, coverage)
			if sum.Coverage != coverage {
				sum.Coverage = wire.Partial
			}
		}
		if sum.Coverage != "" {
			all = append(all, sum)
		}
	}
	return all
}

// Evidence returns a sealed file by its digest, or for "" the change as the worktree now has it.
func (e *Engine) Evidence(ref, wanted string) ([]byte, error) {
	r, err := e.read(ref)
	if err != nil {
		return nil, err
	}
	if wanted == "" {
		return r.change()
	}
	if !r.hasEvidence(wanted) {
		return nil, wire.Errorf(wire.NotFound, "The run has no evidence with the digest %q.", wanted)
	}
	file := r.evidencePath(wanted)
	contents, err := os.ReadFile(file)
	if err != nil || digest(contents) != wanted {
		return nil, wire.Errorf(wire.Storage,
			"The sealed copy %s is missing or has been altered, so it is not shown.", file)
	}
	return contents, nil
}

func (r *run) hasEvidence(digest string) bool {
	matches := func(evidence wire.Evidence) bool { return evidence.Digest == digest }
	inCheckpoint := func(c wire.Checkpoint) bool { return slices.ContainsFunc(c.Evidence, matches) }
	inAttempt := func(a wire.Attempt) bool { return a.Log != nil && matches(*a.Log) }
	return slices.ContainsFunc(r.Checkpoints, inCheckpoint) || slices.ContainsFunc(r.Attempts, inAttempt)
}

// change returns what the run has landed, or else what it would land now.
func (r *run) change() (patch []byte, err error) {
	if r.Landed != nil {
		return r.diff(git.Repository{Dir: r.Workspace}, r.Landed.Commit)
	}
	if r.Unsynced != nil { // The files are about to follow the new base.
		return r.diff(git.Repository{Dir: r.Workspace}, r.Unsynced.Tree)
	}
	err = r.look(func(repository git.Repository, tree string) (err error) {
		patch, err = r.diff(repository, tree)
		return err
	})
	return patch, err
}

// look gives a reader the worktree's tree, and changes nothing.
func (r *run) look(read func(repository git.Repository, tree string) error) error {
	if r.Pruned {
		return wire.Errorf(wire.NotFound, "Its worktree has been removed, so there is no source to read.")
	}
	if !r.begun() || !exists(r.dir) {
		return wire.Errorf(wire.NotFound, "The run has not begun, so it has no worktree yet.")
	}
	if err := r.present(); err != nil {
		return err
	}
	return r.worktree().Look(func(repository git.Repository, seen git.Snapshot) error {
		return read(repository, seen.Tree)
	})
}
