package gui

import (
	"context"
	"crypto/rand"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/console"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/input"
)

// Terminal is the screen that shows the attached session.
const Terminal Screen = "terminal"

// terminalPage shows one session: a toolbar above the console, or above another of the session's views.
type terminalPage struct {
	w       *window
	root    *fyne.Container
	toolbar *toolbar
	console *console.Console
	ended   *endedBar
	sized   chan struct{} // Closed once the terminal knows how many cells it has.

	tab      tab
	views    map[tab]sessionView // Those of this session that have been shown. The terminal is not among them.
	lastTabs map[string]tab      // The one that the owner last chose in each session.
	slot     *fyne.Container     // Holds the view in front, unless that is the terminal.

	session    wire.Session
	connection connection
	panes      paneLayout
	cancel     context.CancelFunc // Abandons the attachment being made or kept.
	savingSize bool
	whenOver   func() // Takes the place of the notice, for an attempt that is being watched.
}

// sharedTerminalPage returns the page that the window starts with, since other screens open sessions in it.
func sharedTerminalPage(w *window) page { return w.terminal }

func newTerminalPage(w *window) *terminalPage {
	p := &terminalPage{
		w:        w,
		sized:    make(chan struct{}),
		cancel:   func() {},
		tab:      terminalTab,
		views:    map[tab]sessionView{},
		lastTabs: map[string]tab{},
		slot:     kit.AtLeast(fyne.Size{}, kit.Stack()),
	}
	p.console = console.New(w.Window, w.stage, console.Options{
		Scrollback:      lastScreenScrollback,
		Kiosk:           w.options.Kiosk,
		Ready:           func() { close(p.sized) },
		TitleChanged:    p.setTitle,
		FontSizeChanged: p.saveFontSize,
		Ask:             func(text string) { w.askAbout(p.session, text) },
		Leave:           func() { w.stage.Focus(p.toolbar.switcher) },
	})
	p.toolbar = newToolbar(p)
	p.ended = newEndedBar(w)
	p.root = kit.Custom(p.layout, p.toolbar.view, p.console.View, p.ended.view, p.slot)
	return p
}

func (p *terminalPage) layout(size fyne.Size) {
	top := p.toolbar.height(size.Width)
	bottom := size.Height
	if p.ended.view.Visible() {
		bottom -= kit.HeightFor(p.ended.view, size.Width)
	}
	kit.Place(p.toolbar.view, 0, 0, size.Width, top)
	kit.Place(p.console.View, 0, top, size.Width, bottom-top)
	kit.Place(p.ended.view, 0, bottom, size.Width, size.Height-bottom)
	kit.Place(p.slot, 0, top, size.Width, size.Height-top)
}

func (p *terminalPage) view() fyne.CanvasObject { return p.root }

func (p *terminalPage) update() {
	if s, known := p.w.state.session(p.session.ID); known {
		p.session = s
	}
	if view := p.views[p.tab]; view != nil {
		view.update(p.session)
	}
	p.followPanes()
	p.toolbar.update()
}

// resume attaches to a session, given its id, prefix or name.
func (p *terminalPage) resume(ref string) {
	p.open(func(ctx context.Context) (wire.Session, error) { return p.w.client.Session(ctx, ref) })
}

// reopen starts fresh shells for a session that is over, in dir or its own workspace.
func (p *terminalPage) reopen(s wire.Session, dir string) {
	p.open(func(ctx context.Context) (wire.Session, error) { return p.w.client.Reopen(ctx, s.ID, dir) })
}

// openShell resumes the most recent session, and makes one only if none is live.
func (p *terminalPage) openShell() { p.openRecent("", func(wire.Session) bool { return true }) }

// openPrompt resumes the most recent session that is at a shell's prompt, and makes one only if none is.
// With a dir other than "", that must be its workspace.
func (p *terminalPage) openPrompt(dir string) {
	p.openRecent(dir, func(s wire.Session) bool {
		hasAgent := s.Agent != nil && s.Agent.Running
		isElsewhere := dir != "" && s.Workspace != dir
		return !s.Busy && !s.Paused && !hasAgent && !isElsewhere
	})
}

func (p *terminalPage) openRecent(dir string, suits func(wire.Session) bool) {
	if p.connection == connecting {
		return
	}
	requestID := rand.Text()
	p.open(func(ctx context.Context) (wire.Session, error) {
		// The helper is asked, since the list on screen may be a moment old.
		sessions, err := p.w.client.Sessions(ctx)
		if recent, found := wire.MostRecent(those(sessions, suits)); found || err != nil {
			return recent, err
		}
		grid := p.console.Terminal.GridSize()
		s, err := p.w.client.Create(ctx, wire.NewSession{RequestID: requestID, Dir: dir, Cols: grid.X, Rows: grid.Y})
		s.Busy = false // The shell may still be running its profile, but the keys are meant for it.
		return s, err
	})
}

// typeAhead passes on the key that opened the terminal. Enter only opens it.
func (p *terminalPage) typeAhead(r rune) {
	if r != '\r' {
		p.console.Terminal.Press(input.Key{Rune: r})
	}
}

func (p *terminalPage) enter() {}

// back returns from the history to live output. Escape never leaves the terminal.
func (p *terminalPage) back() bool {
	if view := p.views[p.tab]; view != nil {
		return view.back()
	}
	p.console.BackToLive()
	return true
}

// leave detaches. The session keeps running.
func (p *terminalPage) leave() {
	p.leaveView()
	p.detach()
	p.console.Terminal.Hide()
	p.w.SetTitle(appName)
}

func (p *terminalPage) setTitle(program string) {
	if p.w.screen == Terminal {
		p.w.SetTitle(words.Dotted(p.session.Name, program, appName))
	}
}

// applyAppearance applies the helper's settings, but keeps a font size that the helper has not stored
// yet.
func (p *terminalPage) applyAppearance(appearance wire.Appearance) {
	if p.savingSize {
		appearance.FontSize = p.console.Terminal.ChosenFontSize()
	}
	p.console.Terminal.SetAppearance(appearance)
}

// saveFontSize has one request in flight at most, so that the last size chosen is the last one stored.
func (p *terminalPage) saveFontSize() {
	if p.savingSize {
		return
	}
	p.savingSize = true
	size := p.console.Terminal.ChosenFontSize()
	command(func(ctx context.Context) error { return p.w.client.SetFontSize(ctx, size) }, func(err error) {
		p.savingSize = false
		p.w.stage.Report(err)
		if size != p.console.Terminal.ChosenFontSize() {
			p.saveFontSize()
		} else {
			p.w.reload() // An earlier answer would bring an earlier size back.
		}
	})
}
