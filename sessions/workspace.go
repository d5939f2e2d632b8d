package sessions

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

const (
	// workspaceSetting holds the default workspace's real path, once it has been used.
	workspaceSetting = "default_workspace"
	// chosenWorkspaceSetting holds the folder that takes the place of ~/Work.
	chosenWorkspaceSetting = "chosen_workspace"
)

// Home returns the account's home folder.
func Home() string {
	if home, err := os.UserHomeDir(); err == nil {
		return home
	}
	return "/"
}

// DefaultWorkspace returns where sessions start unless told otherwise. It may not exist.
func (m *Manager) DefaultWorkspace() string {
	if chosen := m.setting(chosenWorkspaceSetting); chosen != "" {
		return chosen
	}
	return filepath.Join(Home(), "Work")
}

// SetDefaultWorkspace chooses where sessions start. It creates a folder that is absent, unless a
// session has used it before: that one has gone missing, perhaps with its disk.
func (m *Manager) SetDefaultWorkspace(dir string) error {
	dir = ExpandHome(dir)
	if filepath.Clean(dir) == m.DefaultWorkspace() {
		_, err := m.ChooseWorkspace("")
		return err
	}
	workspace, err := RealFolder(dir)
	if wire.KindOf(err) == wire.NotFound {
		if m.everUsed(dir) {
			return errMissing(dir)
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return wire.Errorf(wire.Failed, "The folder %q could not be made (%v). "+
				"Choose another, such as ~/Work.", dir, errors.Unwrap(err))
		}
		workspace, err = RealFolder(dir)
	}
	if err != nil {
		return err
	}
	return m.Store.Apply(
		store.PutSetting(chosenWorkspaceSetting, workspace),
		store.PutSetting(workspaceSetting, workspace))
}

// Workspace returns a session's id and folder. Unlike Get, it asks nothing of tmux.
func (m *Manager) Workspace(ref string) (id, dir string, err error) {
	r, err := m.find(ref)
	return r.ID, r.Workspace, err
}

// ExpandHome replaces a leading ~ with the account's home folder.
func ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return Home() + path[1:]
	}
	return path
}

// RealFolder returns the real path of a folder that this account can enter. The path is absolute or starts with ~.
func RealFolder(path string) (string, error) {
	path = ExpandHome(path)
	if !filepath.IsAbs(path) {
		return "", wire.Errorf(wire.Invalid, "%q is not a full path. Start it with / or ~/.", path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		err = unix.Access(resolved+"/.", unix.X_OK)
	}
	switch {
	case err == nil && !utf8.ValidString(resolved):
		return "", wire.Errorf(wire.Invalid, "The folder %q has a name that is not UTF-8. "+
			"Rename it, or choose another.", resolved)
	case err == nil:
		return resolved, nil
	case errors.Is(err, fs.ErrNotExist):
		return "", wire.Errorf(wire.NotFound, "The folder %q does not exist. Create it, or choose another.", path)
	case errors.Is(err, fs.ErrPermission):
		return "", wire.Errorf(wire.Denied, "This account may not open the folder %q. Choose another.", path)
	}
	return "", wire.Errorf(wire.Invalid, "%q is not a folder. Choose a folder for the workspace.", path)
}

func workspaceMissing(r store.Session) bool {
	info, err := os.Stat(r.Workspace)
	return err != nil || !info.IsDir()
}

// checkWorkspace says why no shell can start in a session's workspace. tmux would silently start it elsewhere.
func checkWorkspace(r store.Session) error {
	if workspaceMissing(r) {
		return errMissing(r.Workspace)
	}
	_, err := RealFolder(r.Workspace)
	return err
}

func errMissing(workspace string) error {
	return wire.Errorf(wire.WorkspaceMissing, "The workspace %q is missing, and was not recreated. "+
		"Mount or restore it, or choose another folder.", workspace)
}

// ChooseWorkspace resolves dir. For "" it gives the default workspace, which it creates only the first time.
func (m *Manager) ChooseWorkspace(dir string) (string, error) {
	if dir != "" {
		return RealFolder(dir)
	}
	dir = m.DefaultWorkspace()
	recorded, err := m.Store.Setting(workspaceSetting)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if recorded != "" || m.everUsed(dir) {
			return "", errMissing(dir)
		}
		if err := os.Mkdir(dir, 0o755); errors.Is(err, fs.ErrExist) {
			return "", errMissing(dir) // A link to a disk that is not mounted.
		} else if err != nil {
			return "", err
		}
	}
	workspace, err := RealFolder(dir)
	if err == nil && workspace != recorded {
		err = m.Store.Apply(store.PutSetting(workspaceSetting, workspace))
	}
	return workspace, err
}

// everUsed reports whether a record's workspace is the absent folder dir, or is inside it.
func (m *Manager) everUsed(dir string) bool {
	parent, _ := filepath.EvalSymlinks(filepath.Dir(dir))
	prefix := filepath.Join(parent, filepath.Base(dir)) + "/"
	isInside := func(r store.Session) bool { return strings.HasPrefix(r.Workspace+"/", prefix) }
	return slices.ContainsFunc(m.all(), isInside)
}
