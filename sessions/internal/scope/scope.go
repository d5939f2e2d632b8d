// Package scope keeps a session's processes together, so that they can be found and ended.
// A supervisor sits above the tmux server and adopts every orphan; under systemd,
// both also live in a slice. The helper is needed for none of this once it has started.
package scope

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/poll"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions/internal/tmux"
)

// The files of a scope's folder, in the order in which they appear.
const (
	requestFile  = "request.json"
	claimedFile  = "claimed.json" // The request, renamed by the supervisor that carries it out.
	manifestFile = "manifest.json"
)

const startTimeout = 26 * time.Second

// Scope identifies a started scope. Its processes mean something only in the boot that started them.
type Scope struct {
	Dir        string  `json:"dir"`
	Unit       string  `json:"unit"` // The slice, under systemd.
	Supervisor proc.ID `json:"supervisor"`
	Server     proc.ID `json:"server"`
}

// Label is enough to rebuild a session's record if the database is lost.
type Label struct {
	Session   string    `json:"session"`
	Name      string    `json:"name"`
	Workspace string    `json:"workspace"`
	Layout    string    `json:"layout"`
	BootID    string    `json:"boot_id"`
	CreatedAt time.Time `json:"created_at"`
}

// Request tells a supervisor what to start.
type Request struct {
	Label    Label      `json:"label"`
	Dir      string     `json:"dir"`
	Unit     string     `json:"unit"`
	Cols     int        `json:"cols"`
	Rows     int        `json:"rows"`
	Programs [][]string `json:"programs"` // One for each pane; nil is a shell.
	// Windows, if there are any, are opened in place of Programs.
	Windows []tmux.Window `json:"windows"`
	// Tmux is the helper's. The login's PATH may lead to another version, which the helper could not talk to.
	Tmux string `json:"tmux"`

	Program  string   `json:"-"` // archy.
	Env      []string `json:"-"`
	Config   string   `json:"-"`
	MemoryMB int      `json:"-"`
	Tasks    int      `json:"-"`
}

// Manifest is a supervisor's answer.
type Manifest struct {
	Scope   Scope  `json:"scope"`
	Label   Label  `json:"label"`
	Failure string `json:"failure"`
}

// Start makes the request's folder, starts a supervisor there, and waits until the session is open.
// After a failure nothing is left running.
func Start(request Request) (Scope, error) {
	if err := os.MkdirAll(request.Dir, 0o700); err != nil {
		return Scope{}, err
	}
	if err := os.WriteFile(filepath.Join(request.Dir, tmux.ConfigFile), []byte(request.Config), 0o600); err != nil {
		return Scope{}, err
	}
	if err := writeJSON(filepath.Join(request.Dir, requestFile), request); err != nil {
		return Scope{}, err
	}
	gone := make(chan struct{})
	if request.Unit != "" {
		if err := startUnit(request); err != nil {
			Scope{Dir: request.Dir, Unit: request.Unit}.Stop()
			return Scope{}, err
		}
	} else {
		cmd := daemon.Command("", request.Env, request.Program, "helper", "scope")
		cmd.Dir = request.Dir
		if err := cmd.Start(); err != nil {
			return Scope{}, err
		}
		go func() { _ = cmd.Wait(); close(gone) }()
	}
	manifest, err := await(request.Dir, gone)
	if err != nil {
		Scope{Dir: request.Dir, Unit: request.Unit}.Stop()
	}
	return manifest.Scope, err
}

// ErrNeverStarted means that no supervisor has taken a request, and now none can.
var ErrNeverStarted = errors.New("the scope was never started")

// Recover finds out what became of a Start whose caller died.
func Recover(dir string) (Manifest, error) {
	// The supervisor claims by renaming, so exactly one of us gets the file.
	if os.Remove(filepath.Join(dir, requestFile)) == nil || !exists(dir, claimedFile) && !exists(dir, manifestFile) {
		return Manifest{}, ErrNeverStarted
	}
	gone := make(chan struct{})
	if len(Scope{Dir: dir}.supervisors()) == 0 {
		close(gone)
	}
	return await(dir, gone)
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// supervisors finds the scope's supervisor in the process table, before it has written its manifest.
func (s Scope) supervisors() (found []proc.ID) {
	for _, p := range proc.All() {
		if p.Getenv(tmux.ScopeVariable) == s.Dir && p.Getenv(daemon.Marker) != "" {
			found = append(found, p.ID)
		}
	}
	return found
}

// await waits for the manifest, unless the supervisor is gone.
func await(dir string, gone <-chan struct{}) (manifest Manifest, err error) {
	poll.Until(startTimeout, func() bool {
		select {
		case <-gone:
			return true
		default:
			return exists(dir, manifestFile)
		}
	})
	err = readJSON(filepath.Join(dir, manifestFile), &manifest)
	if errors.Is(err, fs.ErrNotExist) {
		err = wire.Errorf(wire.Failed, "The session did not start. "+
			"The machine may be overloaded, or %s out of space. Try again.", filepath.Dir(dir))
	} else if err == nil && manifest.Failure != "" {
		err = wire.Errorf(wire.Failed, "The session could not be started. %s", manifest.Failure)
	}
	return manifest, err
}

// Stop ends every process of the scope, and returns when they have gone.
func (s Scope) Stop() {
	s.Resume() // A container that outlives the scope must not stay stopped.
	if s.Server.Alive() {
		s.Supervisor.Signal(unix.SIGTERM)
	}
	s.Supervisor.Signal(unix.SIGCONT)
	// The supervisor sweeps, so an End that has begun finishes even if the helper dies.
	ctx, cancel := context.WithTimeout(context.Background(), sweepTimeout+time.Second)
	defer cancel()
	_ = s.Supervisor.Wait(ctx)
	s.sweep()
	s.Supervisor.Signal(unix.SIGKILL)
	if s.Unit != "" {
		stopUnit(s.Unit)
	}
}

// RestoreSocket has the server listen again if its socket was deleted.
func (s Scope) RestoreSocket() {
	if exists(s.Dir, tmux.SocketName) || !s.Server.Alive() {
		return
	}
	// A folder that was moved still has its socket, and the next helper finds it there.
	moved := s.Supervisor.Alive() && exists(s.Supervisor.Folder(), tmux.SocketName)
	if moved || os.MkdirAll(s.Dir, 0o700) != nil {
		return
	}
	if s.Supervisor.Alive() {
		s.Supervisor.Signal(unix.SIGUSR1)
	} else {
		s.Server.Signal(unix.SIGUSR1)
	}
	awaitSocket(s.Dir, s.Server, time.Second)
}

// writeJSON replaces a file at once. It does not sync: nothing here means anything after a reboot.
func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

// Relabel updates the label that a lost record would be rebuilt from, if it can.
func (s Scope) Relabel(label Label) {
	_ = writeJSON(filepath.Join(s.Dir, manifestFile), Manifest{Scope: s, Label: label})
}
