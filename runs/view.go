package runs

import (
	"cmp"
	"encoding/json"
	"log"
	"os"
	"slices"

	"archipelago-terminal/helper/wire"
)

// List returns the open runs and the newest finished ones, from their stored summaries. A negative number asks for all.
func (e *Engine) List(finished int) (list wire.RunList, err error) {
	rows, err := e.Store.Runs(finished)
	list.Runs = make([]wire.RunSummary, 0, len(rows))
	for _, row := range rows {
		var summary wire.RunSummary
		if err := json.Unmarshal([]byte(row.Summary), &summary); err != nil {
			log.Printf("run %s is left out of the list: %v", row.ID, err)
			continue
		}
		list.Runs = append(list.Runs, summary)
	}
	// Open runs keep the order that they were started in, so that progress does not shuffle the list.
	rank := func(s wire.RunSummary) (group int, age int64) {
		if !s.State.Open() {
			return 2, -s.UpdatedAt.UnixMilli()
		}
		return map[bool]int{true: 0, false: 1}[s.NeedsYou], -s.CreatedAt.UnixMilli()
	}
	slices.SortStableFunc(list.Runs, func(a, b wire.RunSummary) int {
		groupA, ageA := rank(a)
		groupB, ageB := rank(b)
		return cmp.Or(cmp.Compare(groupA, groupB), cmp.Compare(ageA, ageB))
	})
	count, countErr := e.Store.FinishedRuns()
	list.Finished = count
	return list, cmp.Or(err, countErr)
}

// Show returns one run. One that awaits a decision is audited first, so that nobody reviews what has drifted.
func (e *Engine) Show(ref string) (wire.Run, error) {
	r, err := e.load(ref)
	if err == nil && r.State == wire.RunReview && e.mu.TryLock() {
		if open := e.open[r.ID]; open != nil && open.State == wire.RunReview {
			if _, _, err := e.audit(open); err != nil {
				e.hold(open, err)
			}
		}
		e.mu.Unlock()
		r, err = e.load(r.ID)
	}
	if err != nil {
		return wire.Run{}, err
	}
	r.Spending = e.spending(r)
	return r.Run.Run, nil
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
			if sum.Coverage = cmp.Or(sum.Coverage, coverage); sum.Coverage != coverage {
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
	r, err := e.load(ref)
	if err != nil {
		return nil, err
	}
	var known []wire.Evidence
	for _, c := range r.Checkpoints {
		known = append(known, c.Evidence...)
	}
	for _, a := range r.Attempts {
		if a.Log != nil {
			known = append(known, *a.Log)
		}
	}
	if wanted == "" {
		if r.Landed != nil {
			r.Charter.Worktree = r.Workspace // Its own may have been pruned.
			return r.diff(r.Landed.Commit)
		}
		tree, err := r.look()
		if err != nil {
			return nil, err
		}
		return r.diff(tree)
	} else if !slices.ContainsFunc(known, func(evidence wire.Evidence) bool { return evidence.Digest == wanted }) {
		return nil, wire.Errorf(wire.NotFound, "The run has no evidence with the digest %q.", wanted)
	}
	contents, err := os.ReadFile(r.evidencePath(wanted))
	if err != nil || digest(contents) != wanted {
		return nil, wire.Errorf(wire.Storage, "The sealed copy %s is missing or has been altered, so it is not shown.", r.evidencePath(wanted))
	}
	return contents, nil
}

// look returns the worktree's tree for a reader, who must not be the one to make it.
func (r *run) look() (string, error) {
	if r.Pruned {
		return "", wire.Errorf(wire.NotFound, "Its worktree has been removed, so there is no source to read.")
	} else if _, err := os.Stat(r.worktree().Index); err != nil {
		return "", wire.Errorf(wire.NotFound, "The run has not begun, so it has no worktree yet.")
	}
	return r.worktree().Snapshot()
}
