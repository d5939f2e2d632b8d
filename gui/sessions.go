package gui

import (
	"fmt"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// Sessions is the screen that lists the sessions.
const Sessions Screen = "sessions"

// sessionsAtOnce is how many more rows each "Show more" adds.
const sessionsAtOnce = 30

// sessionsPage is the session picker.
type sessionsPage struct {
	scrollingPage
	list  *cardList[wire.Session]
	more  *kit.Button
	limit int
}

func newSessionsPage(w *window) page {
	p := &sessionsPage{list: newSessionList(w), limit: sessionsAtOnce}
	p.more = kit.NewButton("Show more", kit.IconDown, kit.Standard, func() {
		p.limit += sessionsAtOnce
		p.update()
	})
	newSession := kit.NewButton("New session", kit.IconPlus, kit.Primary, w.askNewSession)
	p.scrollingPage = newScrollingPage(w, "Sessions", newSession, p.list.view, p.more)
	return p
}

func (p *sessionsPage) update() {
	sessions := inSteadyOrder(p.w.state.sessions)
	if p.w.state.loaded && len(sessions) == 0 {
		p.placard.Set(kit.IconSessions, kit.Neutral, "No sessions yet",
			"A session is a terminal that keeps running while you are away.",
			kit.Action{Name: "Open a terminal", Icon: kit.IconPlay, Kind: kit.Primary, Do: p.w.terminal.openShell})
	}
	if p.showState(len(sessions) == 0) {
		p.subtitle.SetText(tally(sessions))
		p.list.show(sessions[:min(len(sessions), p.limit)])
		kit.SetVisible(p.more, len(sessions) > p.limit)
	}
}

// tally counts sessions by state.
func tally(sessions []wire.Session) string {
	counts := map[string]int{}
	for _, s := range sessions {
		if s.State.Live() {
			s.State = "live"
		}
		counts[string(s.State)]++
	}
	var parts []string
	for _, state := range []string{"live", string(wire.Interrupted), string(wire.Ended)} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if parts == nil {
		return "None yet"
	}
	return strings.Join(parts, ", ")
}
