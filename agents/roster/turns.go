package roster

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/changes"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
)

// This file tells the keeper of changes when each agent's turns begin and end. An agent's log says that best.
// Its signals come sooner, so they have a snapshot taken ahead, and they serve alone where there is no log.

const (
	// logPatience is how long an agent may be at rest, by its signals, before its log must agree.
	logPatience = time.Second
	// snapshotPatience is the longest that a prompt waits for its snapshot. Only a workspace's first takes so long.
	snapshotPatience = 2 * time.Second
	settlePause      = 20 * time.Millisecond
)

// turnTracker is what the roster remembers of one agent's turns.
type turnTracker struct {
	started   time.Time
	dir       string
	turn      agents.Turn
	restingAt time.Time // Since when its signals have said that a turn is over, while its log has not.
}

// followTurns needs r.mu, and does not block.
func (r *Roster) followTurns(agent *agentProcess, adapter agents.Adapter) {
	tracker := &agent.turns
	if tracker.started.IsZero() {
		tracker.started = agent.Process.StartedAt()
		tracker.dir = workspaceOf(agent)
	}
	activity := changes.Activity{
		Session: agent.Session,
		Agent:   fmt.Sprint(agent.Process, agent.Began.UnixNano()),
		Dir:     tracker.dir,
		Started: tracker.started,
		Gone:    agent.over,
	}
	hasLog := adapter != nil && adapter.Describe().LogFolders != nil
	activity.SignalsOnly = !hasLog
	if hasLog && agent.log != "" {
		activity.Log = agents.LogFile(agent.log)
	}
	switch {
	case agent.over:
		tracker.restingAt = time.Time{}
	case hasLog:
		r.readLoggedTurn(agent)
		// The agent may not have been running at the undo.
		if _, canTell := agent.link.(teller); canTell && r.Changes.Standing(agent.Session).HasNote {
			go r.TellOfUndos(agent.Session)
		}
	default:
		tracker.readSignal(agent.signal)
	}
	activity.Busy = !agent.over && agent.signal.Attention == wire.Working && tracker.mayBegin(agent)
	activity.Began = tracker.turn.Began
	activity.Ended = tracker.turn.Ended
	activity.Prompt = tracker.turn.Prompt
	r.Changes.Follow(activity)
}

// workspaceOf returns the folder that an agent works in, which Codex can be given as a flag.
func workspaceOf(agent *agentProcess) string {
	if agent.Agent != agents.CodexName || agent.over {
		return agent.Dir
	}
	chosen := ""
	args := agent.Process.Args()
	for i, arg := range args {
		if value, found := strings.CutPrefix(arg, "--cd="); found {
			chosen = value
		} else if (arg == "--cd" || arg == "-C") && i+1 < len(args) {
			chosen = args[i+1]
		}
	}
	if filepath.IsAbs(chosen) {
		return filepath.Clean(chosen)
	}
	return filepath.Join(agent.Dir, chosen)
}

// mayBegin reports whether a signal of work is news. Claude Code logs a command such as /model like a prompt.
func (t *turnTracker) mayBegin(agent *agentProcess) bool {
	return agent.signal != agent.story.Turn || t.turn.Ended.IsZero() && !t.turn.Began.IsZero()
}

func isAtRest(signal agents.Signal) bool {
	return signal.Attention == wire.Finished || signal.Attention == wire.Errored
}

func (t *turnTracker) isRunning() bool { return !t.turn.Began.IsZero() && t.turn.Ended.IsZero() }

func (t *turnTracker) readSignal(signal agents.Signal) {
	switch {
	case signal.Attention == wire.Working && !t.isRunning():
		t.turn = agents.Turn{Began: signal.At}
	case isAtRest(signal) && t.turn.Ended.IsZero():
		t.turn.Ended = signal.At
	}
}

func (r *Roster) readLoggedTurn(agent *agentProcess) {
	tracker := &agent.turns
	logged := agent.story.Latest
	// A conversation that was resumed ends with a turn from before.
	isOurs := logged.Began.After(tracker.started)
	isNews := logged.Began.After(tracker.turn.Began) || logged.Began.Equal(tracker.turn.Began) && tracker.isRunning()
	if isOurs && isNews {
		tracker.turn = logged
	}
	// An earlier helper may have left a turn open in a conversation that the agent has since left.
	isLost := tracker.turn == agents.Turn{} && r.Changes.Standing(agent.Session).Working

	// Some ends are not logged, such as that of a prompt which is withdrawn before the model answers.
	switch {
	case !tracker.isRunning() && !isLost || !isAtRest(agent.signal):
		tracker.restingAt = time.Time{}
	case tracker.restingAt.IsZero():
		tracker.restingAt = time.Now()
		time.AfterFunc(logPatience, r.Refresh)
	case time.Since(tracker.restingAt) >= logPatience:
		tracker.turn.Ended = agent.signal.At
		if !tracker.turn.Ended.After(tracker.turn.Began) {
			tracker.turn.Ended = tracker.restingAt
		}
		tracker.restingAt = time.Time{}
	}
}

// withChanges returns a copy of an agent's view with the count of its changes. The agent counts as working until
// its turn is recorded, so that whoever sees it finish can read what it did.
func (r *Roster) withChanges(session string, view *wire.SessionAgent) *wire.SessionAgent {
	if view == nil {
		return nil
	}
	standing := r.Changes.Standing(session)
	copied := *view
	copied.ChangedFiles = standing.Files
	copied.ChangesRevision = standing.Revision
	if standing.Working && copied.Running && copied.Attention == wire.Finished {
		copied.Attention = wire.Working
	}
	return &copied
}

// SettleTurns brings the keeper up to date with a session's agents, for a caller that may just have seen one finish.
func (r *Roster) SettleTurns(session string) {
	config, _ := r.config()
	_, _ = r.Accounts() // It finds new logs. If it fails, the next survey says so.
	for {
		isEnding := false
		r.mu.Lock()
		for _, agent := range r.processes {
			adapter := config.Adapter(agent.Agent)
			if agent.Session != session || agent.over || adapter == nil {
				continue
			}
			r.look(agent, adapter, proc.All)
			r.followTurns(agent, adapter)
			isEnding = isEnding || !agent.turns.restingAt.IsZero()
		}
		r.mu.Unlock()
		if !isEnding || r.ctx.Err() != nil {
			return
		}
		time.Sleep(settlePause)
	}
}

// beforePrompt has a snapshot taken, and then calls send with what the agent has yet to be told of undos.
func (r *Roster) beforePrompt(agent *agentProcess, send func(note string) error) error {
	select {
	case <-r.Changes.Prepare(agent.Session, workspaceOf(agent)):
	case <-time.After(snapshotPatience):
	}
	err := r.Changes.Tell(agent.Session, send)
	if err != nil {
		r.Changes.Withdraw(agent.Session)
	}
	return err
}

// sayAfterSnapshot gives an agent a prompt, with any note at its end.
func (r *Roster) sayAfterSnapshot(ctx context.Context, agent *agentProcess, prompt wire.Prompt) error {
	return r.beforePrompt(agent, func(note string) error {
		if note != "" {
			prompt.Text += "\n\n" + note
		}
		return agent.link.Say(ctx, prompt)
	})
}

// BeforeTypedPrompt is beforePrompt for the hook of the agent in a pane, which passes the note on.
func (r *Roster) BeforeTypedPrompt(session, pane string) (note string, err error) {
	for _, agent := range r.running() {
		if agent.Session == session && agent.Pane == pane {
			err = r.beforePrompt(&agent, func(text string) error {
				note = text
				return nil
			})
		}
	}
	return note, err
}

// teller is a link that can add to a conversation without starting a turn.
type teller interface {
	Tell(ctx context.Context, note string) error
}

// TellOfUndos tells a session's agent at once, if it can hear, so that a prompt typed in its terminal
// comes after that. Otherwise the note goes with the next prompt that passes through us.
func (r *Roster) TellOfUndos(session string) {
	r.telling.Lock()
	defer r.telling.Unlock()
	_, agent, err := r.agentOf(session)
	if err != nil {
		return
	}
	link, canTell := agent.link.(teller)
	if state := agent.linkState(); !canTell || agent.over || state.Connecting || state.Closed != "" {
		return
	}
	ctx, cancel := context.WithTimeout(r.ctx, linkPatience)
	defer cancel()
	err = r.Changes.Tell(session, func(note string) error {
		if note == "" {
			return nil
		}
		return link.Tell(ctx, note)
	})
	if err != nil {
		log.Printf("telling an agent of an undo: %v", err)
	}
}
