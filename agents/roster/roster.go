// Package roster chooses and starts the agents in sessions, and then follows them: what each wants
// of the owner, which conversation it has, and where its work goes at a usage limit.
package roster

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/changes"
	"archipelago-terminal/agents/talk"
	"archipelago-terminal/agents/usage"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
)

const (
	// processesSetting holds every agentProcess, as JSON.
	processesSetting = "agent_runs"
	// keptProcesses is how many are kept for each session. Old ones only name conversations in reports.
	keptProcesses = 50
)

// Options are what a Roster needs.
type Options struct {
	Dirs      paths.Dirs
	Store     *store.Store
	Sessions  *sessions.Manager
	Changes   *changes.Keeper
	Changed   func() // It must not block.
	Streamed  func() // It is for a conversation that has grown, and must not block.
	HookFired func()
	Launched  func() // It is called, with no lock held, when an agent has begun in a pane.
}

// agentProcess is one agent that runs in a pane, or once did. Its exported fields are stored.
type agentProcess struct {
	Session      string        `json:"session"`
	Pane         string        `json:"pane"`
	Agent        string        `json:"agent"`
	Home         string        `json:"home"`
	Dir          string        `json:"dir"`
	Process      proc.ID       `json:"process"`
	Scope        string        `json:"scope"` // The session's folder at the time, which a reboot or a reopen changes.
	Began        time.Time     `json:"began"`
	Conversation string        `json:"conversation,omitempty"`
	Hook         agents.Signal `json:"hook,omitzero"`
	Note         string        `json:"note,omitempty"`
	Noted        string        `json:"noted,omitempty"` // The warning or limit that Note was last written for.

	story   agents.Story
	log     string
	readTo  int64
	signal  agents.Signal
	atLimit bool
	over    bool
	turns   turnTracker

	link       talk.Link // It is nil for an agent that has only its terminal.
	title      string    // The conversation's title, as the session was last told it.
	stuckSince time.Time // Since when it has needed the owner for something that its link does not know.
	stuckID    string    // The id of the card for that.
}

// Roster is safe for concurrent use. At rest it sets no timer.
type Roster struct {
	Options
	ctx   context.Context
	index *usage.Index
	wake  chan struct{}
	timer *time.Timer

	mu        sync.Mutex      // Covers the fields below, and is held while agents are looked at or switched.
	processes []*agentProcess // Oldest first.
	saved     string
	watcher   *fsnotify.Watcher

	telling  sync.Mutex // It is held while an agent is told of an undo.
	signIns  sync.Map   // A signIn by config folder.
	views    sync.Map   // A *wire.SessionAgent by session, so that listing never waits.
	speakers sync.Map   // A *speaker by session, likewise.
}

// Open loads the stored agents, and follows them until ctx is done.
func Open(ctx context.Context, options Options) (*Roster, error) {
	r := &Roster{Options: options, ctx: ctx, wake: make(chan struct{}, 1)}
	r.index = usage.New(options.Dirs.UsageDatabase(), r.Refresh)
	r.timer = time.AfterFunc(0, r.Refresh)

	var err error
	r.saved, err = r.Store.Setting(processesSetting)
	if err == nil && r.saved != "" {
		err = json.Unmarshal([]byte(r.saved), &r.processes)
	}
	for _, agent := range r.processes {
		r.follow(agent)
	}
	r.publish(nil)
	context.AfterFunc(ctx, r.index.Close)
	go r.keepDiscovering()
	go func() {
		for ctx.Err() == nil {
			select {
			case <-r.wake:
				r.survey()
			case <-ctx.Done():
			}
		}
	}()
	return r, err
}

// Refresh has every agent looked at again. It does not block.
func (r *Roster) Refresh() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Of returns a session's agent, or nil if it has had none.
func (r *Roster) Of(session string) *wire.SessionAgent {
	view, _ := r.views.Load(session)
	agent, _ := view.(*wire.SessionAgent)
	return r.withChanges(session, agent)
}

// follow arranges a Refresh for when an agent exits, or one of its status files changes.
func (r *Roster) follow(agent *agentProcess) {
	agent.over = r.Sessions.Folder(agent.Session) != agent.Scope || !agent.Process.Alive()
	if agent.over {
		return
	}
	link := r.openLink(agent)
	agent.link = link
	go func() {
		_ = agent.Process.Wait(r.ctx)
		if link != nil {
			link.Close()
		}
		r.Refresh()
	}()
	if r.watcher == nil {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			log.Printf("agents' states will come only from their logs and hooks: %v", err)
			return
		}
		r.watcher = watcher
		go func() {
			for {
				select {
				case <-watcher.Events:
				case err := <-watcher.Errors:
					log.Printf("watching agents: %v", err)
				}
				r.Refresh()
				time.Sleep(50 * time.Millisecond) // An agent's diagnostics may be written without pause.
			}
		}()
	}
	_ = r.watcher.Add(agent.Scope) // It is gone only if the session is.
}

var hookSignals = map[string]agents.Signal{
	"UserPromptSubmit":  {Attention: wire.Working},
	"PostToolUse":       {Attention: wire.Working},
	"Stop":              {Attention: wire.Finished},
	"PermissionRequest": {Attention: wire.NeedsYou, Detail: "It asks for permission"},
	"StopFailure":       {Attention: wire.Errored, Detail: "Its last request failed"},
}

// Hear takes an event from a pane, and answers with the owner's consents, which a launch needs.
func (r *Roster) Hear(event wire.AgentEvent) (wire.Consents, error) {
	defer r.Refresh()
	if event.Name == "Launch" {
		err := r.launched(event)
		if err == nil {
			r.Launched()
		}
		return r.Consents(), err
	}

	signal, isHook := hookSignals[event.Name]
	var home string
	r.mu.Lock()
	for _, agent := range r.processes {
		if agent.over || agent.Session != event.Session || agent.Pane != event.Pane {
			continue
		}
		home = agent.Home
		if isHook {
			signal.At = time.Now()
			agent.Hook = signal
			defer r.HookFired() // It runs once the lock is released.
		}
	}
	r.mu.Unlock()
	if home != "" && event.Windows != nil {
		return nil, r.index.Observe(home, event.Windows...)
	}
	return nil, nil
}

// launched starts to follow an agent that has just begun.
func (r *Roster) launched(event wire.AgentEvent) error {
	process, alive := proc.Read(event.PID)
	scope := r.Sessions.Folder(event.Session)
	if !alive || scope == "" {
		return wire.Errorf(wire.NotFound, "That process is not running in a session.")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	inSession := 0
	for i, other := range slices.Backward(r.processes) {
		if other.Session != event.Session {
			continue
		}
		if other.Pane == event.Pane && !other.over && other.Process.Alive() {
			return nil // One agent has started another. We follow only the first.
		}
		inSession++
		if inSession >= keptProcesses && other.over {
			r.processes = slices.Delete(r.processes, i, i+1)
		}
	}

	started := &agentProcess{
		Session: event.Session,
		Pane:    event.Pane,
		Agent:   event.Agent,
		Home:    event.Home,
		Dir:     event.Dir,
		Process: process.ID,
		Scope:   scope,
		Began:   time.Now(),
	}
	r.processes = append(r.processes, started)
	r.follow(started)
	if event.Prompted {
		r.Changes.Prepare(event.Session, workspaceOf(started))
	}
	if event.Home != "" && event.Agent != "" {
		r.remember(event.Agent, event.Home)
	}
	return r.Sessions.WatchPane(event.Session, event.Pane, event.PID)
}

// survey looks at every live agent, acts on warnings and limits, and publishes the result.
func (r *Roster) survey() {
	config, _ := r.config()
	accounts, err := r.Accounts()
	if err != nil {
		log.Printf("reading the agents' logs: %v", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.processes = slices.DeleteFunc(r.processes, func(agent *agentProcess) bool {
		forgotten := r.Sessions.Name(agent.Session) == ""
		if forgotten {
			r.views.Delete(agent.Session)
			r.speakers.Delete(agent.Session)
			_ = os.Remove(r.notePath(agent.Session)) // Most have none.
		}
		return forgotten
	})
	table := sync.OnceValue(proc.All)
	for _, agent := range r.processes {
		adapter := config.Adapter(agent.Agent)
		if !agent.over && adapter != nil {
			r.look(agent, adapter, table)
			r.react(agent, accounts)
		}
		r.followTurns(agent, adapter)
	}
	r.save()
	r.publish(accounts)

	// Nothing tells us when a usage limit ends, so we set a timer.
	r.timer.Stop()
	if lifts := firstReset(accounts); lifts != nil {
		r.timer.Reset(time.Until(*lifts) + time.Second)
	}
	r.Changed()
}

// save stores the agents if they have changed. If that fails, the next survey tries again.
func (r *Roster) save() {
	text, _ := json.Marshal(r.processes) // They hold only plain values.
	if r.processes == nil || string(text) == r.saved {
		return
	}
	if err := r.Store.Apply(store.PutSetting(processesSetting, string(text))); err == nil {
		r.saved = string(text)
	}
}
