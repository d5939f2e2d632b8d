package helper

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

const (
	maxChildren   = 2000
	maxFolderName = 255 // In bytes, as file systems count.
)

func (s *service) Folder(sender dbus.Sender, path string) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) { return s.listFolder(path) })
}

func (s *service) MakeFolder(sender dbus.Sender, parent, name string) (string, *dbus.Error) {
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		if !isFolderName(name) {
			return nil, wire.Errorf(wire.Invalid, "A folder needs a name of up to %d bytes, "+
				"without slashes or control characters.", maxFolderName)
		}
		parent, err := s.realFolder(parent)
		if err != nil {
			return nil, err
		}
		path := filepath.Join(parent, name)
		err = os.Mkdir(path, 0o755)
		if errors.Is(err, fs.ErrExist) {
			return nil, wire.Errorf(wire.Conflict, "%q already exists. Open it, or choose another name.", path)
		}
		if err != nil {
			return nil, err
		}
		_ = s.store.Apply(actor.Entry("make-folder", "")) // The folder exists whether or not this is stored.
		return s.listFolder(path)
	})
}

func isFolderName(name string) bool {
	if strings.TrimSpace(name) == "" || name == "." || name == ".." || len(name) > maxFolderName {
		return false
	}
	return !strings.ContainsRune(name, '/') && !strings.ContainsFunc(name, unicode.IsControl)
}

func (s *service) realFolder(path string) (string, error) {
	if path != "" {
		return sessions.RealFolder(path)
	}
	if workspace, err := sessions.RealFolder(s.sessions.DefaultWorkspace()); err == nil {
		return workspace, nil
	}
	return sessions.RealFolder(sessions.Home())
}

func (s *service) listFolder(path string) (wire.Folder, error) {
	path, err := s.realFolder(path)
	if err != nil {
		return wire.Folder{}, err
	}
	folder := wire.Folder{Path: path, Children: []string{}}
	if path != "/" {
		folder.Parent = filepath.Dir(path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		isFolder := entry.IsDir()
		if entry.Type() == fs.ModeSymlink {
			info, err := os.Stat(filepath.Join(path, entry.Name()))
			isFolder = err == nil && info.IsDir()
		}
		if isFolder && !strings.HasPrefix(entry.Name(), ".") && utf8.ValidString(entry.Name()) {
			folder.Children = append(folder.Children, entry.Name())
		}
	}
	slices.SortStableFunc(folder.Children, func(a, b string) int {
		return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
	})
	if len(folder.Children) > maxChildren {
		folder.Children = folder.Children[:maxChildren]
		folder.Truncated = true
	}
	return folder, err
}
