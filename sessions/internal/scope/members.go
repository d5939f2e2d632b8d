package scope

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions/internal/tmux"
)

const (
	serverGrace  = 500 * time.Millisecond
	processGrace = 2 * time.Second
	sweepTimeout = 5 * time.Second // Past this, what is left cannot be killed by this account.
	sweepPause   = 5 * time.Millisecond
)

// Members picks the scope's processes from a process table, without the supervisor. It leaves out
// daemons that a pane happened to start: the helper with its bus, other scopes and their attachments.
func (s Scope) Members(table []proc.Process) (members []proc.Process) {
	_, listed := s.Supervisor.In(table)
	supervised := listed || s.Supervisor.Alive()
	isRoot := func(p proc.Process) bool {
		if supervised {
			return p.Parent == s.Supervisor.PID
		}
		// Without a supervisor, orphans go to another parent, and only their environment says whose they are.
		return p.ID == s.Server || p.Getenv(tmux.ScopeVariable) == s.Dir
	}

	var next []proc.Process
	for _, p := range table {
		if isRoot(p) {
			next = append(next, p)
		}
	}
	seen := make(map[int]bool)
	for ; len(next) > 0; next = next[1:] {
		p := next[0]
		if seen[p.PID] || s.isDaemon(p) || s.left(p) {
			continue
		}
		seen[p.PID] = true
		members = append(members, p)
		for i := range table {
			if table[i].Parent == p.PID {
				next = append(next, table[i])
			}
		}
	}
	return members
}

// isDaemon reports whether a process is marked as one. The server, and the panes that it starts, never are.
func (s Scope) isDaemon(p proc.Process) bool {
	return p.ID != s.Server && p.Parent != s.Server.PID && p.Getenv(daemon.Marker) != ""
}

// left reports whether a process has moved to a unit outside the scope's slice. Podman's pause
// process does, and every container of the account, whichever session began it, depends on that.
func (s Scope) left(p proc.Process) bool {
	if s.Unit == "" || p.ID == s.Server {
		return false
	}
	groups, err := os.ReadFile(fmt.Sprintf("/proc/%d/cgroup", p.PID))
	return err == nil && !strings.Contains(string(groups), "/"+s.Unit+"/")
}

// sweep asks every member to exit, and kills those that are left after the grace period.
func (s Scope) sweep() {
	began := time.Now()
	// The server is stopped first, so that the last screen does not fill with the programs' exit messages.
	s.Server.Signal(unix.SIGTERM)
	s.Server.Signal(unix.SIGCONT)
	ctx, cancel := context.WithTimeout(context.Background(), serverGrace)
	defer cancel()
	_ = s.Server.Wait(ctx)

	var asked []proc.ID
	// One empty reading is not proof: a process can fork and exit while the table is read.
	for empty := 0; empty < 2 && time.Since(began) < sweepTimeout; {
		members := s.Members(proc.All())
		if len(members) == 0 {
			empty++
			continue
		}
		empty = 0
		for _, p := range members {
			if time.Since(began) > processGrace {
				p.Signal(unix.SIGKILL)
			} else if !slices.Contains(asked, p.ID) {
				asked = append(asked, p.ID)
				p.Signal(unix.SIGHUP)
				p.Signal(unix.SIGTERM)
				p.Signal(unix.SIGCONT)
			}
		}
		time.Sleep(sweepPause + time.Since(began)/20)
	}
}
