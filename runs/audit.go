package runs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
)

// maxStrays is how many paths outside the scope one event names.
const maxStrays = 200

// present says what is missing of a run's repository or worktree, and makes the worktree before its first use.
func (r *run) present() error {
	if _, err := os.Stat(filepath.Join(r.Workspace, ".git")); err != nil {
		return wire.Errorf(wire.WorkspaceMissing, "Its repository, %s, is missing. Mount it and resume, or if it has moved, say where to.", r.Workspace)
	}
	if _, err := os.Stat(r.worktree().Index); errors.Is(err, fs.ErrNotExist) && !r.Charter.Borrowed && len(r.Attempts) == 0 {
		return cmp.Or(os.MkdirAll(r.dir, 0o700), r.repository().AddWorktree(r.Charter.Worktree, r.branch(), r.Base.Commit))
	} else if _, err := os.Stat(filepath.Join(r.Charter.Worktree, ".git")); err != nil {
		return wire.Errorf(wire.WorkspaceMissing, "Its worktree, %s, is missing, and is never made again empty. Restore it and resume, or start afresh with `archy run replace`.", r.Charter.Worktree)
	}
	return os.MkdirAll(r.dir, 0o700)
}

// audit compares the worktree with all that is sealed and with the scope, and holds the run if they differ.
// It is the gate that works for every agent, and comes before each transition.
func (e *Engine) audit(r *run) (tree string, held bool, err error) {
	if err := r.present(); err != nil {
		return "", false, err
	}
	if tree, err = r.worktree().Snapshot(); err != nil {
		return "", false, err
	}
	fault, err := r.fault(tree)
	if err != nil || fault.Kind == "" {
		return tree, false, err
	}
	return tree, true, e.record(r, fault)
}

// fault returns the event for the earliest thing that is wrong, or one of no kind.
func (r *run) fault(tree string) (ledger.Event, error) {
	for _, c := range r.Standing() {
		for _, evidence := range c.Evidence {
			// A cited file of the source is covered by the tree, which a rebase may move on.
			if !ledger.Within(evidence.Path, []string{ledger.ControlFolder}) {
				continue
			}
			if text, err := attempt.ReadInside(r.Charter.Worktree, evidence.Path); err != nil || digest(text) != evidence.Digest {
				return ledger.Event{Kind: ledger.Drifted, Phase: c.Phase, Reason: evidence.Path + " changed after it was sealed."}, nil
			}
		}
	}
	sealed, phase := r.Source()
	changed, err := r.worktree().Changed(cmp.Or(sealed, r.Base.Tree), tree)
	if outside := ledger.Outside(changed, r.Writable()); len(outside) > 0 {
		return strayed(outside), err
	} else if phase != "" && len(changed) > 0 {
		return ledger.Event{Kind: ledger.Drifted, Phase: phase, Reason: agents.Scrub(ledger.Listed(changed)) + " changed after the source was sealed."}, err
	}
	return ledger.Event{}, err
}

// nested refuses a repository inside the work, which would land as an empty folder.
func (r *run) nested(tree string, scope []string) error {
	for _, path := range r.worktree().Nested(tree) {
		if ledger.Within(path, scope) {
			return fmt.Errorf("%s is a Git repository of its own, so its files would not land; remove its .git", path)
		}
	}
	return nil
}

func strayed(paths []string) ledger.Event {
	return ledger.Event{Kind: ledger.Strayed, Paths: paths[:min(len(paths), maxStrays)], Reason: "Written outside the scope: " + agents.Scrub(ledger.Listed(paths)) + "."}
}

// discardStrays undoes the writes that hold a run.
func (r *run) discardStrays(strays []string) error {
	tree, err := r.worktree().Snapshot()
	if err != nil {
		return err
	}
	// A stray may be in another task's file, which then goes back to how the last attempt found it.
	sealed, _ := r.Source()
	base, inScope := cmp.Or(sealed, r.Base.Tree), []string(nil)
	changed, err := r.worktree().Changed(base, tree)
	if len(r.Tasks) > 0 && len(r.Attempts) > 0 && sealed == "" && err == nil {
		found := r.Attempts[len(r.Attempts)-1].Source
		if inScope, err = r.worktree().Changed(found, tree); err == nil {
			inScope = slices.DeleteFunc(inScope, func(path string) bool { return !slices.Contains(strays, path) || !ledger.Within(path, r.Writable()) })
			err = r.discard(found, tree, inScope)
		}
	}
	return cmp.Or(err, r.discard(base, tree, ledger.Outside(changed, r.Writable())))
}

// discard makes some paths as an earlier tree had them. The patch between the two trees is kept, so nothing is lost.
func (r *run) discard(earlier, now string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	patch, err := r.worktree().Diff(earlier, now, "--binary")
	if err == nil {
		err = renameio.WriteFile(filepath.Join(r.dir, fmt.Sprintf("discarded-%.12s.patch", digest([]byte(patch)))), []byte(patch+"\n"), 0o600, renameio.WithTempDir(r.dir))
	}
	if err != nil {
		return err
	}
	return r.worktree().Restore(earlier, paths)
}
