package sessions

import (
	"context"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/internal/process/poll"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
)

const (
	// profileWait is how long the answer to a create waits for its programs to get past the profile.
	// A slower profile goes on, in view.
	profileWait = 20 * time.Second
	// watchLimit is how long a program that never rests is watched for an early exit.
	watchLimit = 2 * time.Second
	// How long a program must rest, at least, to count as started. An agent waits on its terminal as it starts.
	programCalm = 2 * time.Millisecond
	agentCalm   = 200 * time.Millisecond
	// closingWait is how long a session whose program has exited may take to close.
	closingWait = 10 * time.Second
)

// awaitPrograms returns once each pane of a new session runs the program that was asked for, or has exited.
func (m *Manager) awaitPrograms(r store.Session) {
	// Reading the whole process table would take the processor from the hosts, so at first only they are read.
	panes := slices.DeleteFunc(proc.All(), func(p proc.Process) bool { return p.Parent != r.TmuxPID })
	poll.Until(profileWait, func() bool {
		if slices.ContainsFunc(panes, isReadingProfile) {
			return false
		}
		table := proc.All()
		starting := func(p proc.Process) bool { return p.Parent == r.TmuxPID && m.isStarting(p, table) }
		return !slices.ContainsFunc(table, starting)
	})
}

// isReadingProfile reports whether a process is a host that has not yet started its program.
func isReadingProfile(pane proc.Process) bool {
	now, alive := pane.Read()
	if !alive || now.Name == hostingName || now.Name == finishedName {
		return false
	}
	args := now.Args()
	return len(args) > 2 && args[1] == "helper" && args[2] == hostCommand
}

// isStarting reports whether a child of a server is a pane whose program is yet to come.
func (m *Manager) isStarting(pane proc.Process, table []proc.Process) bool {
	if strings.HasPrefix(pane.Name, "tmux") {
		return true // For an instant a new pane is still a copy of tmux.
	}
	if pane.Name == finishedName {
		return false
	}
	args := proc.ID{PID: programOf(pane.PID, table)}.Args()
	if args[0] == "" {
		return true // It is in the middle of exec.
	}
	if args[0] != m.Program || len(args) < 3 {
		return false
	}
	return args[1] == "launch" || args[2] == hostCommand
}

// awaitCalm returns once a new session has closed, or its programs have started. No fixed wait suits both
// `sleep` and a server that loads for a second before it finds its port taken. So a program counts
// as started once it has rested for half as long as it worked, and for calm at least.
func (m *Manager) awaitCalm(r store.Session, calm time.Duration) {
	began := time.Now()
	lastWork := began
	exited := false
	poll.Until(watchLimit, func() bool {
		members := scopeOf(r).Members(proc.All())
		exited = !slices.ContainsFunc(members, func(p proc.Process) bool {
			return p.Parent == r.TmuxPID && p.HasTTY && p.Name != finishedName
		})
		if exited {
			return true
		}
		if slices.ContainsFunc(members, proc.Process.Working) {
			lastWork = time.Now()
			return false
		}
		return time.Since(lastWork) >= max(calm, lastWork.Sub(began)/2)
	})
	if exited {
		ctx, cancel := context.WithTimeout(m.ctx, closingWait)
		defer cancel()
		_ = scopeOf(r).Server.Wait(ctx) // Otherwise the session is reported as it stands.
	}
}
