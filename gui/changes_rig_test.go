package gui

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
	"archipelago-terminal/internal/display/inspect"
)

// requestsOf returns the request of each call of a method so far.
func requestsOf[T any](d *desk, method string) (requests []T) {
	for _, args := range d.helper.Calls(method) {
		requests = append(requests, decoded[T](args[0]))
	}
	return requests
}

// answerChanges gives every session and run the sample change, and keeps comments as the helper does.
func (d *desk) answerChanges() {
	d.answerChangeWith(func(*wire.Change) {})
	d.helper.Handle(
		"Diff",
		func(args ...any) (any, error) { return guitest.Diff(decoded[wire.DiffRequest](args[0])), nil },
	)
	d.helper.Handle("ChangedImage", func(args ...any) (any, error) {
		if decoded[wire.ImageRequest](args[0]).Before {
			return string(guitest.Picture(48, 48)), nil
		}
		return string(guitest.Picture(96, 64)), nil
	})
	d.helper.Answer("PreviewUndo", wire.UndoPreview{
		ID:      "u1",
		Title:   "Undo turn 2",
		Summary: "2 files go back. Your own edits stay.",
		Files:   []wire.UndoFile{{Path: "src/api.ts", Verb: "Restore"}, {Path: guitest.LongFile, Verb: "Delete"}},
	})
	d.helper.Answer("Undo", wire.UndoPreview{})
	commit := wire.CommitPreview{ID: "p1", Branch: "main", Message: "Serve the tide", Files: guitest.Change().Files}
	commit.Summary = "5 files, on main."
	d.helper.Answer("PreviewCommit", commit)
	commit.Commit = "1a2b3c4"
	d.helper.Answer("Commit", commit)
	d.answerComments()
}

// answerChangeWith answers with the sample change, as the turn that was asked for, after an edit.
func (d *desk) answerChangeWith(edit func(*wire.Change)) {
	d.helper.Handle("Change", func(args ...any) (any, error) {
		change := guitest.Change()
		edit(&change)
		if turn := decoded[wire.ChangeRequest](args[0]).Turn; turn > 0 {
			change.Turn = turn
			change.ID = fmt.Sprint("c", turn)
			change.Title = fmt.Sprint("Turn ", turn)
		}
		return change, nil
	})
}

func (d *desk) answerComments(comments ...wire.Comment) {
	var mu sync.Mutex
	handle := func(method string, do func(args []any) any) {
		d.helper.Handle(method, func(args ...any) (any, error) {
			mu.Lock()
			defer mu.Unlock()
			return do(args), nil
		})
	}
	named := func(id any) func(wire.Comment) bool {
		return func(c wire.Comment) bool { return c.ID == id }
	}
	handle("Comments", func([]any) any { return slices.Clone(comments) })
	handle("AddComment", func(args []any) any {
		c := decoded[wire.NewComment](args[0])
		kept := wire.Comment{ID: c.Text, Change: c.Change, Path: c.Path, Line: c.Line, Removed: c.Removed, Text: c.Text}
		comments = append(comments, kept)
		return kept
	})
	handle("EditComment", func(args []any) any {
		comments[slices.IndexFunc(comments, named(args[1]))].Text = fmt.Sprint(args[2])
		return ""
	})
	handle("RemoveComment", func(args []any) any {
		comments = slices.DeleteFunc(comments, named(args[1]))
		return ""
	})
	handle("SendComments", func([]any) any {
		comments = nil
		return ""
	})
}

// openChanges opens the Changes of the sample session that has an agent.
func (d *desk) openChanges() {
	d.open(Sessions)
	d.agentChanges(0)
	d.window.terminal.showTab(guitest.Sessions()[1], changesTab)
	d.Settle()
}

// agentChanges announces that the session's turns have changed.
func (d *desk) agentChanges(revision int) {
	sessions := guitest.Sessions()
	sessions[1].Recording = ""
	sessions[1].Agent.ChangedFiles = len(guitest.Change().Files)
	sessions[1].Agent.ChangesRevision = revision
	d.helper.Answer("List", sessions)
	d.helper.Changed()
	d.Settle()
}

// touchLine taps the first line of a diff that contains text.
func (d *desk) touchLine(text string) {
	d.T.Helper()
	d.Settle()
	for _, located := range kit.Locate(d.Stage.Front()) {
		line, isText := located.Object.(*rich.Text)
		if !isText || !strings.Contains(line.String(), text) {
			continue
		}
		for _, ancestor := range located.Ancestors {
			if touchable, ok := ancestor.Object.(*kit.Touchable); ok {
				touchable.OnTap(fyne.Position{})
				d.Settle()
				return
			}
		}
	}
	d.T.Fatalf("there is no line %q among %q", text, d.Look().Names())
}

// itemShowing returns the first item whose name contains text.
func (d *desk) itemShowing(text string) inspect.Item {
	d.T.Helper()
	view := d.Look()
	i := slices.IndexFunc(view.Items, func(item inspect.Item) bool { return strings.Contains(item.Name, text) })
	if i < 0 {
		d.T.Fatalf("%q is not among %q", text, view.Names())
	}
	return view.Items[i]
}

func (d *desk) resizeTo(size image.Point) {
	d.Resize(fyne.NewSize(float32(size.X), float32(size.Y)))
	d.Settle()
}

// diffRows returns the scroller of the session's diff.
func (d *desk) diffRows() *kit.Scroller {
	return d.window.terminal.views[changesTab].(*changesView).diff.rows.View
}

// scrollDiff moves the diff as a finger would, a little at a time.
func (d *desk) scrollDiff(steps int, step float32) {
	for range steps {
		d.diffRows().ScrollTo(d.diffRows().Offset() + step)
		d.Settle()
	}
}
