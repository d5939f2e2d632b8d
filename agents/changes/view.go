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

const stillWorking = "The agent is working. Wait for it to finish, or stop it."

// Change describes what an agent did to the files.
func (k *Keeper) Change(who Subject, request wire.ChangeRequest) (wire.Change, error) {
	return ask(k, who, func(s *subject) (wire.Change, error) {
		if s.run != nil {
			return s.runView(request)
		}
		return s.sessionView(request)
	})
}

// selection is the change that a request means, and the turns that it comes from.
type selection struct {
	*change
	turns []*turn // Oldest first.
	all   bool
	// blended are the files of all turns in which the owner's edits could not be told from the agent's.
	blended []string
}

func (s *subject) selected(request wire.ChangeRequest) (selection, error) {
	switch {
	case request.Checkpoint != "":
		return selection{}, wire.Errorf(wire.Invalid, "Only a run has checkpoints.")
	case request.All && request.Turn != 0:
		return selection{}, wire.Errorf(wire.Invalid, "Ask for one turn or for all, and not for both.")
	case request.All:
		return s.allTurns()
	case request.Turn != 0:
		t, err := s.turn(request.Turn)
		if err != nil {
			return selection{}, err
		}
		return s.oneTurn(t)
	}

	last := s.lastTurn(anyTurn)
	if last == nil {
		return selection{change: &change{}}, nil
	}
	newest, err := s.oneTurn(last)
	earlier := s.lastTurn(hasFiles)
	if earlier == nil || err == nil && len(newest.Files) > 0 {
		return newest, err
	}
	return s.oneTurn(earlier)
}

// oneTurn returns a turn's change, or what there is of it so far.
func (s *subject) oneTurn(t *turn) (chosen selection, err error) {
	chosen = selection{change: &change{Dir: t.Dir}, turns: []*turn{t}}
	switch {
	case t.Problem != "":
	case t.running():
		var now snapshot.Snapshot
		now, err = s.keeper.take(t.Dir)
		if err == nil {
			chosen.change, err = s.between(t.Before, now)
		}
	default:
		chosen.change, err = s.change(t.Change)
	}
	return chosen, err
}

// turnsFrom returns the finished turns from a number on that worked where the last one did.
func (s *subject) turnsFrom(number int) (turns []*turn) {
	last := s.lastTurn(hasFiles)
	if last == nil {
		last = s.lastTurn(anyTurn)
	}
	for _, t := range s.Turns {
		if t.Number >= number && t.Dir == last.Dir && !t.running() {
			turns = append(turns, t)
		}
	}
	return turns
}

// standing returns the edits of some turns that are not undone, by path and oldest first.
func (s *subject) standing(turns []*turn) (paths []string, edits map[string][]snapshot.Edit, err error) {
	edits = map[string][]snapshot.Edit{}
	for _, t := range turns {
		if t.Left == 0 {
			continue
		}
		c, err := s.change(t.Change)
		if err != nil {
			return nil, nil, err
		}
		for _, edit := range c.Edits {
			if t.Undone[edit.Path] || !edit.TouchesFile() {
				continue
			}
			if edits[edit.Path] == nil {
				paths = append(paths, edit.Path)
			}
			edit = snapshot.Edit{Path: edit.Path, Before: asFile(edit.Before), After: asFile(edit.After)}
			edits[edit.Path] = append(edits[edit.Path], edit)
		}
	}
	slices.Sort(paths)
	return paths, edits, nil
}

// allTurns joins the turns into one change. It works back from each file's last state, which leaves out
// what the owner did between the turns.
func (s *subject) allTurns() (selection, error) {
	chosen := selection{change: &change{}, turns: s.turnsFrom(1), all: true}
	paths, edits, err := s.standing(chosen.turns)
	if err != nil || len(chosen.turns) == 0 {
		return chosen, err
	}
	var joined snapshot.Difference
	for _, path := range paths {
		steps := edits[path]
		after := steps[len(steps)-1].After
		before := after
		for _, step := range slices.Backward(steps) {
			var overlap string
			before, overlap, err = s.resolve(before, step.Reversed())
			if err != nil {
				return chosen, err
			}
			if overlap != "" {
				before = steps[0].Before
				chosen.blended = append(chosen.blended, path)
				break
			}
		}
		if before != after {
			joined.Edits = append(joined.Edits, snapshot.Edit{Path: path, Before: before, After: after})
		}
	}
	chosen.change, err = s.changeOf(chosen.turns[0].Dir, joined)
	return chosen, err
}

// shown returns a change's files and totals.
func shown(c *change) wire.Change {
	view := wire.Change{ID: c.ID, Files: []wire.ChangedFile{}, Turns: []wire.Turn{}, LeftOut: []string{}}
	for _, f := range c.Files {
		view.Files = append(view.Files, f.Shown)
	}
	view.Added, view.Removed = c.totals()
	view.Summary = summary(len(c.Files), view.Added, view.Removed)
	return view
}

func summary(files, added, removed int) string {
	switch {
	case files == 0:
		return "No file changed"
	case added+removed == 0:
		return words.Count(files, "file")
	}
	return fmt.Sprintf("%s, +%d -%d", words.Count(files, "file"), added, removed)
}

func (s *subject) sessionView(request wire.ChangeRequest) (wire.Change, error) {
	chosen, err := s.selected(request)
	if err != nil {
		return wire.Change{}, err
	}
	view := shown(chosen.change)
	view.Working = s.keeper.atWork(s.name, "")
	view.LeftOut = leftOut(chosen.Missed)
	view.Warning = s.warning(chosen, request.Turn == 0)
	for _, t := range s.Turns {
		if hasFiles(t) || t.incomplete() || t.running() {
			view.Turns = append(view.Turns, t.shown())
		}
	}
	if len(s.Undos) > 0 {
		view.Redo = s.Undos[len(s.Undos)-1].What
	}

	left := len(view.Files)
	switch {
	case len(chosen.turns) == 0:
		view.Title = "Changes"
		view.Summary = "No turn has finished yet"
	case chosen.all:
		view.Title = "All turns"
	default:
		t := chosen.turns[0]
		view.Title = t.shown().Title
		view.Turn = t.Number
		left = t.Left
		for i, f := range chosen.Files {
			view.Files[i].Undone = t.Undone[f.To]
		}
		if len(view.Files) == 0 {
			view.Summary = t.shown().Summary
		}
	}
	s.offer(&view, chosen, left)
	return view, nil
}

// offer says why a change cannot be undone or committed, as far as that is known without trying.
func (s *subject) offer(view *wire.Change, chosen selection, left int) {
	switch {
	case s.keeper.atWork(s.name, chosen.Dir):
		view.NoUndo = s.busyWords()
	case len(view.Files) == 0:
		view.NoUndo = "There is no change."
	case left == 0:
		view.NoUndo = "This turn has been undone."
	}
	view.NoCommit = view.NoUndo
	if view.NoUndo != "" {
		return
	}
	if err := checkReversible(chosen.turns); err != nil {
		view.NoUndo = err.Error()
	}
	var paths []string
	for _, f := range chosen.Files {
		paths = append(paths, f.To)
	}
	if _, err := repositoryOf(chosen.Dir, paths); err != nil {
		view.NoCommit = err.Error()
	}
}

func (s *subject) busyWords() string {
	if s.keeper.atWork(s.name, "") {
		return stillWorking
	}
	return "Another session's agent is working in this folder. Wait for it to finish, or stop it."
}

func (t *turn) shown() wire.Turn {
	view := wire.Turn{
		Number:    t.Number,
		Title:     fmt.Sprintf("Turn %d", t.Number),
		Prompt:    markup.OneLine(t.Prompt),
		Summary:   summary(t.Files, t.Added, t.Removed),
		Files:     t.Files,
		StartedAt: t.Began,
	}
	switch {
	case t.running():
		view.Status = "Working"
		view.Summary = "Not finished"
	case t.Files > 0 && t.Left == 0:
		view.Status = "Undone"
	case t.Left < t.Files:
		view.Status = "Partly undone"
	case t.incomplete():
		view.Status = "Incomplete"
	}
	if t.Files == 0 && t.incomplete() {
		view.Summary = "Not recorded"
	}
	return view
}

// warning says why a change may not be the whole truth. With later set, it covers the turns that came after.
func (s *subject) warning(chosen selection, later bool) string {
	if len(chosen.turns) == 0 {
		return markup.Visible(s.Problem)
	}
	turns := chosen.turns
	if later && !chosen.all {
		turns = s.Turns[slices.Index(s.Turns, turns[0]):]
	}
	warning := warnings(turns)
	if len(chosen.blended) > 0 {
		warning += " Your own edits between turns are shown too, in " + some(chosen.blended) + "."
	}
	return strings.TrimSpace(warning)
}

// warnings explains the marks of some turns. Of many, it gives the newest.
func warnings(turns []*turn) string {
	const most = 3
	var all []string
	for _, t := range turns {
		say := func(text string) { all = append(all, fmt.Sprintf("Turn %d %s", t.Number, text)) }
		if t.Problem != "" {
			all = slices.DeleteFunc(all, func(old string) bool { return strings.HasSuffix(old, t.Problem) })
			say("was not recorded. " + t.Problem)
		}
		if t.Late {
			say("was under way before its first snapshot, so what it did until then is missing.")
		}
		if t.Overran {
			say("ended while the helper was not watching, so it may hold later edits, such as your own.")
		}
		if len(t.Foreign) > 0 {
			say("shows edits that were saved while none of the agent's tools ran, probably by you, in " +
				some(slices.Sorted(maps.Keys(t.Foreign))) + ". Undo leaves those alone.")
		}
		if t.Shared {
			say("ran while another agent worked in this folder, and may hold that one's edits too.")
		}
	}
	return markup.Visible(strings.Join(all[max(len(all)-most, 0):], " "))
}

// leftOut says what snapshots do not cover, starting with the files that are known to have changed.
func leftOut(missed []string) (sentences []string) {
	limit := words.Bytes(snapshot.MaxFileBytes)
	if len(missed) > 0 {
		sentences = append(sentences, fmt.Sprintf("Also changed, but over %s or unreadable: %s.", limit, some(missed)))
	}
	return append(sentences, "Not covered: ignored files, installed dependencies, files over "+limit+
		", Git's own records, and anything outside the workspace.")
}

// some names the first few of some paths.
func some(paths []string) string { return firstOf(paths, 3) }

func firstOf(paths []string, most int) string {
	names := markup.OneLine(strings.Join(paths[:min(len(paths), most)], ", "))
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", names, len(paths)-most)
	}
	return names
}
