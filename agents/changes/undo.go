package changes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/markup"
)

// PreviewUndo says what an undo or a redo would do.
func (k *Keeper) PreviewUndo(who Subject, request wire.UndoRequest) (wire.UndoPreview, error) {
	return ask(k, who, func(s *subject) (wire.UndoPreview, error) {
		_, preview, err := s.propose(request)
		return preview, err
	})
}

// Undo reverses some of a session's changes, or the last undo. It does all of that or none.
func (k *Keeper) Undo(who Subject, request wire.UndoRequest) (wire.UndoPreview, error) {
	return ask(k, who, func(s *subject) (wire.UndoPreview, error) {
		u, preview, err := s.propose(request)
		switch {
		case err != nil:
			return preview, err
		case len(preview.Overlaps) > 0:
			return preview, wire.Errorf(wire.Conflict, "%s", preview.Summary)
		case request.Preview != "" && request.Preview != preview.ID:
			return preview, wire.Errorf(wire.Conflict,
				"The files have changed since that preview, so nothing was done. Look at it again.")
		}
		return preview, s.carryOut(u)
	})
}

func (s *subject) propose(request wire.UndoRequest) (*undo, wire.UndoPreview, error) {
	if s.keeper.atWork(s.name, "") {
		return nil, wire.UndoPreview{}, wire.Errorf(wire.Busy, stillWorking)
	}
	propose := s.proposeUndo
	if request.Redo {
		propose = s.proposeRedo
	}
	u, preview, err := propose(request)
	if err != nil {
		return nil, preview, err
	}
	if s.keeper.atWork(s.name, u.Dir) {
		return nil, preview, wire.Errorf(wire.Busy, "%s", s.busyWords())
	}
	preview.ID = digest(preview.Title, u.Steps, u.Turns)
	return u, preview, nil
}

// turnsToUndo returns the turns that a request means, oldest first.
func (s *subject) turnsToUndo(request wire.UndoRequest) ([]*turn, error) {
	if request.All && request.Turn != 0 {
		return nil, wire.Errorf(wire.Invalid, "Undo one turn or all, and not both.")
	}
	if request.All {
		return s.turnsFrom(1), nil
	}
	first, err := s.firstToUndo(request)
	if err != nil {
		return nil, err
	}
	if first.Problem != "" {
		return nil, wire.Errorf(wire.Conflict, "%s", warnings([]*turn{first}))
	}
	if !request.Since {
		return []*turn{first}, nil
	}
	elsewhere := func(t *turn) bool { return t.Dir != first.Dir }
	return slices.DeleteFunc(slices.Clone(s.Turns[slices.Index(s.Turns, first):]), elsewhere), nil
}

func (s *subject) firstToUndo(request wire.UndoRequest) (*turn, error) {
	if request.Turn != 0 {
		return s.turn(request.Turn)
	}
	for _, t := range slices.Backward(s.Turns) {
		if t.Files == 0 && t.incomplete() {
			// It may well be the turn that is meant, so an earlier one must be asked for by its number.
			return nil, wire.Errorf(
				wire.Conflict,
				"There is nothing to undo of the last turn. %s",
				warnings([]*turn{t}),
			)
		}
		if t.Left == 0 || request.Path == "" && t.onlyForeignLeft() {
			continue
		}
		edits, err := s.editsToUndo(t, request.Path)
		if err != nil || len(edits) > 0 {
			return t, err
		}
	}
	return nil, s.nothingToUndo(request)
}

func (s *subject) nothingToUndo(request wire.UndoRequest) error {
	switch {
	case request.Path != "":
		return wire.Errorf(wire.NotFound, "There is no change to %q to undo.", request.Path)
	case s.Problem != "":
		return wire.Errorf(wire.Limit, "There is nothing to undo. %s", s.Problem)
	case request.Turn != 0:
		return wire.Errorf(wire.Conflict, "Turn %d changed no file, or has been undone already.", request.Turn)
	}
	return wire.Errorf(wire.NotFound, "There is no change to undo.")
}

// checkReversible refuses turns that may hold the owner's edits.
func checkReversible(turns []*turn) error {
	for _, t := range turns {
		if t.Overran && t.Left > 0 {
			return wire.Errorf(wire.Conflict,
				"Turn %d may hold edits of your own, so it is not undone as a whole. Undo its files one by one.",
				t.Number)
		}
	}
	if len(turns) == 1 && turns[0].onlyForeignLeft() {
		return wire.Errorf(wire.Conflict,
			"What is left of turn %d is probably your own work, so it is not undone as a whole. "+
				"Undo its files one by one.", turns[0].Number)
	}
	return nil
}

// editsToUndo returns the edits of a turn that still stand. With a path, those are the edits of that file
// and of the folders above it.
func (s *subject) editsToUndo(t *turn, path string) ([]snapshot.Edit, error) {
	if t.Left == 0 {
		return nil, nil
	}
	c, err := s.change(t.Change)
	if err != nil {
		return nil, err
	}
	edits := slices.DeleteFunc(c.Edits, func(edit snapshot.Edit) bool { return t.Undone[edit.Path] })
	if path == "" {
		return edits, nil
	}
	f, err := c.file(path)
	if err != nil || t.Undone[f.To] {
		return nil, nil
	}
	return slices.DeleteFunc(edits, func(edit snapshot.Edit) bool {
		if edit.TouchesFile() {
			return edit.Path != f.From && edit.Path != f.To
		}
		return !holds(edit.Path, f.From) && !holds(edit.Path, f.To)
	}), nil
}

func (s *subject) proposeUndo(request wire.UndoRequest) (*undo, wire.UndoPreview, error) {
	var none wire.UndoPreview
	turns, err := s.turnsToUndo(request)
	if err != nil {
		return nil, none, err
	}
	if err := checkReversible(turns); err != nil && request.Path == "" {
		return nil, none, err
	}

	u := &undo{Turns: map[int][]string{}}
	var reversal []snapshot.Edit
	spared := map[string]string{}
	for _, t := range slices.Backward(turns) {
		edits, err := s.editsToUndo(t, request.Path)
		if err != nil {
			return nil, none, err
		}
		for _, edit := range edits {
			reversed := edit.Reversed()
			reversed.Brought = edit.Brought
			reversal = append(reversal, reversed)
			if t.Foreign[edit.Path] && request.Path == "" {
				spared[edit.Path] = "It was saved while none of the agent's tools ran, probably by you"
			}
			if edit.TouchesFile() {
				u.Turns[t.Number] = append(u.Turns[t.Number], edit.Path)
			}
		}
	}
	if len(u.Turns) == 0 {
		return nil, none, s.nothingToUndo(request)
	}
	u.Dir = turns[0].Dir
	u.What = nameOfUndo(slices.Sorted(maps.Keys(u.Turns)), request.Path)

	p, err := s.plan(u.Dir, reversal, spared, false)
	if err != nil {
		return nil, none, err
	}
	u.follow(p)
	if len(u.Turns) == 0 && len(p.overlaps) == 0 {
		first := slices.Min(slices.Collect(maps.Keys(p.kept)))
		return nil, none, wire.Errorf(wire.Conflict, "Nothing of %s can be undone. %s is left alone. %s.",
			u.What, markup.OneLine(first), p.kept[first])
	}
	preview, err := s.preview(u, p)
	preview.Title = "Undo " + u.What
	preview.Warning = warnings(turns)
	return u, preview, err
}

func nameOfUndo(turns []int, path string) string {
	name := fmt.Sprintf("turn %d", turns[0])
	if len(turns) > 1 {
		name = fmt.Sprintf("turns %d to %d", turns[0], turns[len(turns)-1])
	}
	if path != "" {
		return markup.OneLine(path) + " in " + name
	}
	return name
}

// proposeRedo never refuses. Where the owner has since edited the same lines, their file stays, and the
// agent's is put beside it.
func (s *subject) proposeRedo(wire.UndoRequest) (*undo, wire.UndoPreview, error) {
	if len(s.Undos) == 0 {
		return nil, wire.UndoPreview{}, wire.Errorf(wire.NotFound, "There is no undo to redo.")
	}
	last := s.Undos[len(s.Undos)-1]
	var edits []snapshot.Edit
	for _, step := range last.Steps {
		edits = append(edits, step.Reversed())
	}
	// The undo itself may have brought back the rule that ignores a file.
	p, err := s.plan(last.Dir, edits, nil, true)
	if err != nil {
		return nil, wire.UndoPreview{}, err
	}
	for _, edit := range edits {
		if clash, found := p.overlaps[edit.Path]; found {
			p.kept[edit.Path] = strings.TrimSuffix(clash.reason, ".")
		}
		if p.leaves(edit.Path) && edit.After.Stored() {
			p.kept[edit.Path] += ", so the agent's version goes to " + p.putBeside(edit.Path, edit.After)
		}
	}
	clear(p.overlaps)

	u := &undo{Redo: true, What: last.What, Dir: last.Dir, Turns: maps.Clone(last.Turns)}
	u.follow(p)
	preview, err := s.preview(u, p)
	preview.Title = "Redo " + u.What
	return u, preview, err
}

func (s *subject) preview(u *undo, p *plan) (wire.UndoPreview, error) {
	view := wire.UndoPreview{Files: []wire.UndoFile{}, Overlaps: []wire.Overlap{}, LeftOut: leftOut(nil)}
	for _, step := range u.Steps {
		if !step.TouchesFile() {
			continue
		}
		next := wire.UndoFile{Path: markup.OneLine(step.Path), Verb: "Change"}
		switch {
		case !step.After.Stored():
			next.Verb = "Delete"
		case !step.Before.Stored():
			next.Verb = "Restore"
		case p.merged[step.Path]:
			next.Detail = "Later edits stay"
		}
		view.Files = append(view.Files, next)
	}
	view.Summary = undoSummary(u, len(view.Files), len(p.kept))
	for _, path := range slices.Sorted(maps.Keys(p.kept)) {
		kept := wire.UndoFile{Path: markup.OneLine(path), Verb: "Keep", Detail: markup.OneLine(p.kept[path])}
		view.Files = append(view.Files, kept)
	}

	overlapping := slices.Sorted(maps.Keys(p.overlaps))
	if len(overlapping) > 0 {
		view.Summary = fmt.Sprintf("Nothing is undone, because later edits overlap in %s. "+
			"Undo those first, or undo the other files one by one.", some(overlapping))
	}
	for i, path := range overlapping {
		next := wire.Overlap{Path: markup.OneLine(path), Reason: markup.OneLine(p.overlaps[path].reason)}
		since := snapshot.Edit{Path: path, Before: p.overlaps[path].expected, After: p.present.At(path)}
		if i < shownOverlaps {
			err := s.diff([]snapshot.Edit{since}, func(_, _ snapshot.Edit, rows []markup.Row) error {
				next.Lines = drawn(path, rows[:min(len(rows), overlapLines)])
				return nil
			})
			if err != nil {
				return view, err
			}
		}
		view.Overlaps = append(view.Overlaps, next)
	}
	return view, nil
}

// The first few overlaps come with the start of their diffs.
const (
	shownOverlaps = 10
	overlapLines  = 40
)

func undoSummary(u *undo, files, kept int) string {
	if files == 0 && kept == 0 {
		return "The files are like that already."
	}
	text := "This changes " + words.Count(files, "file")
	if kept > 0 {
		text += fmt.Sprintf(", and leaves %d alone", kept)
	}
	if u.Redo {
		return text + ". What you have edited since the undo stays."
	}
	return text + ". What you edited before and after the agent's work stays."
}
