package changes

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/markup"
)

const (
	commentIDLength = 6
	quoteRunes      = 200
)

// comment is a remark on one line of one version of a file.
type comment struct {
	ID, Change string
	Dir, Path  string
	File       snapshot.File // The version that Line counts in.
	Line       int
	Removed    bool
	Quote      string
	Text       string
}

func checkComment(text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"))
	if text == "" {
		return "", wire.Errorf(wire.Invalid, "A comment needs some words.")
	}
	if len(text) > wire.MaxCommentBytes {
		return "", wire.Errorf(wire.Invalid, "A comment may have at most %d bytes.", wire.MaxCommentBytes)
	}
	return text, nil
}

// AddComment keeps a comment until it is sent.
func (k *Keeper) AddComment(who Subject, request wire.NewComment) (wire.Comment, error) {
	return ask(k, who, func(s *subject) (wire.Comment, error) {
		if len(s.Comments) >= wire.MaxComments {
			return wire.Comment{}, wire.Errorf(
				wire.Limit,
				"%d comments are waiting. Send those first.",
				wire.MaxComments,
			)
		}
		added, err := s.newComment(request)
		if err != nil {
			return wire.Comment{}, err
		}
		views, err := s.place([]*comment{added})
		if err != nil {
			return wire.Comment{}, err
		}
		s.Comments = append(s.Comments, added)
		return views[0], s.save()
	})
}

func (s *subject) newComment(request wire.NewComment) (*comment, error) {
	text, err := checkComment(request.Text)
	if err != nil {
		return nil, err
	}
	c, err := s.changeOrDefault(request.Change)
	if err != nil {
		return nil, err
	}
	f, err := c.file(request.Path)
	if err != nil {
		return nil, err
	}
	added := &comment{
		ID: strings.ToLower(rand.Text()[:commentIDLength]), Change: c.ID, Dir: c.Dir, Path: f.To,
		File: f.New, Line: request.Line, Removed: request.Removed && request.Line != 0, Text: text,
	}
	if added.Line == 0 {
		return added, nil
	}

	if added.Removed {
		added.File = f.Old
	}
	contents, err := s.store.Get(added.File.ID)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(strings.Lines(string(contents)))
	if added.Line < 0 || added.Line > len(lines) || f.Shown.Kind != wire.TextChange {
		return nil, wire.Errorf(wire.Invalid, "%s has no line %d.", f.Shown.Path, added.Line)
	}
	line := strings.TrimSpace(strings.TrimPrefix(lines[added.Line-1], "\uFEFF"))
	added.Quote = markup.Visible(fmt.Sprintf("%.*s", quoteRunes, line))
	return added, nil
}

func (s *subject) changeOrDefault(id string) (*change, error) {
	switch {
	case id != "":
		return s.change(id)
	case s.run != nil:
		return s.runChange("")
	}
	chosen, err := s.selected(wire.ChangeRequest{})
	return chosen.change, err
}

// EditComment replaces a comment's text.
func (k *Keeper) EditComment(who Subject, id, text string) error {
	text, err := checkComment(text)
	if err != nil {
		return err
	}
	return k.alterComment(who, id, func(s *subject, i int) { s.Comments[i].Text = text })
}

// RemoveComment discards a comment.
func (k *Keeper) RemoveComment(who Subject, id string) error {
	return k.alterComment(who, id, func(s *subject, i int) { s.Comments = slices.Delete(s.Comments, i, i+1) })
}

func (k *Keeper) alterComment(who Subject, id string, alter func(s *subject, i int)) error {
	return <-k.enqueue(who.folder(), func(s *subject) error {
		i := slices.IndexFunc(s.Comments, func(c *comment) bool { return c.ID == id })
		if i < 0 {
			return wire.Errorf(wire.NotFound, "There is no comment %q. It may have been sent.", id)
		}
		alter(s, i)
		return s.save()
	})
}

// Comments lists those that have not been sent.
func (k *Keeper) Comments(who Subject) ([]wire.Comment, error) {
	return ask(k, who, func(s *subject) ([]wire.Comment, error) { return s.place(s.Comments) })
}

// place finds each comment's line in its file as that is now.
func (s *subject) place(comments []*comment) ([]wire.Comment, error) {
	views := []wire.Comment{}
	if len(comments) == 0 {
		return views, nil
	}
	present := s.presentFiles()
	diffs := map[snapshot.Edit][]markup.Row{}
	for _, c := range comments {
		since := snapshot.Edit{Before: c.File, After: present(c)}
		if _, known := diffs[since]; !known && c.Line != 0 {
			err := s.diff([]snapshot.Edit{since}, func(_, _ snapshot.Edit, rows []markup.Row) error {
				diffs[since] = rows
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
		line, survives := follow(c.Line, diffs[since])
		isComparable := since.Before.ID == since.After.ID || len(diffs[since]) > 0
		views = append(views, c.shown(line, survives && isComparable))
	}
	return views, nil
}

// presentFiles returns a function that finds a comment's file. One that cannot be found counts as absent.
func (s *subject) presentFiles() func(*comment) snapshot.File {
	if s.run == nil {
		return func(c *comment) snapshot.File {
			files, _ := s.store.Look(c.Dir, []string{c.Path}, true)
			return files.At(c.Path)
		}
	}
	now, err := s.runChange("")
	return func(c *comment) snapshot.File {
		if err != nil {
			return snapshot.File{}
		}
		for _, edit := range now.Edits {
			if edit.Path == c.Path {
				return edit.After
			}
		}
		// The run no longer changes the file, so it is as it was before.
		then, err := s.change(c.Change)
		if err != nil {
			return snapshot.File{}
		}
		f, _ := then.file(c.Path)
		return f.Old
	}
}

// follow returns the number that a line has after a diff, if it is still there.
func follow(line int, rows []markup.Row) (int, bool) {
	shift := 0
	for _, row := range rows {
		if row.Old == line {
			return row.New, row.Kind == wire.SameLine
		}
		if row.Old > line {
			break
		}
		if row.Kind == wire.SameLine {
			shift = row.New - row.Old
		}
	}
	return line + shift, true
}

func (c *comment) shown(line int, survives bool) wire.Comment {
	path := markup.OneLine(c.Path)
	view := wire.Comment{
		ID: c.ID, Change: c.Change, Path: path, Line: c.Line, Removed: c.Removed,
		Place: path, Quote: c.Quote, Text: markup.Visible(c.Text),
	}
	if c.Line == 0 {
		return view
	}
	view.Changed = survives == c.Removed // A removed line has changed if it is back.
	switch {
	case survives:
		view.Place = fmt.Sprintf("%s:%d", path, line)
	case c.Removed:
		view.Place = fmt.Sprintf("%s:%d (removed)", path, c.Line)
	default:
		view.Place = fmt.Sprintf("%s:%d", path, c.Line)
	}
	if view.Changed {
		view.Status = "Its line has changed"
	}
	return view
}

// SendComments gives send all comments as one text, after some words of the owner's. They are kept if it fails.
func (k *Keeper) SendComments(who Subject, preface string, send func(text string) error) error {
	k.sending.Lock()
	defer k.sending.Unlock()
	comments, err := k.Comments(who)
	if err != nil {
		return err
	}
	if len(comments) == 0 {
		return wire.Errorf(wire.NotFound, "There are no comments to send.")
	}
	// Sending a prompt takes a snapshot, so it cannot be done within a job.
	if err := send(compose(preface, comments)); err != nil {
		return err
	}
	return <-k.enqueue(who.folder(), func(s *subject) error {
		s.Comments = slices.DeleteFunc(s.Comments, func(c *comment) bool {
			isSent := func(sent wire.Comment) bool { return sent.ID == c.ID && sent.Text == markup.Visible(c.Text) }
			return slices.ContainsFunc(comments, isSent)
		})
		return s.save()
	})
}

// commentsHeading starts the text in which comments are sent.
const commentsHeading = "Address these comments on your changes."

func compose(preface string, comments []wire.Comment) string {
	var text strings.Builder
	if preface := strings.TrimSpace(preface); preface != "" {
		text.WriteString(preface + "\n\n")
	}
	text.WriteString(commentsHeading)
	for i, c := range comments {
		fmt.Fprintf(&text, "\n\n%d. %s", i+1, words.Inert(c.Place))
		if c.Changed {
			text.WriteString(" (the line has changed since)")
		}
		if c.Quote != "" {
			text.WriteString("\n> " + words.Inert(c.Quote) + "\n")
		}
		text.WriteString("\n" + c.Text)
	}
	return text.String()
}
