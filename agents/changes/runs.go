package changes

import (
	"slices"
	"strings"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
)

func (s *subject) runView(request wire.ChangeRequest) (wire.Change, error) {
	if request.Turn != 0 || request.All {
		return wire.Change{}, wire.Errorf(wire.Invalid, "A run has checkpoints, and no turns.")
	}
	title := "As it stands"
	if s.run.Landed != nil {
		title = "As it landed"
	}
	if request.Checkpoint != "" {
		matches := func(c wire.Checkpoint) bool { return strings.HasPrefix(c.Digest, request.Checkpoint) }
		i := slices.IndexFunc(s.run.Checkpoints, matches)
		if i < 0 {
			return wire.Change{}, wire.Errorf(wire.NotFound, "The run has no checkpoint %q.", request.Checkpoint)
		}
		request.Checkpoint = s.run.Checkpoints[i].Digest
		title = "As it was sealed"
	}

	c, err := s.runChange(request.Checkpoint)
	if err != nil {
		return wire.Change{}, err
	}
	view := shown(c)
	view.Title = title
	view.Working = s.run.State == wire.RunWorking
	view.NoUndo = "A run works on a copy. Request changes, or revert it once it has landed."
	view.NoCommit = "A run is committed when it lands."
	return view, nil
}

// runChange copies a run's changed files into the store, from where they are shown like a session's.
func (s *subject) runChange(checkpoint string) (c *change, err error) {
	err = s.run.Trees(checkpoint, func(repository git.Repository, from, to string) error {
		id := digest(from, to)
		c, err = s.change(id)
		if err == nil {
			return nil
		}
		blobs, err := repository.BlobChanges(from, to)
		if err != nil {
			return err
		}
		c = &change{ID: id}
		c.Edits, err = s.adopt(repository, blobs)
		if err != nil {
			return err
		}
		s.keeper.sweepWithin(sweepAfterChange)
		return s.render(c)
	})
	return c, err
}

// adopt stores both sides of some changes in a repository of the owner's, and returns them as edits.
func (s *subject) adopt(repository git.Repository, changes []git.BlobChange) ([]snapshot.Edit, error) {
	if err := s.store.Init(); err != nil {
		return nil, err
	}
	var blobs []git.Blob
	for _, c := range changes {
		blobs = append(blobs, c.Old, c.New)
	}
	blobs = slices.DeleteFunc(blobs, func(blob git.Blob) bool { return blob == git.Blob{} })

	files := map[git.Blob]snapshot.File{}
	err := repository.ReadBlobs(blobs, snapshot.MaxFileBytes, func(blob git.Blob, size int64, data []byte) (err error) {
		f := snapshot.File{Kind: snapshot.Regular, Perm: 0o644, Size: size}
		switch {
		case size > snapshot.MaxFileBytes:
			files[blob] = snapshot.File{Kind: snapshot.Large, Size: size}
			return nil
		case blob.Mode == git.LinkMode:
			f = snapshot.File{Kind: snapshot.Link, Size: size}
		case blob.Mode == git.ProgramMode:
			f.Perm = 0o755
		}
		f.ID, err = s.store.Put(data)
		files[blob] = f
		return err
	})

	var edits []snapshot.Edit
	for _, c := range changes {
		edits = append(edits, snapshot.Edit{Path: c.Path, Before: files[c.Old], After: files[c.New]})
	}
	return edits, err
}
