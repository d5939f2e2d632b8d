package snapshot

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"golang.org/x/sys/unix"
)

// scratchName is that of a file that is being written, beside the one that it is to replace.
const scratchName = ".archy-undo"

// ErrChanged means that a path did not hold what an edit expected, and was left alone.
var ErrChanged = errors.New("it has changed meanwhile")

// Same reports whether two files are equal. Any two folders are.
func Same(a, b File) bool { return a == b || a.Kind == Folder && b.Kind == Folder }

// Apply makes edits in a workspace, given in the order of their paths. It writes a path only while that holds
// the edit's Before, and never through a link. It may be repeated after an interruption.
// It carries on past a failure, and returns each by its path.
func (s *Store) Apply(dir string, edits []Edit) (failures map[string]error) {
	failures = map[string]error{}
	root, err := openWorkspace(dir)
	if err != nil {
		for _, edit := range edits {
			failures[edit.Path] = err
		}
		return failures
	}
	defer root.Close()

	for _, edit := range edits {
		if edit.After.Stored() && hasRealParents(root, edit.Path) {
			_ = root.Remove(path.Join(path.Dir(edit.Path), scratchName)) // Only an interruption leaves one.
		}
	}
	// What is in a folder goes before the folder, and comes after it.
	for _, edit := range slices.Backward(edits) {
		if !needsRemoval(edit) {
			continue
		}
		if err := s.remove(root, edit); err != nil {
			failures[edit.Path] = err
		}
	}
	for _, edit := range edits {
		if edit.After.Kind == Absent || failures[edit.Path] != nil {
			continue
		}
		if err := s.write(root, edit); err != nil {
			failures[edit.Path] = err
		}
	}
	return failures
}

func openWorkspace(dir string) (*os.Root, error) {
	if err := checkWorkspace(dir); err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

// needsRemoval reports whether a path must be cleared first. One file replaces another in a single step.
func needsRemoval(edit Edit) bool {
	return edit.Before.Kind != Absent && (!edit.Before.Stored() || !edit.After.Stored())
}

func (s *Store) remove(root *os.Root, edit Edit) error {
	present, err := inspect(root, edit.Path)
	switch {
	case err != nil:
		return err
	case present.Kind == Absent || Same(present, edit.After):
		return nil
	case !Same(present, edit.Before):
		return ErrChanged
	}
	return root.Remove(edit.Path)
}

func (s *Store) write(root *os.Root, edit Edit) error {
	if !hasRealParents(root, edit.Path) {
		return ErrChanged
	}
	scratch := path.Join(path.Dir(edit.Path), scratchName)
	if edit.After.Stored() {
		defer func() { _ = root.Remove(scratch) }() // It is gone, unless something failed.
		if err := s.create(root, scratch, edit.After); err != nil {
			return err
		}
	}

	// The check comes last, so that no slow step lies between it and the write.
	expected := edit.Before
	if needsRemoval(edit) {
		expected = File{}
	}
	present, err := inspect(root, edit.Path)
	switch {
	case err != nil:
		return err
	case Same(present, edit.After):
		return nil
	case present != expected:
		return ErrChanged
	case edit.After.Stored():
		return root.Rename(scratch, edit.Path)
	case edit.After.Perm == 0:
		return root.Mkdir(edit.Path, 0o777)
	}
	if err := root.Mkdir(edit.Path, 0o700); err != nil {
		return err
	}
	return root.Chmod(edit.Path, edit.After.Perm|0o700) // Its files are yet to be written.
}

func (s *Store) create(root *os.Root, name string, wanted File) error {
	contents, err := s.Get(wanted.ID)
	if err != nil {
		return err
	}
	if wanted.Kind == Link {
		return root.Symlink(string(contents), name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(contents); err != nil {
		return err
	}
	if err := file.Chmod(wanted.Perm); err != nil {
		return err
	}
	return file.Sync()
}

func hasRealParents(root *os.Root, file string) bool {
	for above := path.Dir(file); above != "."; above = path.Dir(above) {
		if info, err := root.Lstat(above); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}

// inspect returns what a path holds, and stores nothing. Below a link there is nothing.
func inspect(root *os.Root, name string) (File, error) {
	if !hasRealParents(root, name) {
		return File{}, nil
	}
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{}, nil
	case err != nil:
		return File{}, err
	case info.IsDir():
		return File{Kind: Folder, Perm: info.Mode().Perm()}, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(name)
		return File{Kind: Link, Size: int64(len(target)), ID: idOf("blob", []byte(target))}, err
	}
	contents, _, err := readRegular(root, name)
	return File{Kind: Regular, Perm: info.Mode().Perm(), Size: int64(len(contents)), ID: idOf("blob", contents)}, err
}

// readRegular reads a file up to just past MaxFileBytes, and returns when it last changed, in nanoseconds.
func readRegular(root *os.Root, name string) (contents []byte, changed int64, err error) {
	// The file may have become a pipe since it was listed, and opening one would wait for a writer.
	file, err := root.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", name)
	}
	contents, err = io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	return contents, changeTime(file), err
}

func changeTime(file *os.File) int64 {
	var stat unix.Stat_t
	_ = unix.Fstat(int(file.Fd()), &stat) // The file is open.
	return stat.Ctim.Nano()
}
