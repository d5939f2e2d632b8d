package scope

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions/internal/tmux"
)

// A tmux 3.3 built with utempter can miss the signal for a pane's exit, and would keep the dead pane
// for ever. So the supervisor follows the panes too, and repeats that signal to the server.

// newPaneSignal is harmless by default, in case the supervisor's pid has passed to another process.
const newPaneSignal = unix.SIGWINCH

var newPaneEvents = []string{"after-split-window", "after-new-window"}

// announcePanes returns the hooks that tell the supervisor of each later pane.
func (s Scope) announcePanes() (hooks []tmux.Command) {
	announce := fmt.Sprintf("run-shell -b 'kill -%d %d 2>/dev/null || true'", newPaneSignal, s.Supervisor.PID)
	for _, event := range newPaneEvents {
		hooks = append(hooks, tmux.Command{"set-hook", "-g", event, announce})
	}
	return hooks
}

// followPanes starts following those children of the server that are not yet in followed.
func (s Scope) followPanes(followed *sync.Map) {
	for _, p := range proc.All() {
		if p.Parent != s.Server.PID {
			continue
		}
		if _, known := followed.LoadOrStore(p.ID, true); !known {
			go func() {
				_ = p.Wait(context.Background())
				followed.Delete(p.ID)
				s.remindServer()
			}()
		}
	}
	go s.remindServer() // Of any that have exited already.
}

// remindServer signals more than once, because the server misses signals for as long as utempter runs.
func (s Scope) remindServer() {
	for pause := 20 * time.Millisecond; pause < 2*time.Second; pause *= 3 {
		time.Sleep(pause)
		s.Server.Signal(unix.SIGCHLD)
	}
}
