package gui

import (
	"context"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

const gitStep = "git"

// gitOffer offers Git's step of setup where commits are about to be made. It is hidden if Git has
// a name already, or if the owner has skipped that step.
type gitOffer struct {
	w        *window
	view     *fyne.Container
	nameless bool
}

// newGitOffer makes the offer. back returns to where it was shown, once the step is closed.
func newGitOffer(w *window, back func()) *gitOffer {
	o := &gitOffer{w: w}
	why := kit.NewParagraph("Git does not know your name yet, so commits cannot carry it.", kit.Body)
	decline := kit.NewButton("Not now", kit.NoIcon, kit.Quiet, func() {
		w.skipStep(gitStep, func() { o.setNameless(false) })
	})
	accept := kit.NewButton("Give your name", kit.NoIcon, kit.Standard, func() {
		w.stage.CloseLayers()
		w.offerStep(gitStep, back)
	})
	o.view = kit.Inset(kit.Beside(12, 240, why, kit.Grid(8, 0, decline, accept)))
	o.view.Hide()

	if w.state.step(gitStep).Open() {
		fetch := func(ctx context.Context) (wire.Form, error) { return w.client.StepForm(ctx, gitStep) }
		request(fetch, func(form wire.Form, err error) { o.setNameless(err == nil && form.NeedsAnswer()) })
	}
	return o
}

func (o *gitOffer) setNameless(nameless bool) {
	o.nameless = nameless
	o.update()
	o.w.stage.Arrange()
}

func (o *gitOffer) update() {
	kit.SetVisible(o.view, o.nameless && o.w.state.step(gitStep).Open())
}
