package runs

import (
	"cmp"
	"fmt"
	"slices"

	"archipelago-terminal/agents"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// maxPaths is how many paths of a kind one event names.
const maxPaths = 200

func firstPaths(paths []string) []string { return paths[:min(len(paths), maxPaths)] }

// audit compares the worktree with all that is sealed and with the scope, and holds the run if they differ.
// It is the gate that works for every agent, and comes before each transition.
func (e *Engine) audit(r *run) (seen git.Snapshot, held bool, err error) {
	if err := r.present(); err != nil {
		return seen, false, err
	}
	seen, err = r.worktree().Snapshot()
	if err != nil {
		return seen, false, err
	}
	fault, err := r.fault(r.repository(), seen.Tree)
	if fault == nil || err != nil {
		return seen, false, err
	}
	return seen, true, e.record(r, fault)
}

// fault returns the event for the earliest thing that is wrong with a tree of the worktree, or nil.
func (r *run) fault(repository git.Repository, tree string) (event.Event, error) {
	for _, c := range r.Standing() {
		for _, evidence := range c.Evidence {
			// A cited file of the source is covered by the tree, which a rebase may move on.
			if !ledger.Within(evidence.Path, []string{ledger.ControlFolder}) {
				continue
			}
			text, err := attempt.ReadInside(r.Charter.Worktree, evidence.Path)
			if err != nil || digest(text) != evidence.Digest {
				return event.Drifted{Phase: c.Phase, Reason: evidence.Path + " changed after it was sealed."}, nil
			}
		}
	}
	sealed, phase := r.Source()
	expected := cmp.Or(sealed, r.Base.Tree)
	changed, err := repository.Changed(expected, tree)
	if err != nil {
		return nil, err
	}
	if outside := ledger.Outside(changed, r.Writable()); len(outside) > 0 {
		return strayed(outside), nil
	}
	if phase != "" && len(changed) > 0 {
		return event.Drifted{Phase: phase, Reason: listed(changed) + " changed after the source was sealed."}, nil
	}
	return nil, nil
}

// listed names some paths in a sentence that a ledger will accept.
func listed(paths []string) string { return agents.Scrub(ledger.Listed(paths)) }

func strayed(paths []string) event.Strayed {
	return event.Strayed{Paths: firstPaths(paths), Reason: "Written outside the scope: " + listed(paths) + "."}
}

// unresolved returns an error if a file of the last conflict, within some paths, still has markers in a tree.
func (r *run) unresolved(tree string, scope []string) error {
	for _, file := range r.Conflicts {
		if ledger.Within(file, scope) && r.repository().HasMarkers(tree, file) {
			return fmt.Errorf("%s still holds conflict markers", file)
		}
	}
	return nil
}

// discardStrays undoes the writes that hold a run, and keeps them as a patch.
func (r *run) discardStrays(strays []string) error {
	worktree := r.worktree()
	seen, err := worktree.Snapshot()
	if err != nil {
		return err
	}
	sealed, _ := r.Source()
	base := cmp.Or(sealed, r.Base.Tree)
	changed, err := worktree.Changed(base, seen.Tree)
	if err != nil {
		return err
	}
	wanted, err := worktree.Take(seen.Tree, base, ledger.Outside(changed, r.Writable()))
	if err != nil {
		return err
	}
	// A stray may be in another task's file, which then goes back to how the last attempt found it.
	if len(r.Tasks) > 0 && len(r.Attempts) > 0 && sealed == "" {
		inTasks := slices.DeleteFunc(slices.Clone(strays),
			func(path string) bool { return !ledger.Within(path, r.Writable()) })
		wanted, err = worktree.Take(wanted, r.Attempts[len(r.Attempts)-1].Source, inTasks)
	}
	if err != nil || wanted == seen.Tree {
		return err
	}
	if _, err := r.keepPatch(wanted, seen.Tree); err != nil {
		return err
	}
	return worktree.Write(seen.Tree, wanted)
}
