package gui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// decisionBar keeps what the owner can do next in view, below every tab of a run.
type decisionBar struct {
	page        *runPage
	view        *fyne.Container
	other, main *kit.Button
	shown       string // The digest of the last checkpoint that was reported as shown.
}

func newDecisionBar(p *runPage) *decisionBar {
	b := &decisionBar{page: p, other: fixedButton("", kit.Standard, nil), main: fixedButton("", kit.Primary, nil)}
	b.view = pinned(kit.Grid(8, 0, b.other, b.main))
	return b
}

// awaitedCheckpoint returns the checkpoint that the owner is to decide now, if there is one.
func awaitedCheckpoint(run wire.Run) (c wire.Checkpoint, found bool) {
	if i := slices.IndexFunc(run.Checkpoints, run.Awaits); i >= 0 {
		return run.Checkpoints[i], true
	}
	return c, false
}

func (b *decisionBar) update() {
	p := b.page
	other, main := p.nextSteps()
	if c, awaited := awaitedCheckpoint(p.run); awaited {
		other, main = b.decisions(c)
	}
	b.other.Become(other)
	b.main.Become(main)
	kit.SetVisible(b.view, main.Name != "" && !p.diff.editor.view.Visible())
	p.root.Layout.Layout(nil, p.root.Size())
}

// decisions offers approval only once the checkpoint's documents and its list of files have come.
func (b *decisionBar) decisions(c wire.Checkpoint) (refuse, approve kit.Action) {
	p := b.page
	refuse = kit.Action{Name: "Request changes", Do: func() { p.askRefusal(wire.ChangesRequested) }}
	refuse.Disabled = p.diff.editor.saving > 0
	approval := wire.RunAction{Action: wire.DecideRun, Decision: wire.Decision{Digest: c.Digest, Ruling: wire.Approved}}
	approve = kit.Action{Name: "Approve", Kind: kit.Primary, Do: func() {
		p.act(approval, func(err error) {
			p.w.stage.Report(err)
			if err == nil {
				p.showTab(summaryTab) // That is where the outcome appears.
			}
		})
	}}
	if p.run.LandsAfter(c.Phase) {
		approve.Name = "Approve and land"
	}
	if count := len(p.diff.comments); count > 0 {
		refuse.Name = fmt.Sprintf("Request changes (%d)", count)
		refuse.Kind = kit.Primary
		approve.Kind = kit.Standard
	}

	hasDiff := slices.ContainsFunc(c.Evidence, func(e wire.Evidence) bool { return e.Kind == "diff" })
	approve.Disabled = !p.overview.Read(c) || hasDiff && p.diff.answered.Checkpoint != c.Digest
	if !approve.Disabled && !c.Shown && b.shown != c.Digest {
		b.shown = c.Digest
		shown := wire.RunAction{Action: wire.RunShown, Decision: wire.Decision{Digest: c.Digest}}
		p.act(shown, func(error) {}) // A failure is ignored, since no decision depends on this.
	}
	return refuse, approve
}

// nextSteps returns what the owner can do while no decision is theirs. Either may have no name.
func (p *runPage) nextSteps() (other, main kit.Action) {
	if p.run.Checkout != nil {
		other = kit.Action{Name: "Open your checkout", Do: p.openTerminal}
	}
	live := slices.IndexFunc(p.run.Attempts, func(a wire.Attempt) bool { return a.Outcome == "" })
	switch {
	case live >= 0:
		main = kit.Action{Name: "Watch live", Do: func() { p.watch(p.run.Attempts[live]) }}
	case p.run.State == wire.RunHeld:
		main = kit.Action{Name: words.RunResume(p.run), Kind: kit.Primary, Do: p.askResume}
	case p.run.RevertedBy != "":
		main = kit.Action{Name: "See its revert", Do: func() { p.w.openRun(p.run.RevertedBy) }}
	}
	return other, main
}

// askRefusal asks why the work is sent back. The decision names the digest of the checkpoint on screen,
// so it cannot apply to a newer one. The comments go with a request for changes.
func (p *runPage) askRefusal(ruling wire.Ruling) {
	c, awaited := awaitedCheckpoint(p.run)
	if !awaited {
		return
	}
	decision := wire.Decision{Digest: c.Digest, Ruling: ruling}
	withComments := ruling == wire.ChangesRequested && len(p.diff.comments) > 0
	draft := "refusal " + p.id
	reason := kit.NewArea("Your reason")
	p.w.drafts.keep(draft, reason)

	about := "The agent reads this, and does the work again."
	var focus fyne.Focusable = reason
	if withComments {
		about = "The agent gets " + words.Count(len(p.diff.comments), "comment") + ", and anything that you add here."
		focus = nil
	}
	body := []fyne.CanvasObject{kit.NewParagraph(about, kit.Body), reason}
	if p.isPastBuild() {
		body = append(body, goBackSwitch(&decision, withComments))
	}

	title := "Request changes"
	if ruling == wire.Rejected {
		title = "Reject this work"
	}
	p.w.showForm(title, "Send", focus, body, func(done func(error)) {
		decision.Reason = reason.Text
		done = p.w.drafts.dropOnSuccess(draft, done)
		if withComments {
			p.sendComments(decision, done)
		} else {
			p.act(wire.RunAction{Action: wire.DecideRun, Decision: decision}, done)
		}
	}).submitOnEnter(reason)
}

// isPastBuild reports whether a delivery has left the only phase that may change the source.
func (p *runPage) isPastBuild() bool {
	build := slices.IndexFunc(p.run.Track, func(s wire.Station) bool { return s.Phase == "build" })
	return build > 0 && p.run.Track[build].State == "accepted"
}

// goBackSwitch makes a switch that sends a decision back to Build.
func goBackSwitch(decision *wire.Decision, on bool) fyne.CanvasObject {
	set := func(on bool) {
		decision.BackTo = ""
		if on {
			decision.BackTo = "build"
		}
	}
	toggle := newSwitch("Go back to Build", "Only Build changes the code. You then approve the later steps again.", set)
	toggle.Set(on)
	set(on)
	return toggle.View
}

func (p *runPage) sendComments(decision wire.Decision, done func(error)) {
	wanted := wire.SendComments{
		Subject:    p.diff.wanted.Subject,
		Text:       decision.Reason,
		Checkpoint: decision.Digest,
		BackTo:     decision.BackTo,
	}
	command(func(ctx context.Context) error { return p.w.client.SendComments(ctx, wanted) }, func(err error) {
		done(err)
		if err == nil {
			p.showTab(summaryTab)
			p.update()
		}
	})
}
