package roster

import (
	"context"
	"slices"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk"
	"archipelago-terminal/agents/talk/transcript"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

const noAgent = "No agent has run in this session. Type `codex` or `claude` in its terminal to start one."

// agentOf returns a session, and a copy of the agent that stands for it, or nil.
func (r *Roster) agentOf(ref string) (wire.Session, *agentProcess, error) {
	session, err := r.Sessions.Recorded(ref)
	if err != nil {
		return session, nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	agent := r.current(session.ID)
	if agent == nil {
		return session, nil, nil
	}
	return session, new(*agent), nil
}

// whyClosed says why no prompt can be sent to an agent, or returns "".
func (r *Roster) whyClosed(session wire.Session, agent *agentProcess, state talk.State) string {
	title := r.AgentTitle(agent.Agent)
	switch {
	case agent.over || !agent.Process.Alive():
		return title + " is no longer running. Resume the conversation to go on."
	case session.Paused:
		return "This session is paused, to keep the disk's reserve. Free some space, and let it carry on."
	case agent.link == nil:
		return title + " cannot be reached from outside its terminal. " + talk.UseTerminal
	}
	return state.Closed
}

// Chat returns a page of a session's conversation.
func (r *Roster) Chat(ctx context.Context, request wire.ChatRequest) (wire.Chat, error) {
	session, agent, err := r.agentOf(request.Session)
	if err != nil {
		return wire.Chat{}, err
	}
	if agent == nil {
		return wire.Chat{Messages: []wire.Message{}, Closed: noAgent}, nil
	}
	if locator, can := agent.link.(talk.Locator); can && !agent.over {
		locator.Locate()
	}
	state := agent.settledState(ctx)
	chat := wire.Chat{
		Agent:        r.AgentTitle(agent.Agent),
		Conversation: agent.Conversation,
		Working:      !agent.over && isWorking(agent, state),
		Closed:       r.whyClosed(session, agent, state),
	}
	if _, answered := r.Consents()[wire.Hooks]; !answered && !agent.over && agent.Agent == agents.ClaudeName {
		chat.Offer = wire.Hooks
	}

	log := state.Log
	if state.Conversation != "" {
		chat.Conversation = state.Conversation
	}
	if log == "" {
		log = r.logOf(agent.Home, chat.Conversation)
	}
	if log == "" && agent.over && chat.Conversation != "" {
		return chat, wire.Errorf(wire.NotFound, "The log of this conversation is gone from %s.", agent.Home)
	}
	chat.Messages, chat.Earlier, err = readPage(agent.Agent, log, request)
	if request.Before == "" && request.Search == "" {
		chat.Messages = withLive(chat.Messages, state.Live)
	}
	if agent.over {
		settle(chat.Messages)
	}
	markWaiting(chat.Messages, state.Asks)
	return chat, err
}

// isWorking reports whether a turn is running, which it also is while an approval holds it up.
func isWorking(agent *agentProcess, state talk.State) bool {
	if state.Signal.Attention != "" {
		return state.Signal.Attention == wire.Working || state.Signal.Attention == wire.NeedsYou
	}
	if state.Log != "" {
		return false // Such a link would have said so.
	}
	return agent.signal.Attention == wire.Working || (agent.signal.Attention == wire.NeedsYou && !agent.atLimit)
}

// logOf returns a conversation's log, or "".
func (r *Roster) logOf(home, conversation string) string {
	if conversation == "" {
		return ""
	}
	if _, log := r.index.LogOf(home, conversation); log != "" {
		return log
	}
	_, _ = r.Accounts() // The index may not have been read yet. If it cannot be, there is no log to show.
	_, log := r.index.LogOf(home, conversation)
	return log
}

// readPage is transcript.Page, with a list that is never null.
func readPage(agent, log string, request wire.ChatRequest) ([]wire.Message, string, error) {
	messages, earlier, err := transcript.Page(agent, log, request)
	return append([]wire.Message{}, messages...), earlier, err
}

// markWaiting keeps a command or an edit that awaits approval from reading as if it had begun.
func markWaiting(messages []wire.Message, asks []wire.Ask) {
	for i, message := range messages {
		isAsked := func(ask wire.Ask) bool {
			if message.Kind == wire.EditMessage {
				return ask.Kind == wire.EditAsk
			}
			return ask.Kind == wire.CommandAsk && ask.Detail == markup.Spelled(message.Text)
		}
		if message.State == wire.InProgress && slices.ContainsFunc(asks, isAsked) {
			messages[i].Status = "Waiting for you"
		}
	}
}

// settle marks what an agent that is over left unfinished.
func settle(messages []wire.Message) {
	for i := range messages {
		if messages[i].State == wire.InProgress {
			messages[i].State = wire.Faulted
			messages[i].Status = "Not finished"
		}
	}
}

// withLive adds the messages that the log does not have yet, or has only begun.
func withLive(logged, live []wire.Message) []wire.Message {
	for _, message := range live {
		i := slices.IndexFunc(logged, func(other wire.Message) bool { return other.ID == message.ID })
		isLoggedPlan := func(other wire.Message) bool {
			return other.Kind == wire.PlanMessage && other.Turn == message.Turn && other.Text == message.Text
		}
		if i < 0 && !slices.ContainsFunc(logged, isLoggedPlan) {
			logged = append(logged, message)
		} else if i >= 0 && logged[i].State == wire.InProgress {
			logged[i] = message
		}
	}
	return logged
}

// ChatOf returns a page of a conversation that no session has, such as a run's.
func (r *Roster) ChatOf(accountID, conversation string, request wire.ChatRequest) (wire.Chat, error) {
	account, err := r.Account(accountID)
	if err != nil {
		return wire.Chat{}, err
	}
	chat := wire.Chat{Agent: r.AgentTitle(account.Agent), Conversation: conversation}
	chat.RawOnly = account.Agent != agents.CodexName && account.Agent != agents.ClaudeName
	chat.Messages, chat.Earlier, err = readPage(account.Agent, r.logOf(account.Home, conversation), request)
	return chat, err
}
