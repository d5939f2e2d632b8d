package gui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// A preview lists this many files and overlaps, and counts the rest.
const filesPreviewed, overlapsPreviewed = 40, 10

// askUndo previews an undo of the change on screen, or a redo.
func (v *changesView) askUndo(wanted wire.UndoRequest) {
	wanted.Session = v.session
	if !wanted.Redo {
		wanted.Turn = v.diff.change.Turn
		wanted.All = v.diff.wanted.All
	}
	v.previewUndo(wanted, nil)
}

// previewUndo shows what would be done. refused, if set, is why an earlier preview was not carried out.
func (v *changesView) previewUndo(wanted wire.UndoRequest, refused error) {
	fetch := func(ctx context.Context) (wire.UndoPreview, error) { return v.w.client.PreviewUndo(ctx, wanted) }
	request(fetch, func(preview wire.UndoPreview, err error) {
		switch {
		case !v.mayPreview():
		case err != nil:
			v.w.stage.Report(err)
		case len(preview.Overlaps) > 0:
			v.showOverlaps(wanted, preview)
		default:
			v.confirmUndo(wanted, preview).problem.SetError(refused)
		}
	})
}

// mayPreview is false for the answer to a second tap, and for one that comes after the owner has left.
func (v *changesView) mayPreview() bool { return v.inFront && !v.w.stage.Covered() }

func (v *changesView) confirmUndo(wanted wire.UndoRequest, preview wire.UndoPreview) *form {
	warning := kit.NewAlert().Quoting()
	warning.Set(preview.Warning, kit.Warning)
	files := previewList(preview.Files, filesPreviewed, func(file wire.UndoFile) fyne.CanvasObject {
		fate := kit.NewLabel("to "+strings.ToLower(file.Verb), kit.Caption)
		row := kit.Row(8, kit.Grow(kit.NewName(file.Path, kit.Control)), fate)
		if file.Detail == "" {
			return row
		}
		return kit.Column(0, row, kit.NewListing(file.Detail, kit.Caption))
	})
	summary := kit.NewListing(preview.Summary, kit.Body)
	body := []fyne.CanvasObject{summary, warning.View, kit.Inset(files), captions(preview.LeftOut)}

	verb, outcome := "Undo", "Undone"
	if wanted.Redo {
		verb, outcome = "Redo", "Redone"
	}
	agreed := wanted
	agreed.Preview = preview.ID
	undo := func(ctx context.Context) (wire.UndoPreview, error) { return v.w.client.Undo(ctx, agreed) }
	return v.w.showForm(
		preview.Title,
		verb+" "+words.Count(len(preview.Files), "file"),
		nil,
		body,
		func(done func(error)) {
			request(undo, func(_ wire.UndoPreview, err error) {
				v.diff.load()
				if wire.KindOf(err) == wire.Conflict { // The files have changed, so the owner must look again.
					done(nil)
					v.previewUndo(wanted, err)
					return
				}
				done(err)
				if err == nil {
					v.w.stage.Confirm(outcome)
				}
			})
		},
	)
}

// showOverlaps says why an undo cannot be done.
func (v *changesView) showOverlaps(wanted wire.UndoRequest, preview wire.UndoPreview) {
	summary := kit.NewAlert().Quoting()
	summary.Set(preview.Summary, kit.Warning)
	overlaps := previewList(preview.Overlaps, overlapsPreviewed, func(overlap wire.Overlap) fyne.CanvasObject {
		parts := kit.Column(4, kit.NewName(overlap.Path, kit.Strong), kit.NewListing(overlap.Reason, kit.Body))
		if len(overlap.Lines) > 0 {
			parts.Add(rich.Diff(rich.Highest(overlap.Lines), overlap.Lines...))
		}
		return parts
	})

	var layer *kit.Layer
	leave := kit.NewButton("Leave it as it is", kit.NoIcon, kit.Standard, func() { layer.Close() })
	buttons := []fyne.CanvasObject{leave}
	if !wanted.Redo && !wanted.Since && v.offers().undoSince {
		wanted.Since = true
		buttons = append(buttons, kit.NewButton("Undo later turns too", kit.IconUndo, kit.Standard, func() {
			layer.Close()
			v.previewUndo(wanted, nil)
		}))
	}
	body := []fyne.CanvasObject{summary.View, overlaps}
	layer = v.w.stage.ShowDialog(kit.Dialog{Title: preview.Title, Wide: true, Body: body, Buttons: buttons})
}

// previewList draws the first items, and counts the others.
func previewList[T any](items []T, most int, draw func(T) fyne.CanvasObject) fyne.CanvasObject {
	list := kit.Column(12)
	for _, item := range items[:min(len(items), most)] {
		list.Add(draw(item))
	}
	if len(items) > most {
		list.Add(kit.NewParagraph(fmt.Sprintf("And %d more.", len(items)-most), kit.Caption))
	}
	return list
}

// askCommit previews a commit of the change on screen.
func (v *changesView) askCommit() {
	wanted := v.diff.wanted
	wanted.Turn = v.diff.change.Turn
	v.previewCommit(wanted, nil)
}

func (v *changesView) previewCommit(wanted wire.ChangeRequest, refused error) {
	fetch := func(ctx context.Context) (wire.CommitPreview, error) { return v.w.client.PreviewCommit(ctx, wanted) }
	request(fetch, func(preview wire.CommitPreview, err error) {
		switch {
		case !v.mayPreview():
		case err != nil:
			v.w.stage.Report(err)
		default:
			v.confirmCommit(wanted, preview).problem.SetError(refused)
		}
	})
}

func (v *changesView) confirmCommit(wanted wire.ChangeRequest, preview wire.CommitPreview) *form {
	draft := fmt.Sprint("commit ", wanted)
	message := kit.NewArea("Commit message")
	message.SetText(preview.Message)
	v.w.drafts.keep(draft, message)
	files := previewList(preview.Files, filesPreviewed, func(file wire.ChangedFile) fyne.CanvasObject {
		return kit.Row(8, kit.Grow(kit.NewName(file.Path, kit.Control)), lineCounts(file))
	})
	summary := kit.NewListing(preview.Summary+" Nothing is pushed.", kit.Body)
	body := []fyne.CanvasObject{message, summary, kit.Inset(files)}

	f := v.w.showForm("Commit", "Commit "+words.Count(len(preview.Files), "file"), nil, body, func(done func(error)) {
		if strings.TrimSpace(message.Text) == "" {
			done(wire.Errorf(wire.Invalid, "Write a message that says what the commit does."))
			return
		}
		agreed := wire.CommitRequest{ChangeRequest: wanted, Message: message.Text, Preview: preview.ID}
		commit := func(ctx context.Context) (wire.CommitPreview, error) { return v.w.client.Commit(ctx, agreed) }
		request(commit, func(made wire.CommitPreview, err error) {
			v.diff.load()
			if wire.KindOf(err) == wire.Conflict {
				done(nil)
				v.previewCommit(wanted, err)
				return
			}
			done(err)
			if err == nil {
				delete(v.w.drafts, draft)
				v.w.stage.Say("Committed as "+made.Commit+" on "+made.Branch+".", kit.Success)
			}
		})
	})
	f.submitOnEnter(message)
	return f
}
