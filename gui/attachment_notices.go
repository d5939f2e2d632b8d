package gui

import (
	"context"
	"fmt"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/console"
	"archipelago-terminal/gui/kit"
)

// announce drops input that was held, and says why the screen is not live.
func (p *terminalPage) announce(c connection, notice console.Notice) {
	p.console.Terminal.Disconnect()
	p.setConnection(c)
	if c != reconnecting {
		notice.Other = kit.Action{Name: "All sessions", Do: func() { p.w.show(Sessions) }}
		notice.Action.Kind = kit.Primary
	}
	p.console.ShowNotice(notice)
}

func (p *terminalPage) showReconnecting(cause error) {
	detail := "Your session keeps running. Keys pressed now are not sent."
	if cause != nil {
		detail += "\n" + kit.Sentence(cause)
	}
	p.announce(reconnecting, console.Notice{
		Icon:   kit.IconReopen,
		Tone:   kit.Warning,
		Title:  "Reconnecting…",
		Detail: detail,
	})
}

func (p *terminalPage) showElsewhere(title, detail, verb string) {
	p.announce(elsewhere, console.Notice{
		Icon: kit.IconNextPane, Tone: kit.Info, Title: title, Detail: detail,
		Action: kit.Action{Name: verb, Icon: kit.IconPlay, Do: p.retry(true)},
	})
}

func (p *terminalPage) failed(err error, again func()) {
	p.announce(disconnected, console.Notice{
		Icon: kit.IconAlert, Tone: kit.Danger, Title: "The terminal could not open", Detail: kit.Sentence(err),
		Action: kit.Action{Name: "Try again", Icon: kit.IconReopen, Do: again},
	})
	p.console.FocusNotice()
}

func (p *terminalPage) showOver(ctx context.Context) {
	if p.whenOver != nil {
		p.whenOver()
		return
	}
	id := p.session.ID
	fetch := func(call context.Context) (wire.Session, error) { return p.w.client.Session(call, id) }
	request(fetch, func(s wire.Session, err error) {
		switch {
		case ctx.Err() != nil:
		case err != nil:
			p.failed(err, p.retry(false))
		case s.State.Live(): // It is still being ended, or was reopened meanwhile.
			p.attach(ctx, false, settlePause)
		case s.HasLastScreen:
			p.session = s
			p.showLastScreen(ctx, s)
		default:
			p.session = s
			p.announceOver(s)
		}
	})
}

func (p *terminalPage) announceOver(s wire.Session) {
	_, tone := stateWords(s)
	p.announce(disconnected, console.Notice{
		Icon:   kit.IconPower,
		Tone:   tone,
		Title:  fmt.Sprintf("Session %s", s.State),
		Detail: words.SessionActivity(s) + ".",
		Action: p.w.openAction(s),
	})
	p.console.FocusNotice()
}
