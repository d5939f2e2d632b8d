package scope

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/process/poll"
	"archipelago-terminal/internal/process/proc"
)

// pausedFile marks a paused scope. It lists the processes that had been stopped before, as by
// Ctrl+Z, and that Resume therefore leaves stopped.
const pausedFile = "paused.json"

// stopPatience bounds the wait for one process to stop. One that is blocked on the disk stops later.
const stopPatience = 200 * time.Millisecond

// Paused reports whether Pause has stopped the scope.
func (s Scope) Paused() bool { return s.Dir != "" && exists(s.Dir, pausedFile) }

// Descendants is Members with the containers that they started, each parent before its children.
func (s Scope) Descendants(table []proc.Process) []proc.Process {
	s.Unit = ""
	return s.Members(table)
}

// Pause stops every process, parents first. A shell that saw its job stop would go on to its
// next command, and tmux would wake a pane that stopped, so neither may be running by then.
func (s Scope) Pause() error {
	if !s.Paused() {
		already := []proc.ID{}
		for _, p := range s.Descendants(proc.All()) {
			if p.Stopped {
				already = append(already, p.ID)
			}
		}
		// A full disk may still have room for the mark without its contents.
		file := filepath.Join(s.Dir, pausedFile)
		if writeJSON(file, already) != nil {
			if err := os.WriteFile(file, nil, 0o600); err != nil {
				return err
			}
		}
	}
	// A process may fork while the table is read, so this repeats until it finds no new one.
	signalled := map[proc.ID]bool{}
	for found := true; found; {
		found = false
		for _, p := range s.Descendants(proc.All()) {
			if !signalled[p.ID] {
				signalled[p.ID], found = true, true
				stop(p.ID)
			}
		}
	}
	return nil
}

func stop(id proc.ID) {
	id.Signal(unix.SIGSTOP)
	poll.Until(stopPatience, func() bool {
		p, alive := id.Read()
		return !alive || p.Stopped
	})
}

// Resume undoes Pause, children first, so that no parent learns of it.
func (s Scope) Resume() {
	if !s.Paused() {
		return
	}
	file := filepath.Join(s.Dir, pausedFile)
	var already []proc.ID
	_ = readJSON(file, &already) // Without the list, everything is continued.
	for _, p := range slices.Backward(s.Descendants(proc.All())) {
		if !slices.Contains(already, p.ID) {
			p.Signal(unix.SIGCONT)
		}
	}
	_ = os.Remove(file) // The folder goes with its session.
}
