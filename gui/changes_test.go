package gui

import (
	"context"
	"image"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/internal/display/inspect"
)

var errNoRoom = wire.Errorf(wire.Storage, "The disk is full.")

func wantRequests[T any](d *desk, method string, want ...T) {
	d.T.Helper()
	if diff := cmp.Diff(want, requestsOf[T](d, method)); diff != "" {
		d.T.Errorf("%s (-want +got):\n%s", method, diff)
	}
}

func TestEachStateOfChangesFits(t *testing.T) {
	overlap := wire.Overlap{
		Path:   "src/api.ts",
		Reason: "You changed the same lines afterwards.",
		Lines:  guitest.Diff(wire.DiffRequest{}).Lines[:5],
	}
	states := []struct {
		name    string
		prepare func(*desk)
		taps    []string
		shows   []string
	}{
		{"diff", nil, nil, []string{"8443", "After: 96 × 64", "Moved from serve.sh", "Now executable", "Not text"}},
		{"loading", func(d *desk) {
			d.interceptWith(func(ctx context.Context, method string) error {
				if method == "Change" {
					<-ctx.Done()
				}
				return ctx.Err()
			})
		}, nil, []string{"Loading…"}},
		{
			"failed",
			func(d *desk) { d.helper.Fail("Change", errNoRoom) },
			nil,
			[]string{"The disk is full", "Try again"},
		},
		{"failed page", func(d *desk) { d.helper.Fail("Diff", errNoRoom) }, nil, []string{"The disk is full"}},
		{"empty", func(d *desk) {
			d.helper.Answer(
				"Change",
				wire.Change{Summary: "No turn has changed a file.", LeftOut: []string{"Not ignored ones."}},
			)
		}, nil, []string{"No turn has changed a file", "Not ignored ones"}},
		{"working", func(d *desk) {
			d.answerChangeWith(func(c *wire.Change) {
				c.Warning = "The first snapshot came late, so some edits may be missing."
				c.NoUndo = "Codex is working. Stop it, or wait, before you undo."
				c.Redo = "turn 1"
			})
			d.answerComments(wire.Comment{
				ID:     "1",
				Change: "c1",
				Place:  "src/api.ts:4",
				Quote:  "const a = 1",
				Text:   "Why?",
				Status: "Its line has changed",
			})
		}, nil, []string{"came late", "Codex is working", "Redo", "const a = 1", "line has changed", "Send 1"}},
		{"turns", nil, []string{"Choose a turn"}, []string{"All turns", "Read the table"}},
		{"earlier turn", nil, []string{"Choose a turn", "Turn 1"}, []string{"Undo this and later turns"}},
		{"undo", nil, []string{"Undo"}, []string{"Your own edits stay"}},
		{"overlap", func(d *desk) {
			preview := wire.UndoPreview{
				Title:    "Undo turn 1",
				Summary:  "Nothing changes.",
				Overlaps: []wire.Overlap{overlap},
			}
			d.helper.Answer("PreviewUndo", preview)
		}, []string{"Choose a turn", "Turn 1", "Undo"}, []string{"the same lines", "Undo later turns too"}},
		{"commit", nil, []string{"Commit"}, []string{"Commit 5 files"}},
	}
	guitest.AtEachTextSize(t, func(t *testing.T) {
		for _, state := range states {
			guitest.Run(t, state.name, func(w *guitest.Window) {
				d := newDesk(w)
				if state.prepare != nil {
					state.prepare(d)
				}
				d.resizeTo(image.Pt(1440, 1800))
				d.openChanges()
				d.Tap(state.taps...)
				d.See(state.shows...)
				d.Fits()
			})
		}
	})
}

func TestTheKeyboardNeverHidesTheLineBeingCommentedOn(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		guitest.Run(t, "line", func(w *guitest.Window) {
			d := newDesk(w)
			d.openChanges()
			d.Tap("src/api.ts")
			d.touchLine("8443")
			d.Type("Why this port?")
			d.showKeyboard()
			for _, size := range inspect.DesignSizes {
				d.resizeTo(size)
				line := d.itemShowing("8443")
				firstRow := line.Bounds.Min.Add(image.Pt(0, 14))
				if !line.Bounds.Min.In(line.View) || !firstRow.In(line.View) {
					d.T.Errorf("at %v the line is at %v, and only %v is in view", size, line.Bounds, line.View)
				}
			}
			d.Fits()
		})
	})
}

func TestCommentsAreWrittenEditedRemovedAndSentTogether(t *testing.T) {
	guitest.Run(t, "story", func(w *guitest.Window) {
		d := newDesk(w)
		d.openChanges()
		d.touchLine("8443")
		d.Type("Keep this")
		d.Tap("Move up")
		d.touchLine("import { nextHighTide }") // That saves the first.
		d.Type("Unused")
		d.Tap("Save", "Comment on this file")
		d.Type("Never mind")
		d.Tap("Discard")
		subject := wire.Subject{Session: "notes"}
		wantRequests(
			d,
			"AddComment",
			wire.NewComment{
				Subject: subject,
				Change:  "c2",
				Path:    "src/api.ts",
				Line:    40,
				Removed: true,
				Text:    "Keep this",
			},
			wire.NewComment{Subject: subject, Change: "c2", Path: "src/api.ts", Line: 2, Text: "Unused"},
		)

		above, comment, below := d.itemShowing("8080"), d.itemShowing("Keep this"), d.itemShowing("8443")
		if comment.Bounds.Min.Y < above.Bounds.Max.Y || comment.Bounds.Max.Y > below.Bounds.Min.Y {
			d.T.Errorf("the comment is at %v, and its line at %v", comment.Bounds, above.Bounds)
		}

		d.Tap("Keep this")
		d.Type(" port")
		d.Escape()
		d.See("Keep this port", "Send 2 comments")
		d.Tap("Unused", "Remove", "Send 1 comment")
		wantRequests(d, "SendComments", wire.SendComments{Subject: subject})
		d.SeeNo("Keep this", "Unused", "Send")
	})
}

func TestTypedTextSurvivesLeavingAndFailure(t *testing.T) {
	guitest.Run(t, "leaving", func(w *guitest.Window) {
		d := newDesk(w)
		d.openChanges()
		d.touchLine("8443")
		d.Type("Half a thou")
		d.Tap("Home")
		d.window.terminal.showTab(guitest.Sessions()[1], changesTab)
		d.See("Half a thou", "Send 1 comment")
	})
	guitest.Run(t, "refused", func(w *guitest.Window) {
		d := newDesk(w)
		d.helper.Fail("AddComment", errNoRoom)
		d.openChanges()
		d.touchLine("8443")
		d.Type("Two\nlines")
		d.Tap("Save")
		d.See("The disk is full")
		d.window.withdraw() // As the lock does.
		d.window.terminal.showTab(guitest.Sessions()[1], changesTab)
		d.touchLine("8443")
		d.Type("!")
		if text := d.itemShowing("Your comment").Value; text != "Two\nlines!" {
			d.T.Errorf("the editor holds %q", text)
		}
	})
	guitest.Run(t, "commit", func(w *guitest.Window) {
		d := newDesk(w)
		d.openChanges()
		d.Tap("Commit", "Commit message")
		d.Type(" table")
		d.Tap("Cancel", "Commit", "Commit 5 files")
		d.See("Committed as 1a2b3c4 on main")
		turn := wire.ChangeRequest{Subject: wire.Subject{Session: "notes"}, Turn: 2}
		wantRequests(
			d,
			"Commit",
			wire.CommitRequest{ChangeRequest: turn, Message: "Serve the tide table", Preview: "p1"},
		)
	})
}

func TestEachUndoTakesTwoTapsAndNamesItsPreview(t *testing.T) {
	guitest.Run(t, "story", func(w *guitest.Window) {
		d := newDesk(w)
		d.answerChangeWith(func(c *wire.Change) { c.Redo = "turn 2" })
		d.openChanges()
		d.Tap("Undo", "Undo 2 files")
		d.Tap("Undo src/api.ts", "Undo 2 files")
		d.Tap("Redo", "Redo 2 files")
		d.Tap("Choose a turn", "Turn 1")
		d.Tap("Undo this and later turns", "Undo 2 files")
		wantRequests(d, "Undo",
			wire.UndoRequest{Session: "notes", Turn: 2, Preview: "u1"},
			wire.UndoRequest{Session: "notes", Turn: 2, Path: "src/api.ts", Preview: "u1"},
			wire.UndoRequest{Session: "notes", Redo: true, Preview: "u1"},
			wire.UndoRequest{Session: "notes", Turn: 1, Since: true, Preview: "u1"})

		d.Tap("Undo")
		d.helper.Fail("Undo", wire.Errorf(wire.Conflict, "The files have changed since the preview."))
		d.helper.Answer("PreviewUndo", wire.UndoPreview{Files: []wire.UndoFile{{Path: "src/api.ts"}}})
		d.Tap("Undo 2 files")
		d.See("have changed since the preview", "Undo 1 file")
	})
}

func TestALongDiffIsFetchedAsItScrolls(t *testing.T) {
	guitest.Run(t, "scroll", func(w *guitest.Window) {
		d := newDesk(w)
		d.openChanges()
		d.Tap(guitest.LongFile)
		d.See("tide 1")
		if pages := len(d.helper.Calls("Diff")); pages > 3 {
			d.T.Errorf("%d pages were fetched to show the start", pages)
		}
		d.scrollDiff(10, 600)
		d.See("tide 310")
		d.SeeNo("Loading…", "tide 20 ", "8443")
		d.Tap("src/api.ts")
		d.See("8443")
	})
}

func TestADiffCanBeReadAndCommentedOnByKeyboard(t *testing.T) {
	guitest.Run(t, "keys", func(w *guitest.Window) {
		d := newDesk(w)
		d.openChanges()
		press := func(key fyne.KeyName, times int) {
			for range times {
				d.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
				d.Settle()
			}
		}
		d.Tap("Comment on this file")
		d.Type("First")
		d.Tap("Move down", "Move down", "Save")
		if lines := requestsOf[wire.NewComment](d, "AddComment"); len(lines) != 1 || lines[0].Line != 2 {
			d.T.Errorf("the comments are %+v", lines)
		}

		press(fyne.KeyTab, 1)
		for tabs := 0; d.Look().Focus() != "Comment on this file" && tabs < 40; tabs++ {
			press(fyne.KeyTab, 1)
		}
		press(fyne.KeyDown, 30)
		d.See("tide 100")
		press(fyne.KeyPageDown, 3)
		d.See("tide 200")
	})
}

func TestNewWorkLeavesTheReadersPlaceAlone(t *testing.T) {
	guitest.Run(t, "hold", func(w *guitest.Window) {
		d := newDesk(w)
		d.openChanges()
		d.Tap(guitest.LongFile)
		d.scrollDiff(3, 333)
		d.touchLine("tide 60")
		d.Type("Is this")
		before := d.itemShowing("tide 60").Bounds
		holds := func(when string) {
			d.T.Helper()
			if now := d.itemShowing("tide 60").Bounds; now != before || d.Look().Focus() != "Your comment" {
				d.T.Errorf("%s the line went from %v to %v, and the focus to %q", when, before, now, d.Look().Focus())
			}
		}

		d.answerChangeWith(func(c *wire.Change) { c.Files = c.Files[1:]; c.ID = "c2 again" })
		d.agentChanges(1)
		holds("when the turn changed")

		d.answerChangeWith(func(c *wire.Change) { c.Turn, c.Title, c.ID = 3, "Turn 3", "c3" })
		d.agentChanges(2)
		holds("when another turn came")
		d.SeeNo("Turn 3")

		d.helper.Away(errAway)
		holds("when the helper left")
		d.helper.Changed()
		d.Tap("Save", "Show the latest turn")
		d.See("Turn 3", "8443")
	})
}
