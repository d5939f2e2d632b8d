package runs

import (
	"slices"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// maxRequestedChanges bounds the reason for Request changes, in characters. It holds all of a review's comments.
const maxRequestedChanges = 64_000

// Trees calls read with the two ends of the change that a checkpoint sealed, or for "" of the change as it
// stands. The second may exist only during that call.
func (e *Engine) Trees(ref, checkpoint string, read func(repository git.Repository, from, to string) error) error {
	r, err := e.read(ref)
	if err != nil {
		return err
	}
	repository := git.Repository{Dir: r.Workspace}
	switch {
	case checkpoint != "":
		from, to, err := e.sealedTrees(r.ID, checkpoint)
		if err != nil {
			return err
		}
		if _, err := repository.Resolve(to + "^{tree}"); err != nil {
			return wire.Errorf(wire.NotFound, "The repository no longer has this checkpoint's files. "+
				"`archy run evidence` still shows the change that was sealed.")
		}
		return read(repository, from, to)
	case r.Landed != nil:
		return read(repository, r.Base.Tree, r.Landed.Commit)
	case r.Unsynced != nil: // The files are about to follow the new base.
		return read(repository, r.Base.Tree, r.Unsynced.Tree)
	}
	return r.look(func(repository git.Repository, tree string) error { return read(repository, r.Base.Tree, tree) })
}

// sealedTrees replays a run up to a checkpoint, since its base may have moved on from then.
func (e *Engine) sealedTrees(id, digest string) (base, source string, err error) {
	lines, err := e.Store.RunEvents(id)
	if err != nil {
		return "", "", err
	}
	var then ledger.Run
	for _, line := range lines {
		record, err := event.Decode([]byte(line))
		if err != nil {
			return "", "", err
		}
		then = ledger.Fold(then, record)
		i := slices.IndexFunc(then.Checkpoints, func(c wire.Checkpoint) bool { return c.Digest == digest })
		if i >= 0 {
			return then.Base.Tree, then.Checkpoints[i].Source, nil
		}
	}
	return "", "", wire.Errorf(wire.NotFound, "The run has no checkpoint %q.", digest)
}
