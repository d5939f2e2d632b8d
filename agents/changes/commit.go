package changes

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/git"
	"archipelago-terminal/internal/markup"
)

// PreviewCommit says what a commit of a session's change would hold.
func (k *Keeper) PreviewCommit(who Subject, request wire.ChangeRequest) (wire.CommitPreview, error) {
	return ask(k, who, func(s *subject) (wire.CommitPreview, error) {
		_, preview, err := s.proposeCommit(request)
		return preview, err
	})
}

// Commit commits the agent's edits alone. What the owner has edited or staged stays as it is, even in the same file.
func (k *Keeper) Commit(who Subject, request wire.CommitRequest) (wire.CommitPreview, error) {
	return ask(k, who, func(s *subject) (wire.CommitPreview, error) {
		stale := wire.Errorf(wire.Conflict,
			"The repository has changed since that preview, so nothing was committed. Look at it again.")
		d, preview, err := s.proposeCommit(request.ChangeRequest)
		if err != nil {
			return preview, err
		}
		if request.Preview != "" && request.Preview != preview.ID {
			return preview, stale
		}
		if message := strings.TrimSpace(strings.TrimPrefix(request.Message, "\uFEFF")); message != "" {
			preview.Message = strings.ReplaceAll(message, "\r\n", "\n")
		}
		id, err := d.Commit(d.commit, d.stage, preview.Message+"\n")
		if errors.Is(err, git.ErrMoved) {
			return preview, stale
		}
		preview.Commit = fmt.Sprintf("%.10s", id)
		return preview, err
	})
}

// draft is a commit that is being worked out. Its paths are from the repository's top.
type draft struct {
	*git.Partial
	subject       *subject
	commit, stage map[string]git.Blob
	stored        map[snapshot.Edit]string // The repository's id for a path and its After.
}

// repositoryOf returns the top of the one repository that holds some files of a workspace.
func repositoryOf(dir string, paths []string) (string, error) {
	tops := map[string]string{}
	first := snapshot.Top(filepath.Dir(filepath.Join(dir, paths[0])))
	for _, path := range paths {
		folder := filepath.Dir(filepath.Join(dir, path))
		if _, known := tops[folder]; !known {
			tops[folder] = snapshot.Top(folder)
		}
		if tops[folder] != first {
			return "", wire.Errorf(wire.Conflict, "%s and %s are not in the same Git repository. "+
				"Commit them in a terminal.", markup.OneLine(paths[0]), markup.OneLine(path))
		}
	}
	if first == "" {
		return "", wire.Errorf(wire.Conflict, "This folder is not in a Git repository. `git init` makes it one.")
	}
	return first, nil
}

func (s *subject) proposeCommit(request wire.ChangeRequest) (*draft, wire.CommitPreview, error) {
	var none wire.CommitPreview
	if s.run != nil {
		return nil, none, wire.Errorf(wire.Invalid, "A run is committed when it lands.")
	}
	chosen, err := s.selected(request)
	if err != nil {
		return nil, none, err
	}
	if s.keeper.atWork(s.name, chosen.Dir) {
		return nil, none, wire.Errorf(wire.Busy, "%s", s.busyWords())
	}
	paths, edits, err := s.standing(chosen.turns)
	if err != nil {
		return nil, none, err
	}
	if len(paths) == 0 {
		return nil, none, wire.Errorf(wire.NotFound, "There is no change to commit.")
	}
	top, err := repositoryOf(chosen.Dir, paths)
	if err != nil {
		return nil, none, err
	}
	repository := git.Repository{Dir: top}
	d, err := s.newDraft(repository)
	if err != nil {
		return nil, none, err
	}
	present, err := s.store.Look(chosen.Dir, paths, false)
	if err != nil {
		return nil, none, err
	}

	var changes []git.BlobChange
	for _, path := range paths {
		if present.At(path).Kind == snapshot.Ignored {
			continue // It has been ignored since, as a file of secrets would be.
		}
		name := strings.TrimPrefix(filepath.Join(chosen.Dir, path), top+"/")
		if err := d.add(name, edits[path]); err != nil {
			return nil, none, explainOverlap(err, path, chosen.all)
		}
		if blob, changed := d.commit[name]; changed {
			changes = append(changes, git.BlobChange{Path: path, Old: d.Committed[name], New: blob})
		}
	}
	if len(changes) == 0 {
		return nil, none, wire.Errorf(wire.Conflict, "This change has been committed already.")
	}
	preview, err := s.previewCommit(repository, changes, chosen.turns)
	preview.ID = digest(d.Head, preview.Branch, changes)
	return d, preview, err
}

func (s *subject) newDraft(repository git.Repository) (*draft, error) {
	partial, err := repository.Partial()
	if busy, ok := errors.AsType[*git.BusyError](err); ok {
		return nil, wire.Errorf(wire.Conflict,
			"The repository is in the middle of a %s. Finish that in a terminal first.", busy.Operation)
	}
	return &draft{
		Partial: partial, subject: s,
		commit: map[string]git.Blob{}, stage: map[string]git.Blob{}, stored: map[snapshot.Edit]string{},
	}, err
}

var errStaged = errors.New("the change overlaps what is staged")

func explainOverlap(err error, path string, all bool) error {
	path = markup.OneLine(path)
	switch {
	case errors.Is(err, errStaged):
		return wire.Errorf(wire.Conflict,
			"You have staged other edits to the same lines of %s. Commit or unstage those first.", path)
	case !errors.Is(err, git.ErrConflict):
		return err
	case all:
		return wire.Errorf(wire.Conflict,
			"The change to %s builds on edits that are not committed. Commit that file in a terminal first.", path)
	}
	return wire.Errorf(wire.Conflict, "The change to %s builds on edits that are not committed. "+
		"Commit all turns together, or commit that file in a terminal first.", path)
}

// add makes the agent's edits to a file in what is committed, and in what is staged.
func (d *draft) add(name string, edits []snapshot.Edit) error {
	committed, err := d.applyAll(name, d.Committed[name], edits)
	if err != nil || committed == d.Committed[name] {
		return err
	}
	d.commit[name] = committed
	if d.Staged[name] == d.Committed[name] {
		d.stage[name] = committed
		return nil
	}
	d.stage[name], err = d.applyAll(name, d.Staged[name], edits)
	if errors.Is(err, git.ErrConflict) {
		return errStaged
	}
	return err
}

func (d *draft) applyAll(name string, blob git.Blob, edits []snapshot.Edit) (git.Blob, error) {
	for i, edit := range edits {
		next, err := d.apply(name, blob, edit)
		isMade := func(later snapshot.Edit) bool {
			result, err := d.apply(name, blob, later)
			return err == nil && result == blob
		}
		if errors.Is(err, git.ErrConflict) && slices.ContainsFunc(edits[i+1:], isMade) {
			continue // A later edit to the same lines has been committed, and this one with it.
		}
		if err != nil {
			return blob, err
		}
		blob = next
	}
	return blob, nil
}

// apply makes one edit in a file of the repository's. The error is git.ErrConflict if it does not fit.
func (d *draft) apply(name string, current git.Blob, edit snapshot.Edit) (git.Blob, error) {
	to, err := d.blob(name, edit.After)
	if err != nil {
		return current, err
	}
	from := git.Blob{Mode: d.mode(edit.Before), ID: current.ID}
	if edit.Before.ID.String() != current.ID { // Otherwise there is no need to ask Git.
		from, err = d.blob(name, edit.Before)
		if err != nil {
			return current, err
		}
	}

	result := to
	if from.Mode == to.Mode && current.Mode != "" && (current.Mode == git.LinkMode) == (to.Mode == git.LinkMode) {
		result.Mode = current.Mode
	}
	switch {
	case current.ID == from.ID || current.ID == to.ID:
	case from.ID == to.ID && current.ID != "":
		result.ID = current.ID
	case current.ID == "" || edit.Before.Kind != snapshot.Regular || edit.After.Kind != snapshot.Regular:
		return current, git.ErrConflict
	default:
		result.ID, err = d.merge(current.ID, from.ID, to.ID)
	}
	if result.ID == "" {
		return git.Blob{}, err
	}
	return result, err
}

func (d *draft) merge(ids ...string) (string, error) {
	var texts [][]byte
	for _, id := range ids {
		text, err := d.Read(id)
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	merged, err := d.subject.store.Merge(texts[0], texts[1], texts[2])
	if err != nil {
		return "", err
	}
	return d.Store("", merged)
}

func (d *draft) mode(f snapshot.File) string {
	switch {
	case f.Kind == snapshot.Link:
		return git.LinkMode
	case f.Kind != snapshot.Regular:
		return ""
	case f.Perm&0o100 != 0 && d.KeepsModes:
		return git.ProgramMode
	}
	return git.PlainMode
}

// blob returns a file as the repository would store it.
func (d *draft) blob(name string, f snapshot.File) (git.Blob, error) {
	if !f.Stored() {
		return git.Blob{}, nil
	}
	key := snapshot.Edit{Path: name, After: f}
	if d.stored[key] == "" {
		contents, err := d.subject.store.Get(f.ID)
		if err != nil {
			return git.Blob{}, err
		}
		if f.Kind == snapshot.Link {
			name = "" // No filter applies to a link.
		}
		d.stored[key], err = d.Store(name, contents)
		if err != nil {
			return git.Blob{}, err
		}
	}
	return git.Blob{Mode: d.mode(f), ID: d.stored[key]}, nil
}

func (s *subject) previewCommit(
	repository git.Repository, changes []git.BlobChange, turns []*turn,
) (preview wire.CommitPreview, err error) {
	edits, err := s.adopt(repository, changes)
	if err != nil {
		return preview, err
	}
	c, err := s.changeOf("", snapshot.Difference{Edits: edits})
	if err != nil {
		return preview, err
	}
	view := shown(c)
	preview.Files = view.Files
	preview.Message = suggestMessage(turns, view.Files)
	preview.Branch = markup.OneLine(repository.Branch())
	preview.Summary = view.Summary + ", on " + preview.Branch + "."
	if preview.Branch == "" {
		preview.Summary = view.Summary + ", on no branch."
	}
	return preview, nil
}

// suggestMessage takes the subject from the first prompt, and lists the others below it.
func suggestMessage(turns []*turn, files []wire.ChangedFile) string {
	var prompts []string
	for _, t := range turns {
		if t.Left > 0 && t.Prompt != "" && t.Prompt != commentsHeading {
			prompts = append(prompts, markup.OneLine(t.Prompt))
		}
	}
	if len(prompts) == 0 && len(files) == 1 {
		return "Update " + files[0].Path
	}
	if len(prompts) == 0 {
		return "Update " + words.Count(len(files), "file")
	}

	message := subjectOf(prompts[0])
	if len(prompts) > 1 {
		message += "\n\n- " + strings.Join(prompts[1:], "\n- ")
	}
	return message
}

// subjectOf returns a prompt's first sentence with a capital, cut after a word if it is too long for a subject.
func subjectOf(prompt string) string {
	const subjectRunes = 72
	sentence, _, _ := strings.Cut(prompt, ". ")
	subject := fmt.Sprintf("%.*s", subjectRunes, sentence)
	if space := strings.LastIndexByte(subject, ' '); subject != sentence && space > 0 {
		subject = subject[:space]
	}
	initial, size := utf8.DecodeRuneInString(subject)
	if size == 0 {
		return prompt
	}
	return string(unicode.ToUpper(initial)) + strings.TrimRight(subject[size:], ".,")
}
