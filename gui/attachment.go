package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/terminal/screen"
)

// settlePause is how long a session that is being ended or reopened is left before the next look.
const settlePause = 200 * time.Millisecond

// connection is how the terminal screen stands to its session.
type connection int

const (
	disconnected connection = iota
	connecting
	connected
	reconnecting
	elsewhere
	ended // Its last screen is shown.
)

func (c connection) words() (string, kit.Tone) {
	switch c {
	case connecting:
		return "Connecting", kit.Neutral
	case connected:
		return "Connected", kit.Success
	case reconnecting:
		return "Reconnecting", kit.Warning
	case elsewhere:
		return "Open elsewhere", kit.Info
	case ended:
		return "Ended", kit.Neutral
	default:
		return "Not connected", kit.Neutral
	}
}

// attachment gives the terminal a session's PTY, and its panes and history through the helper.
type attachment struct {
	*client.Attachment
	client *client.Client
	id     string
	widths screen.Widths
}

func (a attachment) Widths() screen.Widths { return a.widths }

func (a attachment) Panes(ctx context.Context) ([]wire.Pane, error) { return a.client.Panes(ctx, a.id) }

func (a attachment) SelectPane(ctx context.Context, pane string) error {
	return a.client.ChangePanes(ctx, a.id, wire.PaneSelect, pane)
}

func (a attachment) ResizePane(ctx context.Context, pane string, cols, rows int) error {
	return a.client.ResizePane(ctx, a.id, pane, cols, rows)
}

func (a attachment) History(ctx context.Context, pane string) (wire.History, error) {
	return a.client.History(ctx, a.id, pane)
}

func (a attachment) StyledRows(ctx context.Context, pane string, scrolled, first, count int) (string, error) {
	return a.client.StyledRows(ctx, a.id, pane, scrolled, first, count)
}

// open shows the terminal screen, finds or makes a session, and attaches to it.
func (p *terminalPage) open(find func(context.Context) (wire.Session, error)) {
	if p.w.locked() {
		return // The answer to a request from before the lock.
	}
	p.forgetSession()
	p.bringForward(terminalTab)
	p.w.show(Terminal)
	p.connect(find)
}

// connect finds a session, and attaches the terminal that is on screen to it.
func (p *terminalPage) connect(find func(context.Context) (wire.Session, error)) {
	ctx := p.begin()
	p.console.Terminal.HoldInput()
	p.console.Focus()
	request(find, func(s wire.Session, err error) {
		if ctx.Err() != nil {
			return
		}
		if p.whenOver != nil && wire.KindOf(err) == wire.NotFound {
			p.whenOver()
			return
		} else if err != nil {
			p.failed(err, func() { p.connect(find) })
			return
		}
		p.session = s
		// Keys typed before the session appeared are meant for a prompt, never for a running program.
		if s.Busy {
			p.console.Terminal.Disconnect()
		}
		if s.LastAttachedAt == nil && !s.Busy {
			p.w.keyboard.Invite() // A new shell has nothing to be read.
		}
		p.setTitle("")
		p.attach(ctx, false, 0)
	})
}

// begin drops any attachment, and returns the context of the next.
func (p *terminalPage) begin() context.Context {
	p.detach()
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	p.showEndedBar(false)
	p.setConnection(connecting)
	return ctx
}

func (p *terminalPage) detach() {
	p.cancel()
	p.console.Terminal.Disconnect()
	p.connection = disconnected
}

// goBack leaves the session running.
func (p *terminalPage) goBack() {
	if p.whenOver != nil {
		p.whenOver()
	} else {
		p.w.show(Home)
	}
}

func (p *terminalPage) setConnection(c connection) {
	p.connection = c
	p.followPanes()
	p.toolbar.update()
}

// attach connects after a pause, and stays connected until ctx is done or the client gives a reason to stop.
func (p *terminalPage) attach(ctx context.Context, takeover bool, pause time.Duration) {
	id := p.session.ID
	terminal := p.console.Terminal
	tries := 0
	viewer := client.Viewer{
		Patient: true,
		Options: func() client.AttachOptions {
			tries++
			grid := terminal.GridSize()
			return client.AttachOptions{Cols: grid.X, Rows: grid.Y, Takeover: takeover}
		},
		Show:    func(a *client.Attachment) (bool, error) { return p.showAttachment(ctx, a), nil },
		Waiting: func(err error) { doUnlessDone(ctx, func() { p.showReconnecting(err) }) },
	}

	go func() {
		time.Sleep(pause)
		select {
		case <-p.sized:
		case <-ctx.Done():
			return
		}
		outcome, err := p.w.client.StayAttached(ctx, id, viewer)
		justAsked := tries == 1 && pause == 0
		doUnlessDone(ctx, func() { p.showOutcome(ctx, outcome, err, justAsked) })
	}()
}

// doUnlessDone runs do on the window's goroutine, unless ctx is done by then.
func doUnlessDone(ctx context.Context, do func()) {
	fyne.Do(func() {
		if ctx.Err() == nil {
			do()
		}
	})
}

// showAttachment gives the terminal a PTY, and waits until that closes or the owner leaves the session.
func (p *terminalPage) showAttachment(ctx context.Context, a *client.Attachment) (left bool) {
	closed := make(chan struct{})
	doUnlessDone(ctx, func() {
		p.console.HideNotice()
		p.setConnection(connected)
		widths := screen.WidthsOfTmux(p.session.TmuxVersion)
		p.console.Terminal.Connect(attachment{a, p.w.client, p.session.ID, widths}, func() {
			p.showReconnecting(nil)
			close(closed)
		})
	})

	select {
	case <-closed:
		return false
	case <-ctx.Done():
		return true
	}
}

// showOutcome says why the terminal is no longer connected. A notice takes the focus only if it
// answers what the owner has just asked for.
func (p *terminalPage) showOutcome(ctx context.Context, outcome wire.Outcome, err error, justAsked bool) {
	switch {
	case wire.KindOf(err) == wire.InUse:
		detail := "One screen has control of a session at a time. Taking it over disconnects the other."
		p.showElsewhere("Open on another screen", detail, "Take over")
		if justAsked {
			p.console.FocusNotice()
		}
	case outcome == wire.SessionOver, wire.KindOf(err) == wire.Conflict:
		p.showOver(ctx)
	case err != nil:
		p.failed(err, p.retry(false))
	case outcome == wire.TakenOver:
		detail := "Another screen has taken this session. It is still running there."
		p.showElsewhere("Taken over", detail, "Take it back")
		p.w.Canvas().Unfocus() // The owner may be typing, and a space must not take it back.
	default:
		p.goBack()
	}
}

func (p *terminalPage) retry(takeover bool) func() {
	return func() {
		p.attach(p.begin(), takeover, 0)
		p.console.Focus()
	}
}
