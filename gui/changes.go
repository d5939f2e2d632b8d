package gui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

const changesTab tab = "Changes"

// turnsAtOnce is how many more turns each "Show earlier turns" lists.
const turnsAtOnce = 20

func changedFiles(s wire.Session) int {
	if s.Agent == nil {
		return 0
	}
	return s.Agent.ChangedFiles
}

// changesView shows what a session's agent changed, turn by turn, and lets the owner comment, undo and commit.
type changesView struct {
	w       *window
	session string
	diff    *diffView

	seen    agentProgress // What the change on screen was asked for at.
	inFront bool
	// reading is set once a change has been on screen during this visit, and holding once the view has
	// stayed on it though a later turn came.
	reading, holding bool
	sending          bool

	picker             *kit.Button
	title, summary     *kit.Label
	foot               *fyne.Container
	refusal            *kit.Label
	newer              *kit.Button
	undo, redo, commit *kit.Button
	send               *kit.Button
}

// agentProgress differs whenever a session's changes may.
type agentProgress struct {
	revision  int
	attention wire.Attention
	reachable bool
}

func newChangesView(w *window, s wire.Session) sessionView {
	v := &changesView{
		w:       w,
		session: s.ID,
		title:   kit.NewName("", kit.Strong),
		summary: kit.NewName("", kit.Caption),
		refusal: kit.NewListing("", kit.Caption.Fixed()).Centred(),
	}
	titles := kit.Column(0, v.title, v.summary)
	face := kit.Pad(8, 2, kit.Row(8, kit.Grow(titles), kit.NewGlyph(kit.IconDown, 16, kit.Colors.Secondary)))
	v.picker = kit.NewTile("Choose a turn", kit.Quiet, face, v.pickTurn)

	v.newer = fixedButton("Show the latest turn", kit.Standard, func() { v.choose(wire.ChangeRequest{}) })
	v.undo = fixedButton("Undo", kit.Standard, func() { v.askUndo(wire.UndoRequest{}) })
	v.redo = fixedButton("Redo", kit.Standard, func() { v.askUndo(wire.UndoRequest{Redo: true}) })
	v.commit = fixedButton("Commit", kit.Standard, v.askCommit)
	v.send = fixedButton("", kit.Primary, v.sendComments)
	buttons := kit.Grid(8, 0, v.undo, v.redo, v.commit)
	v.foot = pinned(kit.Column(8, v.refusal, v.newer, kit.Beside(8, 150, buttons, v.send)))

	v.diff = newDiffView(w, wire.Subject{Session: s.ID}, diffHost{
		head:    v.picker,
		foot:    v.foot,
		admit:   v.admit,
		changed: v.showControls,
		offers:  v.offers,
		undo:    v.askUndo,
	})
	return v
}

// fixedButton makes a button that does not grow with the text size, for a bar that must leave room to read.
func fixedButton(name string, kind kit.Kind, onTap func()) *kit.Button {
	button := kit.NewSegment(name, onTap)
	button.SetFace(name, kit.NoIcon, kind)
	return button
}

func (v *changesView) view() fyne.CanvasObject { return v.diff.root }
func (v *changesView) back() bool              { return v.diff.back() }

func (v *changesView) update(s wire.Session) {
	now := agentProgress{reachable: v.w.state.err == nil}
	if s.Agent != nil {
		now.revision = s.Agent.ChangesRevision
		now.attention = s.Agent.Attention
	}
	if v.inFront && now == v.seen {
		return
	}
	v.inFront = true
	v.seen = now
	if now.reachable {
		v.diff.load()
	} else if !v.diff.loaded {
		v.diff.err = v.w.state.err
	}
	v.diff.draw()
}

// leave saves an open comment. The next visit is to the latest turn, unless the owner chose another.
func (v *changesView) leave() {
	v.diff.editor.finish()
	v.inFront = false
	v.reading = false
	if v.holding {
		v.holding = false
		v.diff.wanted.Turn = 0
	}
}

// admit keeps a later turn from taking the place of one that the owner is in the middle of.
func (v *changesView) admit(next wire.Change) bool {
	d := v.diff
	engaged := v.reading && (d.editor.view.Visible() || d.rows.View.Offset() > 0 || v.w.stage.Covered())
	v.reading = v.inFront
	if !engaged || d.change.Turn == 0 || next.Turn <= d.change.Turn {
		return true
	}
	v.holding = true
	d.wanted.Turn = d.change.Turn
	d.load()
	return false
}

func (v *changesView) offers() diffOffers {
	change := v.diff.change
	later := func(turn wire.Turn) bool {
		return turn.Number > change.Turn && turn.Files > 0 && turn.Status != "Undone"
	}
	return diffOffers{
		undoFile:  change.NoUndo == "",
		undoSince: change.NoUndo == "" && change.Turn > 0 && slices.ContainsFunc(change.Turns, later),
	}
}

func (v *changesView) showControls() {
	d := v.diff
	change := d.change
	editing := d.editor.view.Visible()
	hasFiles := len(change.Files) > 0

	var status string
	for _, turn := range change.Turns {
		if turn.Number == change.Turn {
			status = turn.Status
		}
	}
	v.title.SetText(words.Dotted(cmp.Or(change.Title, "Turns"), status))
	v.summary.SetText(change.Summary)
	kit.SetVisible(v.picker, len(change.Turns) > 0)

	undo := "Undo"
	if d.wanted.All {
		undo = "Undo all"
	}
	v.undo.SetFace(undo, kit.NoIcon, kit.Standard)
	v.undo.SetDisabled(!hasFiles || change.NoUndo != "")
	v.commit.SetDisabled(!hasFiles || change.NoCommit != "")
	v.redo.SetDisabled(change.Working)
	kit.SetVisible(v.redo, change.Redo != "")
	v.refusal.SetText(cmp.Or(change.NoUndo, change.NoCommit))
	kit.SetVisible(v.refusal, hasFiles && v.refusal.Text() != "")
	kit.SetVisible(v.newer, v.holding)

	v.send.SetFace("Send "+words.Count(len(d.comments), "comment"), kit.NoIcon, kit.Primary)
	v.send.SetDisabled(v.sending || d.editor.saving > 0)
	kit.SetVisible(v.send, len(d.comments) > 0)
	kit.SetVisible(v.foot, !editing && (hasFiles || change.Redo != "" || len(d.comments) > 0))
}

func (v *changesView) choose(wanted wire.ChangeRequest) {
	wanted.Session = v.session
	v.holding = false
	v.diff.choose(wanted)
}

// pickTurn lists the turns, the latest first.
func (v *changesView) pickTurn() {
	var layer *kit.Layer
	row := func(title, about, prompt string, wanted wire.ChangeRequest) *kit.Button {
		text := kit.Column(0, kit.NewParagraph(title, kit.Strong), kit.NewParagraph(about, kit.Caption))
		if prompt != "" {
			text.Add(kit.NewName(quoted(prompt), kit.Body))
		}
		return kit.NewTile(title, kit.Destination, kit.Pad(12, 8, text), func() {
			layer.Close()
			v.choose(wanted)
		})
	}
	all := row("All turns", "Everything that has not been undone", "", wire.ChangeRequest{All: true})
	all.SetSelected(v.diff.wanted.All)
	rows := kit.Column(2, all)

	turns := v.diff.change.Turns
	left := len(turns)
	more := kit.NewButton("Show earlier turns", kit.IconDown, kit.Standard, nil)
	more.OnTap = func() {
		for range min(left, turnsAtOnce) {
			left--
			turn := turns[left]
			wanted := wire.ChangeRequest{Turn: turn.Number}
			if left == len(turns)-1 && turn.Files > 0 {
				wanted.Turn = 0 // The view then goes on to follow the agent.
			}
			about := words.Dotted(turn.Status, turn.Summary, words.Ago(turn.StartedAt, time.Now()))
			button := row(turn.Title, about, turn.Prompt, wanted)
			button.SetSelected(turn.Number == v.diff.change.Turn)
			rows.Add(button)
		}
		kit.SetVisible(more, left > 0)
	}
	more.OnTap()
	layer = v.w.stage.ShowDialog(kit.Dialog{Title: "Turns", Body: []fyne.CanvasObject{rows, more}})
}

func (v *changesView) sendComments() {
	count := words.Count(len(v.diff.comments), "comment")
	wanted := wire.SendComments{Subject: v.diff.wanted.Subject}
	v.sending = true
	v.showControls()
	command(func(ctx context.Context) error { return v.w.client.SendComments(ctx, wanted) }, func(err error) {
		v.sending = false
		v.w.stage.Report(err)
		if err != nil {
			v.showControls()
			return
		}
		v.w.stage.Confirm("Sent " + count)
		v.diff.comments = nil
		v.choose(wire.ChangeRequest{}) // The agent's answer will be the latest turn.
	})
}
