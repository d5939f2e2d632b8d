// Package transfer is a front end's own side of an upload or a download: a file of the account that it runs as.
package transfer

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"archipelago-terminal/api/wire"
)

// Open opens a regular file for an upload, and returns its size.
func Open(path string) (*os.File, int64, error) {
	// A pipe with no writer would otherwise never open.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, wire.Errorf(wire.NotFound, "There is no file %q. Check its name.", path)
	}
	if err != nil {
		return nil, 0, wire.Errorf(
			wire.Failed,
			"%q cannot be read (%v). Choose another file.",
			path,
			errors.Unwrap(err),
		)
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, 0, wire.Errorf(wire.Invalid, "%q is a folder or a device, not a file. "+
			"Send a folder's files one by one, or pack them in an archive.", path)
	}
	return file, info.Size(), nil
}

// Save has write fill a file, which gets its name only once it is whole. Without replace, the error
// is fs.ErrExist if that name is taken.
func Save(path string, replace bool, write func(*os.File) error) error {
	old, err := os.Lstat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return wire.Errorf(wire.Invalid, "%q is a folder, a link or a device. Choose another name.", path)
	}
	if exists && !replace {
		return fs.ErrExist
	}
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm()
	}

	partial := filepath.Join(filepath.Dir(path), ".archy-download-"+rand.Text())
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return wire.Errorf(wire.Failed, "No file can be made in %q (%v). Choose another folder.",
			filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(partial)
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if !replace {
		// The name may have been taken meanwhile.
		placeholder, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		placeholder.Close()
	}
	return os.Rename(partial, path)
}
