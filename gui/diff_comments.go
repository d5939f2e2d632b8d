package gui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// commentRow is a comment that has not been sent. A tap edits it.
type commentRow struct {
	comment wire.Comment
	quoted  bool // It does not stand under its line, and so shows that.
	marked  bool
}

func (r commentRow) key() string { return "comment " + r.comment.ID }

func (r commentRow) file() string {
	if r.quoted {
		return ""
	}
	return r.comment.Path
}

func (r commentRow) build(v *diffView) fyne.CanvasObject {
	c := r.comment
	parts := kit.Column(2)
	if r.quoted {
		parts.Add(kit.NewName(c.Place, kit.Tag))
	}
	if r.quoted && c.Quote != "" {
		parts.Add(kit.NewName(strings.TrimSpace(c.Quote), kit.Code))
	}
	parts.Add(rich.Prose(rich.Plain(c.Text)...))
	if c.Status != "" {
		parts.Add(kit.NewParagraph(c.Status, kit.Tag.In(kit.Warning.Text())))
	}
	glyph := kit.NewGlyph(kit.IconChat, 18, kit.Colors.Info)
	face := kit.Row(12, glyph, kit.Grow(parts), kit.NewLabel("Edit", kit.Tag.Fixed()))
	button := kit.NewTile(c.Text, kit.Standard, kit.Pad(12, 8, face), func() { v.editor.edit(c, r.key()) })
	return marked(r.marked, kit.Pad(8, 4, button))
}

// commentTarget is what the editor writes: a new comment on a spot, or one that exists.
type commentTarget struct {
	spot     diffSpot
	existing wire.Comment // Its ID is "" for a new one.
	row      string       // The key of the row that stays in view.
}

// commentEditor is docked below the diff, where scrolling cannot take it away. Leaving it in any way
// but Discard saves the comment.
type commentEditor struct {
	v    *diffView
	view *fyne.Container

	field                   *kit.Field
	up, down, discard, save *kit.Button
	buttons                 *fyne.Container
	beside                  bool // The buttons share the field's row.
	rows                    int  // How many lines the field shows.

	target commentTarget
	saving int // Requests that are in flight.
}

// The editor's margin and gaps, and the least room that it tries to leave to the diff, in lines.
const editorGap, linesAboveEditor = 6, 4

func newCommentEditor(v *diffView) *commentEditor {
	e := &commentEditor{v: v, field: kit.NewArea("Your comment")}
	e.field.OnSubmitted = func(string) { e.finish() }
	// A finger is taller than a line, so these two put a near miss right.
	e.up = fixedButton("Move up", kit.Standard, func() { e.move(-1) })
	e.down = fixedButton("Move down", kit.Standard, func() { e.move(1) })
	e.discard = fixedButton("Discard", kit.Standard, e.remove)
	e.save = fixedButton("Save", kit.Primary, e.finish)
	e.buttons = kit.Row(editorGap, e.up, e.down, e.discard, kit.Grow(e.save))

	glass := canvas.NewRectangle(kit.Colors.Bar)
	edge := kit.Divider()
	e.view = kit.Custom(func(size fyne.Size) {
		glass.Resize(size)
		kit.Place(edge, 0, 0, size.Width, 1)
		e.layout(size)
	}, glass, edge, e.field, e.buttons)
	e.view.Hide()
	return e
}

// fit shapes the editor for the whole view's size, and returns its height. It gives up its second line,
// and then all buttons but Save, rather than hide the line that is being commented on.
func (e *commentEditor) fit(size fyne.Size) float32 {
	const besideAbove = 640
	room := size.Height - linesAboveEditor*kit.Code.LineHeight()
	e.beside = size.Width > besideAbove
	height := func(rows int) float32 {
		if rows != e.rows {
			e.rows = rows
			e.field.SetMinRowsVisible(rows)
		}
		if e.beside {
			return e.field.MinSize().Height + 2*editorGap
		}
		return e.field.MinSize().Height + kit.Sizes.Target + 3*editorGap
	}

	rows := 2
	if size.Height < 12*kit.Code.LineHeight() && !e.beside {
		rows = 1
	}
	cramped := !e.beside && height(rows) > room
	e.beside = e.beside || cramped
	isNew := e.target.existing.ID == ""
	kit.SetVisible(e.up, isNew && !cramped)
	kit.SetVisible(e.down, isNew && !cramped)
	kit.SetVisible(e.discard, !cramped)
	return height(rows)
}

func (e *commentEditor) layout(size fyne.Size) {
	inner := size.SubtractWidthHeight(2*editorGap, 2*editorGap)
	buttons := fyne.NewSize(inner.Width, kit.Sizes.Target)
	field := inner.SubtractWidthHeight(0, buttons.Height+editorGap)
	if e.beside {
		buttons.Width = e.buttons.MinSize().Width + 16
		field = inner.SubtractWidthHeight(buttons.Width+editorGap, 0)
	}
	kit.Place(e.field, editorGap, editorGap, field.Width, field.Height)
	left, top := size.Width-editorGap-buttons.Width, size.Height-editorGap-buttons.Height
	kit.Place(e.buttons, left, top, buttons.Width, buttons.Height)
}

func (e *commentEditor) marks(spot diffSpot) bool {
	return e.view.Visible() && e.target.existing.ID == "" && e.target.spot == spot
}

func (e *commentEditor) edits(c wire.Comment) bool {
	return e.view.Visible() && e.target.existing.ID == c.ID
}

// begin opens the editor for a new comment.
func (e *commentEditor) begin(spot diffSpot, row string) {
	if reason := e.v.host.offers().noComments; reason != "" {
		e.v.w.stage.Say(reason, kit.Neutral)
		return
	}
	e.open(commentTarget{spot: spot, row: row})
}

func (e *commentEditor) edit(c wire.Comment, row string) {
	e.open(commentTarget{existing: c, row: row})
}

func (e *commentEditor) open(target commentTarget) {
	if !e.view.Visible() || target != e.target {
		e.store()
		e.show(target)
	}
	// Fyne takes the focus away after a tap on something that cannot have it, so this must come later.
	go fyne.Do(func() {
		if e.view.Visible() {
			e.v.w.stage.Focus(e.field)
			e.v.w.keyboard.Summon()
		}
	})
}

func (e *commentEditor) show(target commentTarget) {
	e.target = target
	e.field.OnChanged = nil
	e.field.SetText(target.existing.Text)
	e.v.w.drafts.keep(e.draftKey(target), e.field)
	discard := "Discard"
	if target.existing.ID != "" {
		discard = "Remove"
	}
	e.discard.SetFace(discard, kit.NoIcon, kit.Standard)
	kit.SetVisible(e.view, true)
	e.v.draw()
	e.view.Refresh()
	e.reveal()
}

func (e *commentEditor) draftKey(t commentTarget) string {
	return fmt.Sprint("comment ", e.v.wanted.Subject, t.existing.ID, t.spot.path, " ", t.spot.line, t.spot.removed)
}

// reveal keeps the row that is being commented on in view.
func (e *commentEditor) reveal() {
	if e.view.Visible() {
		e.v.rows.Reveal(e.target.row)
	}
}

// move takes a new comment, with its text, to the line above or below.
func (e *commentEditor) move(step int) {
	spot, row, found := e.v.neighbour(e.target.row, step)
	if !found {
		return
	}
	target := commentTarget{spot: spot, row: row}
	delete(e.v.w.drafts, e.draftKey(e.target))
	if e.field.Text != "" {
		e.v.w.drafts[e.draftKey(target)] = e.field.Text
	}
	e.show(target)
}

// remove discards a new comment, or removes one that exists.
func (e *commentEditor) remove() {
	e.field.SetText("")
	e.finish()
}

// finish saves the comment and closes the editor, if that is open.
func (e *commentEditor) finish() {
	if !e.view.Visible() {
		return
	}
	e.store()
	e.view.Hide()
	e.v.w.Canvas().Unfocus()
	e.v.w.keyboard.Review()
	e.v.draw()
}

// store gives the helper what is in the open editor. The text stays a draft until the helper has it.
func (e *commentEditor) store() {
	if !e.view.Visible() {
		return
	}
	w, target, typed := e.v.w, e.target, e.field.Text
	key := e.draftKey(target)
	text := strings.TrimSpace(typed)
	if text == target.existing.Text {
		delete(w.drafts, key)
		return
	}

	subject := e.v.wanted.Subject
	e.saving++
	command(func(ctx context.Context) error { return target.store(ctx, w, subject, text) }, func(err error) {
		e.saving--
		w.stage.Report(err)
		if w.drafts[key] == typed && (err == nil || text == "") {
			delete(w.drafts, key)
		}
		if err != nil && text != "" && !e.view.Visible() {
			e.show(target)
		}
		e.v.load()
	})
}

// store runs off the UI goroutine. A comment that has been emptied is removed.
func (t commentTarget) store(ctx context.Context, w *window, subject wire.Subject, text string) error {
	switch {
	case t.existing.ID == "":
		_, err := w.client.AddComment(ctx, wire.NewComment{
			Subject: subject,
			Change:  t.spot.change,
			Path:    t.spot.path,
			Line:    t.spot.line,
			Removed: t.spot.removed,
			Text:    text,
		})
		return err
	case text == "":
		return w.client.RemoveComment(ctx, subject, t.existing.ID)
	}
	return w.client.EditComment(ctx, subject, t.existing.ID, text)
}
