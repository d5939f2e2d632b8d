package runs

import (
	"slices"
	"strconv"
	"strings"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

// question returns the card of a run that is held until the owner answers its agent.
func (r *run) question() (wire.Ask, bool) {
	if !ledger.AwaitsAnswer(r.RunSummary) {
		return wire.Ask{}, false
	}
	for _, a := range slices.Backward(r.Attempts) {
		if a.Outcome != wire.Asked {
			continue
		}
		goal, _, _ := strings.Cut(strings.TrimSpace(r.Goal), "\n")
		return wire.Ask{
			ID:        talk.AskID(r.ID, strconv.Itoa(a.Number)),
			Run:       r.ID,
			Name:      markup.OneLine(goal),
			Agent:     a.Account,
			Kind:      wire.QuestionAsk,
			Title:     "A question",
			Detail:    markup.Visible(a.Detail),
			Folder:    r.Workspace,
			TakesText: true,
			AskedAt:   *a.EndedAt,
		}, true
	}
	return wire.Ask{}, false
}

// asking returns copies of the runs that have a question.
func (e *Engine) asking() (asking []*run) {
	list, _ := e.List(0) // Listing the runs reports a database that cannot be read.
	for _, summary := range list.Runs {
		if !ledger.AwaitsAnswer(summary) {
			continue
		}
		if r, err := e.read(summary.ID); err == nil {
			asking = append(asking, r)
		}
	}
	return asking
}

// Asks returns the questions that runs wait on.
func (e *Engine) Asks() (asks []wire.Ask) {
	for _, r := range e.asking() {
		if ask, has := r.question(); has {
			ask.Agent = e.Roster.AgentTitle(ask.Agent)
			asks = append(asks, ask)
		}
	}
	return asks
}

// Answer resumes the run that asked a question, and reports whether any did.
func (e *Engine) Answer(actor sessions.Actor, id string, answer wire.AskAnswer) (found bool, _ error) {
	for _, r := range e.asking() {
		ask, has := r.question()
		if !has || ask.ID != id {
			continue
		}
		if err := talk.CheckAnswer(ask, answer); err != nil {
			return true, err
		}
		// The revision keeps this answer from reaching a later question.
		_, err := e.Act(actor, r.ID, wire.RunAction{Action: wire.ResumeRun, Revision: r.Revision, Reason: answer.Text})
		return true, err
	}
	return false, nil
}

// Chat returns a page of the conversation of a run's latest agent.
func (e *Engine) Chat(request wire.ChatRequest) (wire.Chat, error) {
	r, err := e.read(request.Run)
	if err != nil {
		return wire.Chat{}, err
	}
	chat := wire.Chat{Messages: []wire.Message{}}
	for _, a := range slices.Backward(r.Attempts) {
		if a.Account == "" {
			continue
		}
		if a.Outcome == "" {
			a.Conversation = attempt.ReadConversation(r.attemptDir(a.Number))
		}
		chat, err = e.Roster.ChatOf(a.Account, a.Conversation, request)
		chat.Working = a.Outcome == ""
		break
	}
	chat.Closed = "A run works by itself. Pause it to give it a message."
	return chat, err
}
