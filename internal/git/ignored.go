package git

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// includeFile lists, as .gitignore would, the ignored files that a worktree should have too.
const includeFile = ".worktreeinclude"

// toolFolders are made by installing or testing a project, and never by hand.
var toolFolders = []string{"__pycache__", ".venv", ".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache"}

// isInstalled reports whether a new file lies in a folder of dependencies or caches. Such a folder is no
// part of a change even where nothing ignores it, unless the project already tracks files in it.
func isInstalled(dir, path string, tracked []string) bool {
	return slices.ContainsFunc(parents(path), func(folder string) bool {
		next, _ := slices.BinarySearch(tracked, folder+"/")
		isTracked := next < len(tracked) && within(tracked[next], folder)
		return !isTracked && IsToolFolder(filepath.Join(dir, folder))
	})
}

// IsToolFolder reports whether a folder holds installed dependencies, or a tool's cache.
func IsToolFolder(folder string) bool {
	name := filepath.Base(folder)
	switch name {
	case "node_modules":
		return exists(filepath.Join(folder, "..", "package.json"))
	case "target":
		return exists(filepath.Join(folder, "CACHEDIR.TAG"))
	}
	return slices.Contains(toolFolders, name) || strings.HasSuffix(name, ".egg-info")
}

// isBuilt reports whether an ignored file is among the usual products of a build or a test.
func isBuilt(dir, path string) bool {
	if slices.Contains([]string{".pyc", ".tsbuildinfo", ".coverage"}, filepath.Ext(path)) {
		return true
	}
	return slices.ContainsFunc(parents(path), func(folder string) bool {
		isOutput := slices.Contains([]string{"dist", "coverage", ".next", ".vite"}, filepath.Base(folder))
		return isOutput && exists(filepath.Join(dir, folder, "..", "package.json"))
	})
}

// LeftOut returns the ignored files that somebody has written in the worktree, and that would be lost
// with it. Dependencies, usual build products and copies of the owner's own files are not among them.
func (w Worktree) LeftOut() ([]string, error) {
	stage, _, err := w.stage()
	if err != nil {
		return nil, err
	}
	defer stage.close()
	ignored, err := stage.git.list("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	return slices.DeleteFunc(ignored, func(path string) bool {
		return within(path, w.Private) || isInstalled(w.Path, path, nil) || isBuilt(w.Path, path) ||
			sameFile(filepath.Join(w.Dir, path), filepath.Join(w.Path, path))
	}), err
}

// sameFile reports whether two paths are equal links, or regular files with equal contents.
func sameFile(a, b string) bool {
	if targetA, err := os.Readlink(a); err == nil {
		targetB, _ := os.Readlink(b)
		return targetA == targetB
	}
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	if errA != nil || errB != nil || !infoA.Mode().IsRegular() || !infoB.Mode().IsRegular() ||
		infoA.Size() != infoB.Size() {
		return false
	}
	contentsA, errA := os.ReadFile(a)
	contentsB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(contentsA, contentsB)
}

// copyIncluded copies the ignored files that the owner's .worktreeinclude names.
func (w Worktree) copyIncluded() error {
	if !exists(filepath.Join(w.Dir, includeFile)) {
		return nil
	}
	listed, err := w.git().list("ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil {
		return err
	}
	ignored, err := w.git().list("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(w.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range listed {
		_, isIgnored := slices.BinarySearch(ignored, path)
		if !isIgnored || exists(filepath.Join(w.Path, path)) {
			continue
		}
		if err := copyInto(root, path, filepath.Join(w.Dir, path)); err != nil {
			return err
		}
	}
	return nil
}

func copyInto(root *os.Root, path, from string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(filepath.Clean(path)), 0o755); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return root.Symlink(target, path)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
