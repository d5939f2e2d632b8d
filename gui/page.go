package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// pageWidth keeps lines readable on a large display.
const pageWidth = 1040

// page is the content of one screen. Most pages embed scrollingPage, and add update.
type page interface {
	view() fyne.CanvasObject
	// update shows the window's state, and moves neither scroll nor focus.
	update()
	// enter is called when the page has come to the front.
	enter()
	// leave is called before another page, or the lock, takes its place.
	leave()
	// back handles Escape. If it returns false, the window goes to the welcome panel.
	back() bool
}

// scrollingPage is what every screen but the terminal shares: a heading, the
// states in which there is nothing to show, and a body that scrolls.
type scrollingPage struct {
	w         *window
	root      *fyne.Container
	subtitle  *kit.Label
	trouble   *kit.Alert
	placard   *kit.Placard
	body      *fyne.Container
	attention attentionButton
	scroller  *kit.Scroller
}

// newScrollingPage makes a page. Its action, beside the title, may be nil.
func newScrollingPage(w *window, title string, action fyne.CanvasObject, body ...fyne.CanvasObject) scrollingPage {
	p := scrollingPage{
		w:         w,
		subtitle:  kit.NewParagraph("", kit.Body),
		trouble:   kit.NewAlert(),
		placard:   kit.NewPlacard(),
		body:      kit.Column(16, body...),
		attention: newAttentionButton(w, false),
	}
	var demoLabel string
	if w.options.Demo {
		demoLabel = "Demo data"
	}
	demo := kit.NewBadge()
	demo.Set(demoLabel, kit.Info)

	heading := kit.Column(2, kit.Tagged(12, kit.NewLabel(title, kit.PageTitle), demo.View), p.subtitle)
	actions := kit.Grid(8, 0, p.attention.Button)
	if action != nil {
		actions.Add(action)
	}
	heading = kit.Beside(12, 170, heading, actions)

	p.placard.View.Hide()
	content := kit.Measure(pageWidth, kit.Column(16, kit.Pad(2, 4, heading), p.trouble.View, p.placard.View, p.body))
	p.scroller = kit.NewScroller(kit.Gutter(content))
	p.root = kit.Stack(p.scroller)
	return p
}

func (p *scrollingPage) view() fyne.CanvasObject { return p.root }
func (p *scrollingPage) enter()                  {}
func (p *scrollingPage) leave()                  {}
func (p *scrollingPage) back() bool              { return false }

// mayAsk reports whether update may make a request of its own. While the helper is away it may not,
// since that would start a helper which was stopped on purpose.
func (p *scrollingPage) mayAsk() bool {
	return p.w.state.loaded && p.w.state.err == nil
}

// showState shows loading and failure, and reports whether the state is known.
// An empty page shows the placard that it has set.
func (p *scrollingPage) showState(empty bool) bool {
	s := &p.w.state
	p.attention.update()
	switch {
	case s.loaded && s.err != nil:
		p.trouble.Set(kit.Sentence(s.err)+" What you see may be out of date.", kit.Danger)
	case s.loaded:
		p.trouble.Set(s.settings.ConfigProblem, kit.Warning)
	case s.err != nil:
		retry := kit.Action{Name: "Try again", Icon: kit.IconReopen, Kind: kit.Primary, Do: p.w.reload}
		p.placard.Set(kit.IconAlert, kit.Danger, "The helper cannot be reached", kit.Sentence(s.err), retry)
	default:
		p.placard.Set(kit.IconSessions, kit.Neutral, "Loading…", "Looking for your sessions.", kit.Action{})
	}
	kit.SetVisible(p.placard.View, !s.loaded || empty)
	kit.SetVisible(p.body, s.loaded && !empty)
	return s.loaded
}
