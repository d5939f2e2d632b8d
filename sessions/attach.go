package sessions

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/tmux"
)

const (
	// exitGrace is how long a process that is probably exiting gets to finish.
	exitGrace = 300 * time.Millisecond
	// keptAttachments is how many closed attachments of a session can still be asked for their outcome.
	keptAttachments = 16

	attachmentPrefix = "client-"
	attachmentName   = attachmentPrefix + "%d-%d"
	takenSuffix      = ".taken"
)

// attachment is a tmux client that we started. It has a file in the scope's folder, named after its process,
// which receives its exit message. So the outcome can be read without the database, and by a later helper.
type attachment struct {
	proc.ID
	path string
}

// attachments returns those of a scope, oldest first.
func attachments(dir string) (found []attachment) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), attachmentPrefix) {
			continue
		}
		a := attachment{path: filepath.Join(dir, entry.Name())}
		if _, err := fmt.Sscanf(entry.Name(), attachmentName, &a.PID, &a.Start); err == nil {
			found = append(found, a)
		}
	}
	slices.SortStableFunc(found, func(a, b attachment) int { return int(a.Start - b.Start) })
	return found
}

func attachmentFile(dir string, client proc.ID) string {
	return filepath.Join(dir, fmt.Sprintf(attachmentName, client.PID, client.Start))
}

// holders returns the clients that can type in a session: those that tmux lists, and ours that are
// still connecting. A client whose terminal has hung up does not count, even if it has yet to notice.
func holders(r store.Session, snapshot tmux.Snapshot) (found []proc.ID) {
	consider := func(p proc.Process, alive bool) {
		if alive && p.HasTTY && !slices.Contains(found, p.ID) {
			found = append(found, p.ID)
		}
	}
	for _, pid := range snapshot.Clients {
		consider(proc.Read(pid))
	}
	for _, a := range attachments(r.ScopeDir) {
		if !strings.HasSuffix(a.path, takenSuffix) {
			consider(a.Read())
		}
	}
	return found
}

// Attach starts a tmux client on a PTY's slave, and returns an id to ask Outcome with.
func (m *Manager) Attach(actor Actor, ref string, request wire.Attach, tty *os.File) (id string, err error) {
	err = m.change(ref, func(r store.Session) error {
		if r.State != store.Live {
			return errOver(r)
		}
		action, err := m.vacate(r, request.Takeover)
		if err != nil {
			return err
		}
		client, err := m.startClient(r, request, tty)
		if err != nil {
			return err
		}
		m.follow(client, m.Changed)
		id = fmt.Sprint(r.ID, " ", filepath.Base(r.ScopeDir), " ", client.PID, " ", client.Start)
		r.LastAttachedAt = new(now())
		m.note(r, actor.Entry(action, r.ID))
		return nil
	})
	return id, err
}

// vacate makes sure that nobody else can type in the session, and says whether that was a takeover.
func (m *Manager) vacate(r store.Session, takeover bool) (action string, err error) {
	snapshot, err := m.snapshot(r)
	if err != nil {
		m.awaitExit(scopeOf(r).Server)
		if !m.alive(r) {
			return "", errOver(r)
		}
		return "", err
	}
	held := holders(r, snapshot)
	if !takeover && len(held) > 0 {
		m.awaitExit(held[0]) // It may be a window that was closed a moment ago.
		held = holders(r, snapshot)
		if len(held) > 0 {
			return "", wire.Errorf(wire.InUse, "The session %q is open somewhere else. "+
				"Take it over to continue here.", r.Name)
		}
	}
	action = "attach"
	for _, client := range held {
		// We mark the takeover first, so that the displaced client does not think it lost its connection and reconnect.
		file := attachmentFile(r.ScopeDir, client)
		_ = os.Rename(file, file+takenSuffix)
		action = "takeover"
	}
	ours := attachments(r.ScopeDir)
	for i, a := range ours {
		// We kill the client, because one that has stalled would not exit by itself.
		a.Signal(unix.SIGKILL)
		if i < len(ours)-keptAttachments {
			_ = os.Remove(a.path)
		}
	}
	if len(held) > 0 {
		m.server(r).DetachAll()
	}
	return action, nil
}

func (m *Manager) awaitExit(process proc.ID) {
	ctx, cancel := context.WithTimeout(m.ctx, exitGrace)
	defer cancel()
	_ = process.Wait(ctx)
}

func (m *Manager) startClient(r store.Session, request wire.Attach, tty *os.File) (proc.ID, error) {
	argv, err := m.server(r).AttachArgv(request)
	if err != nil {
		return proc.ID{}, err
	}
	term := request.Term
	if !tmux.HasTerminfo(term) {
		term = tmux.WindowTerm // Also the best guess at a terminal that this machine has never heard of.
	}
	cmd := daemon.Command(r.ScopeUnit, append(slices.Clone(m.clientEnv), "TERM="+term, "COLORTERM="), argv...)
	cmd.Dir, cmd.Stdin, cmd.SysProcAttr.Setctty = r.ScopeDir, tty, true
	// tmux draws on its standard input, and prints only its exit message. On a full disk, only that is lost.
	farewell := filepath.Join(r.ScopeDir, "client.new")
	_ = os.Remove(farewell)
	if file, err := os.OpenFile(farewell, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		defer file.Close()
		cmd.Stdout, cmd.Stderr = file, file
	}
	m.linkSSHAgent(r, request.SSHAgent)
	if err := daemon.Start(cmd); err != nil {
		return proc.ID{}, wire.Errorf(wire.Failed, "tmux could not be started on the terminal: %v.", err)
	}
	client, _ := proc.Read(cmd.Process.Pid)
	client.PID = cmd.Process.Pid // Even if it has failed already.
	_ = os.Rename(farewell, attachmentFile(r.ScopeDir, client.ID))
	return client.ID, nil
}
