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
	// back handles Escape. If it returns false, the window leaves the page.
	back() bool
}

// headedPage is a page that embeds scrollingPage.
type headedPage interface {
	offerWayBack(to Screen)
	scrollToTop()
}

// scrollingPage is what every screen but the terminal shares: a heading, the
// states in which there is nothing to show, and a body that scrolls.
type scrollingPage struct {
	w         *window
	root      *fyne.Container
	heading   fyne.CanvasObject
	up        *kit.Button
	subtitle  *kit.Label
	trouble   *kit.Alert
	placard   *kit.Placard
	fixed     *fyne.Container // Holds what can be used even while the state is unknown.
	body      *fyne.Container
	attention attentionButton
	scroller  *kit.Scroller
}

// newScrollingPage makes a page. Its action, beside the title, may be nil.
func newScrollingPage(w *window, title string, action fyne.CanvasObject, body ...fyne.CanvasObject) scrollingPage {
	heading := kit.Stack()
	p := newPageUnder(w, heading, body...)
	name := kit.Tagged(0, kit.Row(0, p.up), kit.NewLabel(title, kit.PageTitle))
	titles := kit.Column(2, kit.Tagged(12, name, newDemoBadge(w)), p.subtitle)
	actions := kit.Grid(8, 0, p.attention.Button)
	if action != nil {
		actions.Add(action)
	}
	heading.Add(kit.Pad(2, 0, kit.Beside(12, 180, titles, actions)))
	return p
}

// newPageUnder makes a page that brings its own heading.
func newPageUnder(w *window, heading fyne.CanvasObject, body ...fyne.CanvasObject) scrollingPage {
	p := scrollingPage{
		w:         w,
		heading:   heading,
		up:        kit.NewIconButton("", kit.IconLeft, nil),
		subtitle:  kit.NewParagraph("", kit.Body),
		trouble:   kit.NewAlert(),
		placard:   kit.NewPlacard(),
		fixed:     kit.Stack(),
		body:      kit.Column(16, body...),
		attention: newAttentionButton(w, false),
	}
	p.up.Hide()
	p.fixed.Hide()
	p.placard.View.Hide()
	content := kit.Measure(pageWidth, kit.Column(16, heading, p.trouble.View, p.fixed, p.placard.View, p.body))
	p.scroller = kit.NewScroller(kit.Gutter(content))
	p.root = kit.Stack(p.scroller)
	return p
}

// newDemoBadge is hidden unless the data is made up.
func newDemoBadge(w *window) fyne.CanvasObject {
	badge := kit.NewBadge()
	badge.Set("Demo data", kit.Info)
	badge.View.Hidden = !w.options.Demo
	return badge.View
}

func (p *scrollingPage) offerWayBack(to Screen) {
	name := "Back to " + to.spec().label
	p.up.Become(kit.Action{Name: name, Icon: kit.IconLeft, Kind: kit.Quiet, Do: func() { p.w.show(to) }})
}

func (p *scrollingPage) scrollToTop() { p.scroller.ScrollTo(0) }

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
