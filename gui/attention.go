package gui

import (
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// asksOf returns the requests of a session or a run, given its id.
func (s *state) asksOf(id string) []wire.Ask {
	isOthers := func(ask wire.Ask) bool { return ask.Session != id && ask.Run != id }
	return slices.DeleteFunc(slices.Clone(s.asks), isOthers)
}

// waiting returns the sessions that need the owner for something that has no card.
func (s *state) waiting() []wire.Session {
	waiting := slices.DeleteFunc(slices.Clone(s.sessions), func(session wire.Session) bool {
		return !session.NeedsOwner() || len(s.asksOf(session.ID)) > 0
	})
	// Attaching does not change this order, so repeated taps visit every session.
	slices.SortFunc(waiting, func(a, b wire.Session) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return waiting
}

// runsWithoutCards returns the runs that need the owner for something that has no card.
func (s *state) runsWithoutCards() []wire.RunSummary {
	return slices.DeleteFunc(s.waitingRuns(), func(r wire.RunSummary) bool { return len(s.asksOf(r.ID)) > 0 })
}

// needCount is how many requests, sessions, runs and troubles need the owner.
func (s *state) needCount() int {
	return len(s.asks) + len(s.waiting()) + len(s.runsWithoutCards()) + s.careCount()
}

// sessionNeedCount is how many sessions need the owner.
func (s *state) sessionNeedCount() int {
	asking := those(s.sessions, func(session wire.Session) bool { return len(s.asksOf(session.ID)) > 0 })
	return len(asking) + len(s.waiting())
}

func (s *state) runNeedCount() int { return len(s.waitingRuns()) }

// attentionButton counts what needs the owner. A tap shows the oldest request, or else goes to the
// next thing that waits. It is hidden while there is nothing.
type attentionButton struct {
	*kit.Button
	w     *window
	brief bool
}

func newAttentionButton(w *window, brief bool) attentionButton {
	b := attentionButton{kit.NewButton("", kit.IconAlert, kit.Primary, w.attend), w, brief}
	b.Hide()
	return b
}

func (b attentionButton) update() {
	n := b.w.state.needCount()
	name := fmt.Sprint(n)
	if !b.brief {
		name += needYou(n)
	}
	b.SetFace(name, kit.IconAlert, kit.Primary)
	kit.SetVisible(b.Button, n > 0)
}

func (w *window) attend() {
	if w.stage.Covered() {
		return // A message was tapped over a dialog, which may hold what the owner has typed.
	}
	if len(w.state.asks) > 0 {
		w.openAskSheet()
	} else {
		w.goToWaiting()
	}
}

func (w *window) goToWaiting() {
	waiting := w.state.waiting()
	shown := slices.IndexFunc(waiting, func(s wire.Session) bool {
		return w.screen == Terminal && s.ID == w.terminal.session.ID
	})
	runs := w.state.runsWithoutCards()
	openRun := -1
	if p, shown := frontPage[*runPage](w); shown {
		openRun = slices.IndexFunc(runs, func(r wire.RunSummary) bool { return r.ID == p.id })
	}
	// A full disk comes first, then the sessions, the runs and a failed backup.
	switch {
	case len(w.state.disk.Paused) > 0 && (w.screen != Home || len(waiting)+len(runs) == 0):
		w.show(Home)
		if home, shown := frontPage[*homePage](w); shown {
			home.scrollToTop()
		}
	case w.state.backup.Problem != "" && len(waiting)+len(runs) == 0:
		w.show(Backup)
	case openRun >= 0 && (openRun+1 < len(runs) || len(waiting) == 0):
		w.openRun(runs[(openRun+1)%len(runs)].ID)
	case len(runs) > 0 && shown == len(waiting)-1 && (shown < 0 || !waiting[shown].Agent.AtLimit):
		w.openRun(runs[0].ID)
	case len(waiting) == 0:
	case len(waiting) > 1 || shown < 0:
		w.terminal.resume(waiting[(shown+1)%len(waiting)].ID)
	case waiting[0].Agent.AtLimit:
		w.askHandoff(waiting[0])
	}
}

// announcement is the last message that said a session needs the owner.
type announcement struct{ session, message string }

// retractAnnouncement takes that message back once it is no longer true, or would only cover the session's card.
func (w *window) retractAnnouncement() {
	s, _ := w.state.session(w.announced.session)
	cardShown := w.screen == Home || len(w.state.asksOf(s.ID)) > 0 && w.askSheet != nil
	if w.announced.session != "" && (cardShown || !s.NeedsOwner()) {
		w.stage.Unsay(w.announced.message)
		w.announced = announcement{}
	}
}

// announce tells the owner, once, of a session that has begun to need them or has a new warning.
func (w *window) announce(before, now []wire.Session) {
	for _, s := range now {
		i := slices.IndexFunc(before, func(old wire.Session) bool { return old.ID == s.ID })
		if i < 0 || s.Agent == nil || w.options.Demo {
			continue
		}
		var message string
		if old := before[i]; s.NeedsOwner() && !old.NeedsOwner() {
			message = strings.TrimSpace(quoted(s.Name) + " needs you. " + words.Agent(s, time.Now()))
		} else if s.Agent.Warning != "" && (old.Agent == nil || old.Agent.Warning == "") {
			message = s.Agent.Warning
		} else {
			continue
		}
		inView := w.screen == Terminal && w.terminal.session.ID == s.ID
		if !s.NeedsOwner() {
			w.stage.Say(message, kit.Warning)
		} else if !inView || s.Agent.AtLimit {
			w.stage.Offer(message, kit.Warning, w.attend)
			w.announced = announcement{s.ID, message}
		}
		w.notify(message)
	}
}

// announceFinished says quietly that an agent has ended its turn, unless the screen shows that already.
func (w *window) announceFinished(before, now []wire.Session) {
	attention := func(s wire.Session) wire.Attention {
		if s.Agent == nil || !s.Agent.Running {
			return wire.UnknownAttention
		}
		return s.Agent.Attention
	}
	for _, s := range now {
		wasWorking := func(old wire.Session) bool { return old.ID == s.ID && attention(old) == wire.Working }
		inView := w.screen == Home || w.screen == Sessions || w.screen == Terminal && w.terminal.session.ID == s.ID
		if attention(s) != wire.Finished || inView || w.stage.Covered() || !slices.ContainsFunc(before, wasWorking) {
			continue
		}
		message := s.Agent.Title + " has finished in " + quoted(s.Name) + "."
		w.stage.Offer(message, kit.Neutral, func() {
			if !w.stage.Covered() {
				w.terminal.enterSession(s)
			}
		})
	}
}

// announceRuns tells the owner, once, of a run that has begun to need them.
func (w *window) announceRuns(before, now []wire.RunSummary) {
	for _, r := range now {
		neededNothing := func(old wire.RunSummary) bool { return old.ID == r.ID && !old.NeedsYou }
		if r.NeedsYou && !w.options.Demo && slices.ContainsFunc(before, neededNothing) {
			message := fmt.Sprintf("The run “%.60s” needs you.", words.LogLine(r.Goal))
			w.notify(message)
			if w.screen != Home && w.screen != Runs && !w.showsRun(r.ID) {
				w.stage.Offer(message, kit.Warning, w.attend)
			}
		}
	}
}

func (w *window) notify(message string) {
	if !w.options.Kiosk && !w.options.Demo {
		// A desktop may read a notification as markup, and a name must stay plain text.
		go fyne.CurrentApp().SendNotification(fyne.NewNotification(appName, html.EscapeString(message)))
	}
}

func (w *window) resumeConversationAction(s wire.Session) kit.Action {
	resume := func(ctx context.Context) (wire.Session, error) { return w.client.ResumeConversation(ctx, s.ID) }
	return kit.Action{
		Name: "Resume " + s.Agent.Title + " conversation",
		Icon: kit.IconSpark,
		Kind: kit.Primary,
		Do:   func() { w.terminal.open(resume) },
	}
}

// askHandoff offers each account that could take a session's work over.
func (w *window) askHandoff(s wire.Session) {
	request(func(ctx context.Context) (wire.Usage, error) {
		return w.client.Usage(ctx, wire.UsageRequest{Range: "day", SignIns: true})
	}, func(usage wire.Usage, err error) {
		w.stage.Report(err)
		if err != nil {
			return
		}
		var layer *kit.Layer
		var rows []fyne.CanvasObject
		for _, to := range usage.Accounts {
			if !to.Installed || to.ID == s.Agent.Account {
				continue
			}
			standing := "Available"
			if to.ID == s.Agent.Next {
				standing = "Next in line"
			}
			row := listRow(to.Title, standing, func() {
				layer.Close()
				command(func(ctx context.Context) error { return w.client.Handoff(ctx, s.ID, to.ID) }, w.stage.Report)
			})
			if to.SignedOut {
				row = listRow(to.Title, "Signed out", nil)
				row.SetDisabled(true)
			}
			if to.WallUntil != nil {
				row = listRow(to.Title, "At its limit for "+words.Until(*to.WallUntil, time.Now()), nil)
				row.SetDisabled(true)
			}
			rows = append(rows, row)
		}
		about := words.Agent(s, time.Now()) + " A handoff stops " + s.Agent.Title + ". " +
			"The next agent, and so its provider, gets a note of the task, the last messages and the changed files."
		layer = w.stage.ShowDialog(kit.Dialog{Title: "Hand off", Body: []fyne.CanvasObject{
			kit.NewParagraph(strings.TrimSpace(about), kit.Body),
			kit.Column(
				8,
				orElse(rows, "No other agent or account is installed. Add one in Settings, under Accounts.")...),
		}})
	})
}
