// Package paths says where the product keeps its files.
package paths

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/adrg/xdg"
)

// HomeVariable names the folder that, when set, holds everything.
const HomeVariable = "ARCHY_HOME"

// Dirs are the product's folders. They need not exist yet.
type Dirs struct {
	Home    string // ARCHY_HOME as an absolute path; empty when the XDG folders are in use.
	Config  string
	State   string
	Data    string
	Runtime string
}

// Resolve returns the folders under home, or else under ARCHY_HOME, or else the XDG ones.
func Resolve(home string) Dirs {
	if home == "" {
		home = os.Getenv(HomeVariable)
	}
	if home != "" {
		if absolute, err := filepath.Abs(home); err == nil {
			home = absolute
		}
		return Dirs{
			Home:    home,
			Config:  filepath.Join(home, "config"),
			State:   filepath.Join(home, "state"),
			Data:    filepath.Join(home, "data"),
			Runtime: filepath.Join(home, "run"),
		}
	}
	dirs := Dirs{
		Config: filepath.Join(xdg.ConfigHome, "archy"),
		State:  filepath.Join(xdg.StateHome, "archy"),
		Data:   filepath.Join(xdg.DataHome, "archy"),
	}
	dirs.Runtime = filepath.Join(dirs.State, "run")
	if LoginRuntime() != "" {
		dirs.Runtime = filepath.Join(LoginRuntime(), "archy")
	}
	return dirs
}

// LoginRuntime returns XDG_RUNTIME_DIR if it is this account's own, which after su it is not.
func LoginRuntime() string {
	if info, err := os.Stat(os.Getenv("XDG_RUNTIME_DIR")); err == nil && ownedByUs(info) {
		return os.Getenv("XDG_RUNTIME_DIR")
	}
	return ""
}

func ownedByUs(info os.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}

// ConfigFile is the owner's configuration.
func (d Dirs) ConfigFile() string { return filepath.Join(d.Config, "config.toml") }

// PinsFile is the owner's replacement for some pinned versions.
func (d Dirs) PinsFile() string { return filepath.Join(d.Config, "pins.toml") }

// AgentsFile is the owner's other agents, and prices.
func (d Dirs) AgentsFile() string { return filepath.Join(d.Config, "agents.toml") }

// LastGood holds a copy of each settings file as it last was without a mistake.
func (d Dirs) LastGood() string { return filepath.Join(d.State, "last-good") }

// Accounts holds a config folder for each named login.
func (d Dirs) Accounts() string { return filepath.Join(d.Data, "accounts") }

// UsageDatabase holds what the agents have used.
func (d Dirs) UsageDatabase() string { return filepath.Join(d.State, "usage.db") }

// Runs holds a folder for each run, with its evidence and its attempts' jobs.
func (d Dirs) Runs() string { return filepath.Join(d.State, "runs") }

// Changes holds the snapshots of workspaces, and the comments on changes.
func (d Dirs) Changes() string { return filepath.Join(d.State, "changes") }

// Worktrees holds the runs' checkouts.
func (d Dirs) Worktrees() string { return filepath.Join(d.Data, "worktrees") }

// Caches holds what the runs of each repository have downloaded and built. Any of it may be deleted.
func (d Dirs) Caches() string { return filepath.Join(d.Data, "caches") }

// Launchers comes first on a session's PATH.
func (d Dirs) Launchers() string { return filepath.Join(d.Runtime, "bin") }

// Database holds the session records, settings and audit trail.
func (d Dirs) Database() string { return filepath.Join(d.State, "archy.db") }

// Lock is held by the running helper.
func (d Dirs) Lock() string { return filepath.Join(d.State, "helper.lock") }

// Address holds the address of the helper's bus.
func (d Dirs) Address() string { return filepath.Join(d.State, "helper.address") }

// Stopped is the name that Address takes while the helper is stopped on purpose.
func (d Dirs) Stopped() string { return filepath.Join(d.State, "helper.stopped") }

// Log receives the helper's diagnostics.
func (d Dirs) Log() string { return filepath.Join(d.State, "helper.log") }

// Transcripts holds the recordings that the owner asked for.
func (d Dirs) Transcripts() string { return filepath.Join(d.State, "transcripts") }

// Layouts holds the panes and folders that reopening a session restores.
func (d Dirs) Layouts() string { return filepath.Join(d.State, "layouts") }

// Scopes holds a folder for each live session.
func (d Dirs) Scopes() string { return filepath.Join(d.Runtime, "scopes") }

// maxSocketPath is the longest socket path that every program involved accepts; libdbus is the strictest.
const maxSocketPath = 99

// Socket returns a path by which to reach the socket called name in dir. Where the plain
// one is too long for a socket, it goes through the process pid, whose working directory is dir.
func Socket(dir, name string, pid int) string {
	if plain := filepath.Join(dir, name); len(plain) <= maxSocketPath {
		return plain
	}
	return fmt.Sprintf("/proc/%d/cwd/%s", pid, name)
}
