package roster

import (
	"os"
	"slices"
	"sync"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// speaker is where to find what a session's agent last said, without the roster's lock.
type speaker struct {
	agent, log string
	link       talk.Link // It is nil for an agent that is over, or has only its terminal.

	mu     sync.Mutex
	size   int64          // Of the log, when it was last read.
	logged []wire.Message // Its last messages.
}

// publishSpeaker keeps the one that a session has while that still holds, and with it what has been read.
func (r *Roster) publishSpeaker(agent *agentProcess) {
	next := &speaker{agent: agent.Agent, log: agent.log}
	if !agent.over {
		next.link = agent.link
	}
	stored, _ := r.speakers.Load(agent.Session)
	if last, found := stored.(*speaker); !found || last.log != next.log || last.link != next.link {
		r.speakers.Store(agent.Session, next)
	}
}

// Describe adds its agent to a session. The last line on an agent's screen is only the footer of its
// interface, so the start of its latest message stands in for that.
func (r *Roster) Describe(session *wire.Session) {
	session.Agent = r.Of(session.ID)
	stored, _ := r.speakers.Load(session.ID)
	speaker, found := stored.(*speaker)
	if session.Agent == nil || !found {
		return
	}
	// An agent that has left a live session has given the screen back to its shell.
	if session.Agent.Running || !session.State.Live() && session.LastLine == "" {
		session.LastLine = speaker.lastLine(session.Agent.Attention)
	}
}

func (s *speaker) lastLine(attention wire.Attention) string {
	messages := s.lastLogged()
	if s.link != nil && attention != wire.Finished {
		state := s.link.State()
		// The log may not have the command that waits for approval yet, or may have later ones too.
		if len(state.Asks) > 0 && state.Asks[0].Kind == wire.CommandAsk {
			return markup.Excerpt("$ "+state.Asks[0].Detail, wire.MaxLastLine)
		}
		messages = withLive(messages, state.Live)
	}
	for _, message := range slices.Backward(messages) {
		if line := startOf(message); line != "" {
			return line
		}
	}
	return ""
}

// lastLogged returns a copy of the log's last messages, and reads them again only if it has grown.
func (s *speaker) lastLogged() []wire.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	info, err := os.Stat(s.log)
	if err == nil && info.Size() != s.size {
		s.size = info.Size()
		// A few are read, so that those which the link still holds are recognised. Chat reports a log that cannot be.
		s.logged, _, _ = readPage(s.agent, s.log, wire.ChatRequest{Limit: 5})
	}
	return slices.Clone(s.logged)
}

// startOf returns a message's first line, without its Markdown, or "".
func startOf(message wire.Message) string {
	prefix := ""
	if message.Role == wire.OwnerRole {
		prefix = "You: "
	} else if message.Kind == wire.CommandMessage {
		prefix = "$ "
	}
	for _, block := range message.Blocks {
		for _, line := range block.Lines {
			if text := line.String(); text != "" {
				return markup.Excerpt(prefix+text, wire.MaxLastLine)
			}
		}
	}
	return ""
}
