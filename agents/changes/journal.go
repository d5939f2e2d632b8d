package changes

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// undo is one undo or redo.
type undo struct {
	At        time.Time
	Redo      bool
	What, Dir string
	Steps     []snapshot.Edit  // What it does to the files.
	Turns     map[int][]string // The paths of each turn that it undoes or redoes.
	Partial   bool             // It leaves some files alone.
}

// follow takes its steps from a plan.
func (u *undo) follow(p *plan) {
	u.Steps = p.steps()
	u.omit(p.leaves)
}

// omit takes some paths off those that count as undone or redone.
func (u *undo) omit(omitted func(path string) bool) {
	for number, paths := range u.Turns {
		u.Turns[number] = slices.DeleteFunc(slices.Clone(paths), omitted)
		if len(u.Turns[number]) < len(paths) {
			u.Partial = true
		}
		if len(u.Turns[number]) == 0 {
			delete(u.Turns, number)
		}
	}
}

// carryOut writes the files. Both sides of each are on the disk first, with the journal that names them.
func (s *subject) carryOut(u *undo) error {
	for _, step := range u.Steps {
		for _, side := range []snapshot.File{step.Before, step.After} {
			if err := s.store.Secure(side.ID); err != nil {
				return err
			}
		}
	}
	u.At = time.Now()
	s.Applying = u
	if err := s.save(); err != nil {
		return err
	}

	failures := s.store.Apply(u.Dir, u.Steps)
	if len(failures) == 0 {
		return s.finish(u)
	}
	first := slices.Min(slices.Collect(maps.Keys(failures)))
	problem := fmt.Sprintf("%s could not be written (%v)", markup.OneLine(first), failures[first])
	if !s.rollBack(u, failures) {
		u.omit(func(path string) bool { return failures[path] != nil })
		return errors.Join(
			wire.Errorf(wire.Failed, "%s, so only a part was done. Nothing is lost.", problem),
			s.finish(u),
		)
	}
	s.Applying = nil
	kind := wire.Failed
	if errors.Is(failures[first], snapshot.ErrChanged) {
		kind = wire.Conflict
	}
	return errors.Join(wire.Errorf(kind, "%s, so nothing was done.", problem), s.save())
}

// rollBack takes back the steps that were made, and reports whether that worked.
func (s *subject) rollBack(u *undo, failures map[string]error) bool {
	var back []snapshot.Edit
	for _, step := range u.Steps {
		// Between a file and a folder, a step that failed may have been half made.
		isReplacement := step.Before.Stored() == step.After.Stored()
		isUntouched := isReplacement || errors.Is(failures[step.Path], snapshot.ErrChanged)
		if failures[step.Path] == nil || !isUntouched {
			back = append(back, step.Reversed())
		}
	}
	for path := range s.store.Apply(u.Dir, back) {
		if failures[path] == nil {
			return false
		}
	}
	return true
}

// resume completes what a killed helper had begun. A file that has been edited meanwhile stays as it is.
func (s *subject) resume() error {
	u := s.Applying
	failures := s.store.Apply(u.Dir, u.Steps)
	u.omit(func(path string) bool { return failures[path] != nil })
	return s.finish(u)
}

// finish closes the journal, and records what was done.
func (s *subject) finish(u *undo) error {
	for _, t := range s.Turns {
		if paths := u.Turns[t.Number]; paths != nil {
			if err := s.mark(t, paths, !u.Redo); err != nil {
				return err
			}
		}
	}
	s.addNote(u)
	if u.Redo {
		s.Undos = s.Undos[:len(s.Undos)-1]
	} else {
		s.Undos = append(s.Undos, u)
	}
	s.Applying = nil
	s.Prepared = nil
	return s.save()
}

func (s *subject) mark(t *turn, paths []string, undone bool) error {
	c, err := s.change(t.Change)
	if err != nil {
		return err
	}
	if t.Undone == nil {
		t.Undone = map[string]bool{}
	}
	for _, path := range paths {
		t.Undone[path] = undone
	}
	t.Left = 0
	for _, f := range c.Files {
		if !t.Undone[f.To] || !t.Undone[f.From] {
			t.Left++
		}
	}
	return nil
}
