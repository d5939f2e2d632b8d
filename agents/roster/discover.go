package roster

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions"
)

// An agent that passes through `archy launch` announces itself. This file finds the others, such as one
// started by its full path or through npx. It looks whenever a pane's foreground program changes.

// discoveryPause lets a wrapper start the agent itself, and bounds how often the process table is read.
const discoveryPause = 100 * time.Millisecond

// interpreters run an agent that is a script, which is then their first argument.
var interpreters = []string{"node", "nodejs", "bun", "python", "python3", "sh", "bash", "dash"}

// keepDiscovering returns when the roster's context is done.
func (r *Roster) keepDiscovering() {
	watcher, err := fsnotify.NewBufferedWatcher(64)
	if err != nil {
		log.Printf("only agents that pass through our launcher will be followed: %v", err)
		return
	}
	defer watcher.Close()
	for {
		// The folders are made each time, because they may have been deleted. If that fails, there is nothing to watch.
		_ = os.Mkdir(r.Dirs.Runtime, 0o700)
		_ = os.Mkdir(r.Dirs.Scopes(), 0o700)
		_ = watcher.Add(r.Dirs.Scopes())
		r.Sessions.PanesChanged()
		r.discover()
		select {
		case event := <-watcher.Events:
			r.passOn(event)
		case err := <-watcher.Errors:
			log.Printf("watching for typed agents: %v", err)
		case <-r.ctx.Done():
			return
		}
		time.Sleep(discoveryPause)
		for len(watcher.Events) > 0 {
			r.passOn(<-watcher.Events)
		}
	}
}

// passOn announces that a session's panes have moved, or that it has a notice. Both are reported in the same folder.
func (r *Roster) passOn(event fsnotify.Event) {
	if name := filepath.Base(event.Name); name == "layout" || name == sessions.NoticedFile {
		r.Changed()
	}
}

// discover follows every agent that runs in a pane unannounced.
func (r *Roster) discover() {
	config, _ := r.config()
	for _, found := range r.Sessions.InPanes() {
		args := found.Args()
		for _, adapter := range config.Adapters {
			described := adapter.Describe()
			if !isConversation(args, described) || r.knows(found.ID) {
				continue
			}
			dir := found.Folder()
			event := wire.AgentEvent{
				Session: found.Session, Pane: found.Pane, PID: found.PID,
				Agent: described.Name, Home: homeOf(found.ID, described, dir), Dir: dir,
			}
			if r.launched(event) == nil { // Otherwise it has just exited.
				r.Refresh()
			}
		}
	}
}

// isConversation reports whether a command line runs an agent, and for more than an errand such as signing in.
func isConversation(args []string, agent agents.Description) bool {
	if len(args) > 1 && slices.Contains(interpreters, filepath.Base(args[0])) {
		args = args[1:]
	}
	if filepath.Base(args[0]) != filepath.Base(agent.Program) {
		return false
	}
	return !slices.ContainsFunc(args[1:], func(arg string) bool { return slices.Contains(agent.Errands, arg) })
}

// knows reports whether a process has been followed already. One that a handoff is stopping must not come back.
func (r *Roster) knows(process proc.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.processes, func(agent *agentProcess) bool { return agent.Process == process })
}

// homeOf returns the config folder that a running agent uses.
func homeOf(process proc.ID, agent agents.Description, dir string) string {
	if agent.HomeVariable == "" {
		return agent.DefaultHome()
	}
	home := process.Getenv(agent.HomeVariable)
	if home == "" {
		return filepath.Join(process.Getenv("HOME"), agent.HomeFolder)
	}
	if !filepath.IsAbs(home) {
		return filepath.Join(dir, home)
	}
	return filepath.Clean(home)
}
