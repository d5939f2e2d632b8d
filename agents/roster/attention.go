package roster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions"
)

// look reads an agent's state afresh from its process, its log and its status files.
// Table reads the process table, which several looks can share.
func (r *Roster) look(agent *agentProcess, adapter agents.Adapter, table func() []proc.Process) {
	agent.over = !agent.Process.Alive()
	if agent.over {
		agent.story = agents.Story{}
		return
	}

	described := adapter.Describe()
	if described.StateFolder != "" && r.watcher != nil {
		err := r.watcher.Add(filepath.Join(agent.Home, described.StateFolder))
		if err != nil && time.Since(agent.Began) < time.Minute {
			time.AfterFunc(time.Second, r.Refresh) // The agent is still starting, and has yet to make the folder.
		}
	}

	state := agent.linkState()
	open := []string{state.Conversation}
	var own agents.Signal
	if state.Log == "" {
		open, own = adapter.Present(agent.Home, family(agent.Process.PID, table()))
	}
	conversation, log := r.index.LogOf(agent.Home, open...)
	agent.Conversation = cmp.Or(conversation, agent.Conversation)
	if described.LogFolders != nil {
		r.watchForFirstLog(agent)
	} else {
		log = filepath.Join(agent.Scope, wire.AgentLog(agent.Process.PID))
	}
	if log != "" && log != agent.log {
		agent.log = log
		agent.readTo = 0
		agent.story = agents.Story{}
	}
	agent.readStory(adapter)
	agent.updateSignal(own)
	agent.preferLink(state)
	r.noteStuck(agent, state)
	r.takeTitle(agent, state)
}

// preferLink lets a link overrule the agent's other signals, since it hears from the agent itself.
func (agent *agentProcess) preferLink(state talk.State) {
	if len(state.Asks) > 0 {
		detail := "It asks for permission"
		if kind := state.Asks[0].Kind; kind == wire.QuestionAsk || kind == wire.TerminalAsk {
			detail = "It asks a question"
		}
		agent.signal = agents.Signal{Attention: wire.NeedsYou, Detail: detail, At: state.Asks[0].AskedAt}
	} else if state.Signal.Attention != "" && !agent.atLimit {
		agent.signal = state.Signal
	}
}

// takeTitle offers a session its conversation's title, each time that changes.
func (r *Roster) takeTitle(agent *agentProcess, state talk.State) {
	if state.Title == "" || state.Title == agent.title {
		return
	}
	agent.title = state.Title
	// The next agent's conversation is named after our note, which says less than the name that the session has.
	handedOff := func(other *agentProcess) bool {
		return other.Session == agent.Session && other.over && other.Note != ""
	}
	if slices.ContainsFunc(r.processes, handedOff) {
		return
	}
	if err := r.Sessions.Entitle(agent.Session, state.Title); err != nil {
		log.Printf("naming a session after its conversation: %v", err)
	}
}

// watchForFirstLog watches an agent's config folder until its conversation is known. An account's
// first prompt creates the log folder, and the index cannot watch that folder before it exists.
func (r *Roster) watchForFirstLog(agent *agentProcess) {
	if r.watcher == nil {
		return
	}
	if agent.Conversation == "" {
		_ = r.watcher.Add(agent.Home) // If that fails, the next refresh finds the log.
	} else {
		_ = r.watcher.Remove(agent.Home) // It may not be watched.
	}
}

// updateSignal takes the newest of the agent's signals. Own is the one in the agent's own state file.
func (agent *agentProcess) updateSignal(own agents.Signal) {
	var sequence agents.Signal
	stored, _ := os.ReadFile(filepath.Join(agent.Scope, sessions.StatusFile(agent.Pane)))
	_ = json.Unmarshal(stored, &sequence) // An agent that sends none has no file.
	agent.signal = agents.Signal{Attention: wire.UnknownAttention, At: agent.Began}
	for _, signal := range []agents.Signal{agent.story.Turn, own, agent.Hook, sequence} {
		if signal.Attention != "" && signal.At.After(agent.signal.At) {
			agent.signal = signal
		}
	}
	// An agent goes idle after a failure too, and only its log says why.
	turn := agent.story.Turn
	failed := turn.At.After(agent.Began) && (turn.Attention == wire.Errored || agent.story.AtLimit)
	agent.atLimit = failed && agent.story.AtLimit
	if failed {
		agent.signal = turn
	}
}

// family returns a process and its children, since npm's launchers run the agent as one.
func family(pid int, table []proc.Process) []int {
	pids := []int{pid}
	for _, p := range table {
		if p.Parent == pid {
			pids = append(pids, p.PID)
		}
	}
	return pids
}

func (agent *agentProcess) readStory(adapter agents.Adapter) {
	file, err := os.Open(agent.log)
	if err != nil {
		return
	}
	defer file.Close()
	described := adapter.Describe()
	take := func(line []byte) bool {
		whole := described.LogFolders == nil || json.Valid(line)
		if whole {
			adapter.Tell(line, &agent.story)
		}
		return whole
	}
	unread := io.NewSectionReader(file, agent.readTo, 1<<62)
	read, _, _ := new(agents.LineReader).Read(unread, []string{`"response_item"`}, take)
	agent.readTo += read
}

// byUrgency lists the states from the one that least needs the owner to the one that most does.
var byUrgency = []wire.Attention{wire.Finished, wire.Working, wire.Errored, wire.NeedsYou}

// current returns the agent that stands for a session. That is the live one that most needs
// the owner, or else the last one that had a conversation.
func (r *Roster) current(session string) (chosen *agentProcess) {
	rank := func(agent *agentProcess) int {
		if agent.over {
			return min(len(agent.Conversation), 1)
		}
		return 3 + slices.Index(byUrgency, agent.signal.Attention)
	}
	for _, agent := range r.processes {
		if agent.Session == session && (chosen == nil || rank(agent) >= rank(chosen)) {
			chosen = agent
		}
	}
	return chosen
}

// publish stores what Of returns for each session.
func (r *Roster) publish(accounts []wire.Account) {
	config, _ := r.config()
	for _, agent := range r.processes {
		adapter := config.Adapter(agent.Agent)
		if r.current(agent.Session) != agent || adapter == nil {
			continue
		}
		if agent.over && agent.Conversation == "" {
			r.views.Delete(agent.Session)
			continue
		}
		account := accountOf(accounts, agent.Home)
		view := &wire.SessionAgent{
			Title: adapter.Describe().Title, Account: cmp.Or(account.ID, agent.Agent), Running: !agent.over,
			Attention: wire.UnknownAttention, Conversation: agent.Conversation, Note: agent.Note,
		}
		if !agent.over {
			view.Attention = cmp.Or(agent.signal.Attention, wire.UnknownAttention)
			view.Detail = agent.signal.Detail
			view.AtLimit = agent.atLimit
			view.Next = r.next(account, accounts, r.knownSignedOut).ID
			if view.Next == "" && agent.atLimit {
				view.NextAt = firstReset(accounts)
			}
			view.Warning = r.overlap(agent)
			if view.Warning == "" {
				view.Warning = allowanceWarning(account)
			}
		}
		r.publishSpeaker(agent)
		r.views.Store(agent.Session, view)
	}
}

// allowanceWarning returns a warning if an account is near its usage limit, and otherwise "".
func allowanceWarning(account wire.Account) string {
	w, _ := account.Fullest()
	if w.Percent >= wire.WarningPercent && account.WallUntil == nil {
		return fmt.Sprintf("%s has used %.0f %% of its %s allowance.", account.Title, w.Percent, words.WindowName(w))
	}
	return ""
}

// overlap names a file that another live agent has edited too.
func (r *Roster) overlap(agent *agentProcess) string {
	for _, other := range r.processes {
		if other == agent || other.over {
			continue
		}
		for _, file := range slices.Sorted(maps.Keys(agent.story.Edited)) {
			if other.story.Edited[file] {
				shown := words.LogLine(words.Path(file, sessions.Home()))
				return fmt.Sprintf("The agent in “%s” has also edited %s.", r.Sessions.Name(other.Session), shown)
			}
		}
	}
	return ""
}
