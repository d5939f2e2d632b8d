package gui

import (
	"context"
	"time"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/client"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/terminal/screen"
)

// The pause between tries to reconnect doubles between these.
const firstRetry, slowestRetry = 200 * time.Millisecond, 3 * time.Second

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
	p.session, p.whenOver = wire.Session{}, nil
	ctx := p.begin()
	p.console.Reset()
	p.console.Terminal.Show()
	p.w.show(Terminal)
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
			p.failed(err, func() { p.open(find) })
			return
		}
		// Keys typed blind are meant for a prompt, never for whatever else is running.
		if p.session = s; s.Busy {
			p.console.Terminal.Disconnect()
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
	p.toolbar.update()
}

// attach connects after a pause, unless ctx ends first.
func (p *terminalPage) attach(ctx context.Context, takeover bool, pause time.Duration) {
	id, terminal := p.session.ID, p.console.Terminal
	request(func(call context.Context) (*client.Attachment, error) {
		time.Sleep(pause)
		select {
		case <-p.sized:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		grid := terminal.GridSize()
		return p.w.client.Attach(call, id, client.AttachOptions{Cols: grid.X, Rows: grid.Y, Takeover: takeover})
	}, func(a *client.Attachment, err error) {
		switch {
		case ctx.Err() != nil && err == nil:
			_ = a.Close() // Nobody wants it any more.
		case ctx.Err() != nil:
		case err != nil:
			p.refused(ctx, err, pause)
		default:
			p.console.HideNotice()
			p.setConnection(connected)
			began := time.Now()
			terminal.Connect(attachment{a, p.w.client, id, screen.WidthsOfTmux(p.session.TmuxVersion)}, func() {
				if time.Since(began) > slowestRetry {
					pause = 0
				}
				p.closed(ctx, a, pause)
			})
		}
	})
}

// closed finds out why the PTY closed. Nothing is retried before that is known,
// so that a session which was taken over is never taken back unasked.
func (p *terminalPage) closed(ctx context.Context, a *client.Attachment, pause time.Duration) {
	p.showReconnecting(nil)
	request(a.Outcome, func(outcome wire.Outcome, err error) {
		switch {
		case ctx.Err() != nil:
		case outcome == wire.TakenOver:
			p.showElsewhere("Taken over", "Another screen has taken this session. It is still running there.", "Take it back")
			p.w.Canvas().Unfocus() // The owner may be typing, and a space must not take it back.
		case outcome == wire.DetachedByUser:
			p.goBack()
		case outcome == wire.SessionOver:
			p.showOver(ctx)
		case err != nil && wire.KindOf(err) != wire.Unavailable:
			p.failed(err, p.retry(false))
		default:
			p.attach(ctx, false, longer(pause))
		}
	})
}

func (p *terminalPage) refused(ctx context.Context, err error, pause time.Duration) {
	switch wire.KindOf(err) {
	case wire.InUse:
		p.showElsewhere("Open on another screen", "One screen has control of a session at a time. Taking it over disconnects the other.", "Take over")
		if pause == 0 {
			p.console.FocusNotice()
		}
	case wire.Conflict:
		p.showOver(ctx)
	case wire.Unavailable:
		p.showReconnecting(err)
		p.attach(ctx, false, longer(pause))
	default:
		p.failed(err, p.retry(false))
	}
}

func longer(pause time.Duration) time.Duration { return min(max(2*pause, firstRetry), slowestRetry) }

func (p *terminalPage) retry(takeover bool) func() {
	return func() {
		p.attach(p.begin(), takeover, 0)
		p.console.Focus()
	}
}
