package sessions

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
)

// transcriptLink, in a scope's folder, leads to the transcript. It keeps the path out of the tap's command.
const transcriptLink = "transcript"

func transcriptPath(scopeDir string) string {
	path, _ := os.Readlink(filepath.Join(scopeDir, transcriptLink))
	return path
}

// SetRecording starts a new transcript of the active pane, or stops the one being written.
func (m *Manager) SetRecording(actor Actor, ref string, on bool) error {
	return m.change(ref, func(r store.Session) error {
		if r.State != store.Live {
			return errOver(r)
		}
		snapshot, err := m.snapshot(r)
		piped := slices.IndexFunc(snapshot.Panes, func(pane tmux.Pane) bool { return pane.Piped })
		if err != nil || on == (piped >= 0) {
			return err
		}
		if on {
			return m.startRecording(actor, r)
		}
		if _, err := m.server(r).Run(tmux.Command{"pipe-pane", "-t", snapshot.Panes[piped].ID}); err != nil {
			return err
		}
		m.note(r, actor.Entry("record-stop", r.ID))
		pane := snapshot.Panes[piped]
		return m.WatchPane(r.ID, pane.ID, pane.AgentPID)
	})
}

func (m *Manager) startRecording(actor Actor, r store.Session) error {
	if err := m.save(r, actor.Entry("record", r.ID)); err != nil {
		return err
	}
	if err := os.MkdirAll(m.Dirs.Transcripts(), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(m.Dirs.Transcripts(), r.ID+now().Format("-20060102T150405Z-")+"*.log")
	if err != nil {
		return err
	}
	file.Close()
	if err := renameio.Symlink(file.Name(), filepath.Join(r.ScopeDir, transcriptLink)); err != nil {
		return err
	}
	defer m.Changed()
	limit := int64(m.config().Limits.TranscriptMB) << 20
	tap := fmt.Sprintf(`exec "$%s" helper tap %d "#{pane_id}"`, scope.ProgramVariable, limit)
	return m.server(r).Record(tap)
}

// Tap copies a pane's output to its transcript, up to limit bytes. It runs inside the
// scope, and exits when it can write no more, so that tmux never has to queue for it.
func Tap(output io.Reader, limit int64, pane string) error {
	signal.Ignore(unix.SIGHUP, unix.SIGTERM) // When the session ends, finish reading first.
	file, err := os.OpenFile(filepath.Join(os.Getenv(tmux.ScopeVariable), transcriptLink), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(io.MultiWriter(file, statusKeeper(pane), openNoticePipe()), io.LimitReader(output, limit))
	return err
}

// Watch keeps the last status that a pane's agent gave, until that exits. It then becomes the pane's
// usual tap again. Like Tap, it never waits for the helper.
func Watch(output io.Reader, pane string, pid int) {
	notices := openNoticePipe()
	go func() { _, _ = io.Copy(io.MultiWriter(statusKeeper(pane), notices), output) }()
	if agent, alive := proc.Read(pid); alive {
		_ = agent.Wait(context.Background())
	}
	notices.becomeTap()
}

func statusKeeper(pane string) io.Writer {
	file := filepath.Join(os.Getenv(tmux.ScopeVariable), StatusFile(pane))
	return &agents.StatusScanner{Found: func(signal agents.Signal) {
		text, _ := json.Marshal(signal) // It holds only plain values.
		// If this fails, the agent's log still gives its state.
		if os.WriteFile(file+".new", text, 0o600) == nil {
			_ = os.Rename(file+".new", file)
		}
		if signal.Attention == wire.Finished {
			go typeWaitingPrompt(pane)
		}
	}}
}

// Supervise is the process at the top of a session's scope. It returns when the session is over.
func Supervise() error { return scope.Supervise() }
