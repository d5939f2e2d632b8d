// Package files lists, shows, sends and receives the files of a session's workspace, and keeps the
// attachments of its prompts. No path or link leads outside the workspace.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// Workspace is an open workspace. Its methods take a path from its top, or an absolute one inside it.
type Workspace struct {
	dir  string // Its real path.
	root *os.Root
}

// Open opens a workspace, which the caller must close.
func Open(dir string) (*Workspace, error) {
	resolved, err := filepath.EvalSymlinks(dir + "/.")
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, wire.Errorf(wire.WorkspaceMissing, "The workspace %q is missing. Mount or restore it.", dir)
	}
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, err
	}
	return &Workspace{dir: resolved, root: root}, nil
}

// Close releases the workspace. Files that were opened in it stay open.
func (w *Workspace) Close() { w.root.Close() }

// local returns a caller's path as a clean one from the top, which is itself ".".
func (w *Workspace) local(path string) (string, error) {
	local := filepath.Clean(path)
	if filepath.IsAbs(path) {
		local, _ = filepath.Rel(w.dir, path) // It cannot fail for two absolute paths.
	}
	if !filepath.IsLocal(local) {
		return "", errOutside(path)
	}
	return local, nil
}

// resolve follows a local path's links. That admits an absolute link which stays inside, as os.Root does
// not, and gives a clear error. The guard is still os.Root, since a link may change at any time.
func (w *Workspace) resolve(local string) (string, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(w.dir, local))
	if err != nil {
		return "", explain(local, err)
	}
	resolved, err := w.local(target)
	if err != nil {
		return "", errOutside(local)
	}
	return resolved, nil
}

func errOutside(path string) error {
	return wire.Errorf(wire.Denied, "%q leads outside the workspace. Use the terminal to reach it.", path)
}

func errNoFile(path string) error {
	return wire.Errorf(wire.Invalid, "%q is a pipe, a socket or a device, and has no contents to read.", path)
}

func explain(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return wire.Errorf(wire.NotFound, "%q is not in the workspace. It may have been moved or deleted.", path)
	case errors.Is(err, syscall.ENOTDIR):
		return wire.Errorf(wire.Invalid, "%q is not a folder, or is not in one. Check the path.", path)
	case errors.Is(err, fs.ErrPermission):
		return wire.Errorf(wire.Denied, "This account has no permission for %q. Check its mode and owner.", path)
	case errors.Is(err, syscall.ENAMETOOLONG):
		return wire.Errorf(wire.Invalid, "The name %.40q… is too long. Use at most 255 bytes.", path)
	}
	return err
}

func (w *Workspace) openFolder(local string) (*os.File, error) {
	resolved, err := w.resolve(local)
	if err != nil {
		return nil, err
	}
	folder, err := w.root.OpenFile(resolved, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	return folder, explain(local, err)
}

// Read opens a regular file, and describes it.
func (w *Workspace) Read(path string) (*os.File, wire.File, error) {
	local, err := w.local(path)
	if err != nil {
		return nil, wire.File{}, err
	}
	resolved, err := w.resolve(local)
	if err != nil {
		return nil, wire.File{}, err
	}
	// Merely opening a pipe or a device has effects, so the kind is checked before as well as after.
	info, err := w.root.Stat(resolved)
	if err := checkRegular(local, info, err); err != nil {
		return nil, wire.File{}, err
	}
	file, err := w.root.OpenFile(resolved, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, wire.File{}, explain(local, err)
	}
	info, err = file.Stat()
	if err := checkRegular(local, info, err); err != nil {
		file.Close()
		return nil, wire.File{}, err
	}
	return file, describe(local, info), nil
}

// checkRegular judges the results of a Stat.
func checkRegular(local string, info fs.FileInfo, err error) error {
	switch {
	case err != nil:
		return explain(local, err)
	case info.IsDir():
		return wire.Errorf(wire.Invalid, "%q is a folder. Name a file in it.", local)
	case !info.Mode().IsRegular():
		return errNoFile(local)
	}
	return nil
}

func describe(path string, info fs.FileInfo) wire.File {
	file := wire.File{Path: path, Name: displayName(path), Modified: info.ModTime().UTC()}
	switch {
	case info.IsDir():
		file.Kind = wire.FolderEntry
	case info.Mode().IsRegular():
		file.Kind = wire.FileEntry
		file.Size = info.Size()
	default:
		file.Kind = wire.OtherEntry
		file.Problem = "It is a pipe, a socket or a device."
	}
	return file
}

// displayName returns a path's last part as one line that hides nothing.
func displayName(path string) string { return markup.OneLine(filepath.Base(path)) }
