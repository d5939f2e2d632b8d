// Package roster follows the coding agents in sessions: what each wants of the
// owner, which conversation it runs, and where its work goes at a limit.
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
	"archipelago-terminal/agents/usage"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
	"archipelago-terminal/internal/proc"
	"archipelago-terminal/sessions"
)

const (
	runsSetting = "agent_runs"
	// keptRuns is for each session. Older ones only name conversations in reports.
	keptRuns = 50
)

// Options are what a Roster needs.
type Options struct {
	Dirs      paths.Dirs
	Store     *store.Store
	Sessions  *sessions.Manager
	Changed   func() // It must not block.
	HookFired func()
}

// run is one agent process, and what is stored of it.
type run struct {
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
}

// Roster is safe for concurrent use. At rest it sets no timer.
type Roster struct {
	Options
	ctx   context.Context
	index *usage.Index
	wake  chan struct{}
	timer *time.Timer

	mu      sync.Mutex // Covers the fields below, and is held while agents are looked at or switched.
	runs    []*run     // Oldest first.
	saved   string
	watcher *fsnotify.Watcher

	signIns sync.Map // A signIn by config folder.
	views   sync.Map // A *wire.SessionAgent by session, so that listing never waits.
}

// Open loads the runs, and follows them until ctx is done.
func Open(ctx context.Context, options Options) (*Roster, error) {
	r := &Roster{Options: options, ctx: ctx, wake: make(chan struct{}, 1)}
	r.index, r.timer = usage.New(options.Dirs.UsageDatabase(), r.Refresh), time.AfterFunc(0, r.Refresh)
	var err error
	if r.saved, err = r.Store.Setting(runsSetting); err == nil && r.saved != "" {
		err = json.Unmarshal([]byte(r.saved), &r.runs)
	}
	for _, run := range r.runs {
		r.follow(run)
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
	return agent
}

// follow asks to hear of a run's exit, and of the files in which its state shows.
func (r *Roster) follow(run *run) {
	if run.over = r.Sessions.Folder(run.Session) != run.Scope || !run.Process.Alive(); run.over {
		return
	}
	go func() {
		_ = run.Process.Wait(r.ctx)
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
	_ = r.watcher.Add(run.Scope) // It is gone only if the session is.
}

var hookSignals = map[string]agents.Signal{
	"UserPromptSubmit": {Attention: wire.Working}, "PostToolUse": {Attention: wire.Working}, "Stop": {Attention: wire.Finished},
	"PermissionRequest": {Attention: wire.NeedsYou, Detail: "It asks for permission"}, "StopFailure": {Attention: wire.Errored, Detail: "Its last request failed"},
}

// Hear takes an event from a pane, and answers with the owner's consents, which a launch needs.
func (r *Roster) Hear(event wire.AgentEvent) (wire.Consents, error) {
	defer r.Refresh()
	if event.Name == "Launch" {
		return r.Consents(), r.launched(event)
	}
	r.mu.Lock()
	var home string
	for _, run := range r.runs {
		if signal, known := hookSignals[event.Name]; !run.over && run.Session == event.Session && run.Pane == event.Pane {
			if home, signal.At = run.Home, time.Now(); known {
				run.Hook = signal
				defer r.HookFired()
			}
		}
	}
	r.mu.Unlock()
	if home != "" && event.Windows != nil {
		return nil, r.index.Observe(home, event.Windows...)
	}
	return nil, nil
}

func (r *Roster) launched(event wire.AgentEvent) error {
	process, alive := proc.Read(event.PID)
	scope := r.Sessions.Folder(event.Session)
	if !alive || scope == "" {
		return wire.Errorf(wire.NotFound, "That process is not running in a session.")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	inSession := 0
	for i, other := range slices.Backward(r.runs) {
		if other.Session != event.Session {
			continue
		} else if other.Pane == event.Pane && !other.over && other.Process.Alive() {
			return nil // One agent has started another, which is its own affair.
		} else if inSession++; inSession >= keptRuns && other.over {
			r.runs = slices.Delete(r.runs, i, i+1)
		}
	}
	started := &run{Session: event.Session, Pane: event.Pane, Agent: event.Agent, Home: event.Home, Dir: event.Dir, Process: process.ID, Scope: scope, Began: time.Now()}
	r.runs = append(r.runs, started)
	r.follow(started)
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
	r.runs = slices.DeleteFunc(r.runs, func(run *run) bool {
		forgotten := r.Sessions.Name(run.Session) == ""
		if forgotten {
			r.views.Delete(run.Session)
			_ = os.Remove(r.notePath(run.Session)) // Most have none.
		}
		return forgotten
	})
	for _, run := range r.runs {
		if adapter := config.Adapter(run.Agent); !run.over && adapter != nil {
			r.look(run, adapter)
			r.react(run, accounts)
		}
	}
	if text, _ := json.Marshal(r.runs); string(text) != r.saved && r.runs != nil && r.Store.Apply(store.PutSetting(runsSetting, string(text))) == nil {
		r.saved = string(text)
	}
	r.publish(accounts)
	// A wall lifts with no event.
	r.timer.Stop()
	if lifts := firstReset(accounts); lifts != nil {
		r.timer.Reset(time.Until(*lifts) + time.Second)
	}
	r.Changed()
}
