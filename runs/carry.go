package runs

import (
	"os"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// subjectLength is the longest first line of a commit, in characters.
const subjectLength = 72

var errEdited = wire.Errorf(wire.Conflict,
	"The worktree was edited while it was landing. Resume to land it as it is now.")

// carry makes the commit that would land: trunk's tip, and the run's own change. It moves no branch, so it
// can be repeated.
func (e *Engine) carry(r *run) error {
	seen, held, err := e.audit(r)
	if held || err != nil {
		return err
	}
	if err := seen.Whole(); err != nil {
		return err
	}
	if err := r.unresolved(seen.Tree, r.Charter.Scope); err != nil {
		return err
	}
	onto, err := baseAt(r.repository(), r.trunk())
	if err != nil {
		return wire.Errorf(wire.Conflict,
			"rebase-failed: %s has no branch %s any more. Bring it back, and resume.", r.Workspace, r.Charter.Trunk)
	}
	carryWork := r.carryChange
	if r.Charter.Borrowed {
		carryWork = r.carryCommits
	}
	commit, merged, err := carryWork(seen.Tree, onto)
	if wire.KindOf(err) == wire.Failed {
		return wire.Errorf(wire.Conflict, "rebase-failed: %v. Trunk is untouched. Mend that, and resume.", err)
	}
	if err != nil {
		return err
	}

	rebase := event.Rebase{
		Onto: onto, Before: seen.Tree, Commit: commit, Tree: merged.Tree,
		Conflicts: merged.Conflicts(),
	}
	kept := commit
	if len(rebase.Conflicts) > 0 {
		rebase.Commit, kept = onto.Commit, merged.Tree
	}
	if len(merged.SetAside) > 0 && !r.Charter.Borrowed {
		rebase.SetAside = merged.SetAside
		rebase.Kept, err = r.keepPatch(r.Base.Tree, seen.Tree)
		if err != nil {
			return err
		}
	}
	if err := r.repository().Keep(r.keeper(), kept); err != nil {
		return err
	}
	return e.record(r, event.Rebased{Rebase: rebase})
}

// carryChange makes one commit of all that differs from the run's base. With conflicts there is no commit.
func (r *run) carryChange(tree string, onto event.Base) (string, git.Merged, error) {
	repository := r.repository()
	merged, err := repository.Merge(r.Base.Tree, tree, onto.Tree)
	if err != nil || len(merged.Conflicts()) > 0 {
		return "", merged, err
	}
	commit, err := repository.Commit(merged.Tree, onto.Commit, r.commitMessage())
	return commit, merged, err
}

// carryCommits keeps the commits of a worktree that the owner made, and adds one for what is uncommitted.
func (r *run) carryCommits(tree string, onto event.Base) (string, git.Merged, error) {
	worktree := r.worktree()
	operation, err := worktree.Unfinished()
	if err != nil {
		return "", git.Merged{}, err
	}
	if operation != "" {
		return "", git.Merged{}, wire.Errorf(wire.Conflict,
			"The worktree is in the middle of a %s. Finish or abort that, and resume.", operation)
	}
	head, err := worktree.Head()
	if err != nil {
		return "", git.Merged{}, err
	}
	// Only the owner knows whether those commits were moved to this branch, or were meant to be gone.
	if dropped := worktree.Dropped(r.trunk(), head); dropped != "" {
		return "", git.Merged{}, wire.Errorf(wire.Conflict,
			"rebase-failed: the worktree has the commit %.8[1]s, which %[2]s once had "+
				"and has dropped. To leave it out, run `git rebase --onto %[2]s %.8[1]s` there. To land it again, run "+
				"`git rebase --force-rebase --no-fork-point %[2]s`. Then resume.", dropped, r.Charter.Trunk)
	}
	commit, err := worktree.Commit(tree, head, r.commitMessage())
	if err != nil {
		return "", git.Merged{}, err
	}
	return worktree.Replay(commit, onto.Commit, r.commitMessage())
}

func (r *run) commitMessage() string {
	subject, _, _ := strings.Cut(r.Goal, "\n")
	if short := []rune(subject); len(short) > subjectLength {
		subject = strings.TrimSpace(string(short[:subjectLength-1])) + "…"
	}
	message := subject
	if rest, isWhole := strings.CutPrefix(r.Goal, subject); !isWhole {
		message += "\n\n" + r.Goal
	} else if rest != "" {
		message += "\n\n" + strings.TrimLeft(rest, "\n")
	}
	return message + "\n\nArchy-Run: " + r.ID + "\n"
}

// sync brings a rebase into the worktree, where the next agent or the owner finds it.
func (e *Engine) sync(r *run) error {
	rebase := *r.Unsynced
	synced, err := r.followRebase(rebase)
	if err != nil {
		return err
	}
	if err := r.worktree().MoveTo(rebase.Commit); err != nil {
		return err
	}
	if rebase.Kept != "" {
		patch, err := os.ReadFile(filepath.Join(r.dir, filepath.Base(rebase.Kept))) // A restore may have moved it.
		if err != nil {
			return err
		}
		if err := writeInside(r.Charter.Worktree, ledger.PatchName, patch); err != nil {
			return err
		}
	}
	return e.record(r, synced)
}

// followRebase gives the worktree a rebase's files. Whatever has been edited there since is merged in.
func (r *run) followRebase(rebase event.Rebase) (event.Synced, error) {
	before, after := r.worktree(), r.worktree()
	before.Base, after.Base = rebase.Before, rebase.Tree
	seen, err := before.Snapshot()
	if err != nil {
		return event.Synced{}, err
	}
	if seen.Tree == rebase.Before && seen.Whole() == nil {
		if rebase.Before == rebase.Tree {
			return event.Synced{}, nil
		}
		return event.Synced{}, before.Write(rebase.Before, rebase.Tree)
	}
	// A helper may have been killed just after it wrote them.
	if written, err := after.Snapshot(); err == nil && written.Tree == rebase.Tree {
		return event.Synced{}, after.Write(rebase.Tree, rebase.Tree)
	}
	if r.Charter.Borrowed {
		return event.Synced{}, errEdited
	}

	patch, err := r.keepPatch(rebase.Before, seen.Tree)
	if err != nil {
		return event.Synced{}, err
	}
	merged, err := r.mergeEdits(rebase, seen.Tree)
	if err != nil {
		return event.Synced{}, err
	}
	return event.Synced{Conflicts: merged.Marked, Kept: patch}, before.Write(seen.Tree, merged.Tree)
}

// mergeEdits joins a rebase with edits of the tree that it began from. An edit of a file in conflict is
// taken as its resolution.
func (r *run) mergeEdits(rebase event.Rebase, edited string) (git.Merged, error) {
	repository := r.repository()
	changed, err := repository.Changed(rebase.Before, edited)
	if err != nil {
		return git.Merged{}, err
	}
	untouched := ledger.Outside(rebase.Conflicts, changed)
	resolved, err := repository.Take(rebase.Tree, edited, ledger.Outside(rebase.Conflicts, untouched))
	if err != nil {
		return git.Merged{}, err
	}
	return repository.Merge(rebase.Before, edited, resolved)
}

// mergedByHand returns the newer commit of trunk that the owner has merged into the worktree, or rebased
// it onto, or else nil. What came with that commit is then no part of the run's change.
func (r *run) mergedByHand() *event.Base {
	if r.Charter.Borrowed || !r.begun() {
		return nil
	}
	worktree := r.worktree()
	head, err := worktree.Head()
	if err != nil {
		return nil // The next step says what is missing.
	}
	shared, err := worktree.MergeBase(head, r.trunk())
	if err != nil {
		return nil
	}
	// The base runs ahead of the files until a rebase has been written. The owner may have got there first.
	caughtUp := r.Unsynced != nil && shared == r.Base.Commit && !worktree.Holds(r.Start.Base.Commit, shared)
	if !caughtUp && worktree.Holds(r.Base.Commit, shared) {
		return nil
	}
	// A merge of a trunk that was rewritten still holds what the owner took out, so the old base must stay.
	if worktree.Holds(head, r.Base.Commit) && !worktree.Holds(shared, r.Base.Commit) {
		return nil
	}
	base, err := baseAt(worktree.Repository, shared)
	if err != nil {
		return nil
	}
	return &base
}
