package notify

import (
	"context"
	"fmt"
	"time"

	"archipelago-terminal/agents/roster"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// Sources are the parts of the helper that have something to tell.
type Sources struct {
	Sessions *sessions.Manager
	Roster   *roster.Roster
	Runs     *runs.Engine
	Backup   func() wire.Backup
	Disk     func() wire.Disk
}

// recentRuns is how many finished runs are looked at.
const recentRuns = 10

// Alerts returns all that is so now. It asks no tmux server, since it runs after every change.
func (s Sources) Alerts(ctx context.Context) (alerts []Alert) {
	for _, ask := range append(s.Roster.Asks(ctx), s.Runs.Asks()...) {
		alerts = append(alerts, askAlert(ask))
	}
	for _, turn := range s.Roster.EndedTurns() {
		alerts = append(alerts, s.turnAlert(turn))
	}
	list, _ := s.Runs.List(recentRuns) // The screens report a database that cannot be read.
	for _, run := range list.Runs {
		alerts = append(alerts, runAlerts(run)...)
	}
	alerts = append(alerts, s.sessionAlerts()...)
	return append(alerts, s.machineAlerts()...)
}

var askTexts = map[wire.AskKind]string{
	wire.CommandAsk:  "%s asks to run a command.",
	wire.EditAsk:     "%s asks to change files.",
	wire.ToolAsk:     "%s asks to use a tool.",
	wire.QuestionAsk: "%s has a question.",
	wire.TerminalAsk: "%s is waiting in its terminal.",
}

func askAlert(ask wire.Ask) Alert {
	return Alert{
		Key:     "ask " + ask.ID,
		Subject: ask.Session + ask.Run,
		Text:    fmt.Sprintf(askTexts[ask.Kind], ask.Agent),
		Detail:  ask.Name + ": " + ask.Detail,
		Route:   "/ask/" + ask.ID,
	}
}

func (s Sources) turnAlert(turn roster.EndedTurn) Alert {
	alert := Alert{
		Key:     fmt.Sprint("turn ", turn.Session, " ", turn.Ended.UnixMilli()),
		Subject: turn.Session,
		Text:    turn.Agent + " stopped with an error.",
		Detail:  s.Sessions.Name(turn.Session),
		Route:   "/session/" + turn.Session,
	}
	if !turn.Failed {
		alert.Text = turn.Agent + " has finished."
		alert.At = turn.Ended
		alert.Took = max(turn.Ended.Sub(turn.Began), time.Millisecond)
	}
	return alert
}

func runAlerts(run wire.RunSummary) []Alert {
	alert := Alert{Subject: run.ID, Detail: run.Goal + "\n" + run.Reason, Route: "/run/" + run.ID}
	switch {
	case run.State == wire.RunDone:
		alert.Key = "done " + run.ID
		alert.Text = "A run has finished."
		alert.At = run.UpdatedAt
		alert.Took = run.UpdatedAt.Sub(run.CreatedAt)
	case !run.NeedsYou || ledger.AwaitsAnswer(run):
		return nil
	case run.State == wire.RunReview:
		// Its revision grows when it is looked at, but its visits only when there is new work to see.
		alert.Key = fmt.Sprint("review ", run.ID, run.Track)
		alert.Text = "A run is ready for review."
	default:
		alert.Key = fmt.Sprint("held ", run.ID, " ", run.Revision)
		alert.Text = "A run has stopped, and needs you."
	}
	return []Alert{alert}
}

func (s Sources) sessionAlerts() (alerts []Alert) {
	for _, session := range s.Sessions.Records() {
		alert := Alert{Subject: session.ID, Detail: session.Name, Route: "/session/" + session.ID}
		switch {
		case session.Notice != nil:
			alert.Key = fmt.Sprint("notice ", session.ID, " ", session.Notice.At.UnixMilli())
			alert.Text = "A program has a message for you."
			alert.Detail += ": " + session.Notice.Text
			alert.At = session.Notice.At
		// A session that was ever opened was most likely closed by hand.
		case session.ExitCode != nil && session.EndedAt != nil && session.LastAttachedAt == nil:
			alert.Key = "exit " + session.ID
			alert.Text = fmt.Sprintf("A program has ended, with status %d.", *session.ExitCode)
			alert.At = *session.EndedAt
			alert.Took = max(session.EndedAt.Sub(session.CreatedAt), time.Millisecond)
		default:
			continue
		}
		alerts = append(alerts, alert)
	}
	return alerts
}

func (s Sources) machineAlerts() (alerts []Alert) {
	accounts, _ := s.Roster.Accounts() // They are all listed, even if their usage cannot be read.
	for _, account := range accounts {
		if account.WallUntil != nil {
			alerts = append(alerts, Alert{
				// The reset's time may be corrected a little, and that is still the same limit.
				Key:    fmt.Sprint("limit ", account.ID, " ", account.WallUntil.Round(time.Hour).Unix()),
				Text:   s.Roster.AgentTitle(account.ID) + " has used up its allowance.",
				Detail: account.Title + " resets at " + account.WallUntil.Local().Format("Mon 15:04"),
				Route:  "/usage",
			})
		}
	}
	if backup := s.Backup(); backup.Problem != "" {
		key := "backup"
		if backup.LastGood != nil {
			key += fmt.Sprint(" after ", backup.LastGood.Unix())
		}
		alerts = append(alerts, Alert{Key: key, Text: "The backup failed.", Detail: backup.Problem, Route: "/"})
	}
	if disk := s.Disk(); len(disk.Paused) > 0 {
		key := "disk " + disk.Paused[0].ID
		const text = "The disk is nearly full, so work has been paused."
		alerts = append(alerts, Alert{Key: key, Text: text, Detail: disk.Message, Route: "/"})
	}
	return alerts
}
