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

// stepOrigin is where the owner opened a step, which decides how it is numbered and what follows it.
type stepOrigin int

const (
	fromList stepOrigin = iota
	fromPath
	fromElsewhere
)

// stepView draws any step from the helper's form. A refresh changes its state and progress, and never
// what was typed.
type stepView struct {
	page    *setupPage
	w       *window
	id      string
	origin  stepOrigin
	view    *fyne.Container
	form    wire.Form
	answers *answerForm

	position, title, summary *kit.Label
	state                    *kit.Badge
	result                   *kit.Alert
	content, buttons         *fyne.Container
	run, skip                *kit.Button
	progress                 *progressView

	step    wire.Step
	refusal error // Why the last request failed before the step began.
	asked   bool  // A run that this view started is not over.
}

func newStepView(page *setupPage, id string, origin stepOrigin) *stepView {
	w := page.w
	v := &stepView{
		page:     page,
		w:        w,
		id:       id,
		origin:   origin,
		position: kit.NewParagraph("", kit.Tag),
		title:    kit.NewParagraph("", kit.DialogTitle),
		summary:  kit.NewParagraph("", kit.Body),
		state:    kit.NewBadge(),
		result:   kit.NewAlert(),
		content:  kit.Column(16, kit.NewLabel("Loading…", kit.Caption)),
	}
	v.progress = newProgressView(w, func() {
		command(func(ctx context.Context) error { return w.client.CancelStep(ctx, id) }, w.stage.Report)
	})
	v.run = kit.NewButton("Save", kit.NoIcon, kit.Primary, v.start)
	v.skip = kit.NewButton("Skip", kit.NoIcon, kit.Standard, func() { w.skipStep(id, v.moveOn) })
	v.buttons = kit.Grid(8, 0, v.skip, v.run)

	back := kit.NewIconButton("Close this step", kit.IconLeft, func() { page.back() })
	naming := kit.Column(0, v.position, kit.Tagged(8, v.title, v.state.View))
	heading := kit.Row(8, back, kit.Grow(naming))
	v.view = kit.Card(kit.Column(16, heading, v.summary, v.content, v.result.View, v.progress.view, v.buttons))
	v.load()
	return v
}

func (v *stepView) load() {
	fetch := func(ctx context.Context) (wire.Form, error) { return v.w.client.StepForm(ctx, v.id) }
	request(fetch, func(form wire.Form, err error) {
		v.refusal = err
		v.content.Objects = nil
		if err == nil {
			v.form = form
			v.answers = newAnswerForm(v.w, form.Fields, v.run.Tap)
			v.content.Objects = append(describeForm(form), v.answers.view)
			if form.Note != "" {
				v.content.Objects = append(v.content.Objects, kit.NewParagraph(form.Note, kit.Caption))
			}
			if v.id == networkStep && v.w.state.node.Installed {
				join := kit.NewButton("Join Wi-Fi", kit.NoIcon, kit.Standard, v.w.showWiFi)
				v.content.Objects = slices.Insert(v.content.Objects, 0, fyne.CanvasObject(join))
			}
		}
		v.content.Refresh()
		v.show(v.step)
	})
}

func describeForm(form wire.Form) (parts []fyne.CanvasObject) {
	if len(form.Facts) > 0 {
		parts = append(parts, kit.Inset(factList(form.Facts)))
	}
	if code, err := kit.NewQRCode(form.QR); form.QR != "" && err == nil {
		parts = append(parts, code, kit.NewParagraph("Scan it with an SSH app on your phone.", kit.Caption).Centred())
	}
	return parts
}

func factList(facts []wire.Fact) *fyne.Container {
	list := kit.Column(12)
	for _, fact := range facts {
		list.Add(kit.Labelled(fact.Label, kit.NewParagraph(fact.Value, kit.Control)))
	}
	return list
}

func (v *stepView) show(step wire.Step) {
	v.step = step
	v.position.SetText(v.positionWords())
	kit.SetVisible(v.position, v.position.Text() != "")
	v.title.SetText(step.Title)
	v.summary.SetText(step.Summary)
	state, tone, _ := stepLook(step.State)
	v.state.Set(state, tone)
	if v.refusal != nil {
		v.result.SetError(v.refusal)
	} else {
		v.result.Set(step.Detail, tone)
	}
	running := step.Progress != nil
	v.progress.show(step.Progress)
	kit.SetVisible(v.summary, !running)
	kit.SetVisible(v.content, !running)
	kit.SetVisible(v.buttons, !running)
	v.run.SetDisabled(v.asked)

	runName := v.form.Action
	if v.answers == nil {
		runName = "Try again"
	}
	v.run.SetFace(runName, kit.NoIcon, kit.Primary)
	kit.SetVisible(v.run, v.answers != nil || v.refusal != nil)

	skipName := "Skip"
	if step.State == wire.StepDone {
		skipName = "Next step"
	}
	v.skip.SetFace(skipName, kit.NoIcon, kit.Standard)
}

func (v *stepView) positionWords() string {
	var steps []wire.Step
	switch v.origin {
	case fromList:
		steps = v.w.state.steps
	case fromPath:
		steps = v.w.state.firstPath()
	case fromElsewhere:
		return ""
	}
	index := slices.IndexFunc(steps, func(s wire.Step) bool { return s.ID == v.id })
	return fmt.Sprintf("Step %d of %d", index+1, len(steps))
}

func (v *stepView) start() {
	if v.answers == nil {
		v.load()
		return
	}
	form := v.form
	answers := v.answers.values()
	v.asked = true
	v.refusal = nil
	v.show(v.step)
	signedIn(v.w, func(ctx context.Context) (string, error) {
		return v.w.client.StartStep(ctx, v.w.options.Owner, form, answers)
	}, func(ticket string, err error) {
		if err != nil {
			v.finished(wire.Step{}, err)
			return
		}
		go func() {
			step, err := v.w.client.FollowStep(context.Background(), v.id, ticket, func(wire.Progress) {})
			fyne.Do(func() { v.finished(step, err) })
		}()
	})
}

func (v *stepView) finished(step wire.Step, err error) {
	v.asked = false
	v.refusal = err
	v.show(v.step)

	switch {
	case !v.inFront():
	case step.Session != "":
		v.page.back()
		v.w.terminal.resume(step.Session)
	case err == nil && !step.Open():
		v.moveOn()
	default:
		v.w.stage.Reveal(v.buttons)
	}
}

// inFront reports whether the owner is still looking at this step. If not, the screen does not change
// when the step ends.
func (v *stepView) inFront() bool {
	return v.w.front == v.page && v.page.open == v
}

func (v *stepView) moveOn() {
	if v.inFront() {
		v.page.moveOn()
	}
}

// progressView shows a running step, and a sign-in's link and code.
type progressView struct {
	w          *window
	view       *fyne.Container
	qr, extra  *fyne.Container
	what, code *kit.Label
	meter      *kit.Meter
	link       string
}

func newProgressView(w *window, cancel func()) *progressView {
	p := &progressView{
		w:     w,
		what:  kit.NewParagraph("", kit.Control),
		code:  kit.NewParagraph("", kit.PageTitle).Centred(),
		meter: kit.NewMeter(),
		qr:    kit.Column(0),
		extra: kit.Column(12),
	}
	cancelButton := kit.NewButton("Cancel", kit.NoIcon, kit.Standard, cancel)
	// Side by side, a short screen shows all of the QR code.
	p.view = kit.Grid(16, 260, p.qr, kit.Column(12, p.what, p.meter.View, p.code, p.extra, cancelButton))
	return p
}

func (p *progressView) show(progress *wire.Progress) {
	kit.SetVisible(p.view, progress != nil)
	if progress == nil {
		return
	}
	p.what.SetText(words.Progress(*progress))
	p.code.SetText(progress.Code)
	kit.SetVisible(p.code, progress.Code != "")
	kit.SetVisible(p.meter.View, progress.Total > 0)
	if progress.Total > 0 {
		p.meter.SetProgress(float32(progress.Done) / float32(progress.Total))
	}
	if progress.Link != p.link {
		p.showLink(progress.Link)
	}
	kit.SetVisible(p.qr, len(p.qr.Objects) > 0)
	kit.SetVisible(p.extra, len(p.extra.Objects) > 0)
}

func (p *progressView) showLink(link string) {
	p.link = link
	p.qr.RemoveAll()
	p.extra.RemoveAll()
	if link == "" {
		return
	}
	if code, err := kit.NewQRCode(link); err == nil && len(link) < longestScannedLink {
		p.qr.Add(code)
		p.extra.Add(kit.NewListing(link, kit.Code).Centred())
	}
	if !p.w.options.Kiosk {
		offer := func() { p.w.terminal.console.OfferLink(link) }
		p.extra.Add(kit.NewButton("Open the link", kit.IconLink, kit.Primary, offer))
	}
}

// longestScannedLink separates the short link of a device sign-in from the long link of a browser
// sign-in, which is of no use on a phone.
const longestScannedLink = 80
