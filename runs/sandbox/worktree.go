package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/internal/process/child"
)

// submoduleMode begins a submodule's entry in Git's index.
const submoduleMode = "160000 "

// withoutSettings are the large folders of a repository, where no settings file is.
var withoutSettings = []string{"objects", "refs", "logs", "hooks", "lfs", "rr-cache"}

// showWorktree adds a worktree. Git runs what a repository's settings name,
// and the owner and the engine run Git here unconfined, so no path that leads to settings can be changed.
func (v *view) showWorktree(worktree, output string) error {
	worktree = v.resolve(worktree)
	source := writable
	if output == "" {
		v.add(mount{kind: writable, from: worktree, to: worktree})
	} else {
		source = readOnly
		if err := v.showForReview(worktree, output); err != nil {
			return err
		}
	}
	if !exists(filepath.Join(worktree, ".git")) {
		return nil
	}
	return v.pinCheckout(worktree, source)
}

// showForReview adds a worktree whose source is read-only. Its top is a throwaway folder, since
// builds make their folders there, and Codex's own sandbox does not start unless it can.
func (v *view) showForReview(worktree, output string) error {
	entries, err := os.ReadDir(worktree)
	if err != nil {
		return err
	}
	v.empty(worktree)
	for _, entry := range entries {
		path := filepath.Join(worktree, entry.Name())
		if target, err := os.Readlink(path); err == nil {
			v.add(mount{kind: link, from: target, to: path})
		} else {
			v.add(mount{kind: readOnly, from: path, to: path})
		}
	}
	ignored, err := git(worktree, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	// The folder above output holds what earlier phases handed in.
	earlier, _, _ := strings.Cut(output, "/")
	for _, name := range ignored {
		if folder, isFolder := strings.CutSuffix(name, "/"); isFolder && !within(folder, earlier) {
			if err := v.pin(filepath.Join(worktree, folder), writable); err != nil {
				return err
			}
		}
	}
	return v.pin(filepath.Join(worktree, output), writable)
}

// pinCheckout pins the .git of a worktree or of a submodule, and then its submodules.
func (v *view) pinCheckout(checkout string, source mountKind) error {
	if err := v.pin(filepath.Join(checkout, ".git"), readOnly); err != nil {
		return err
	}
	entries, err := git(checkout, "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, submoduleMode) {
			if err := v.pinSubmodule(checkout, name, source); err != nil {
				return err
			}
		}
	}
	return nil
}

// pinSubmodule pins a submodule and each folder above it, so that no other repository can take its place.
func (v *view) pinSubmodule(checkout, name string, source mountKind) error {
	submodule := filepath.Join(checkout, name)
	if !exists(submodule) {
		return nil
	}
	for folder := filepath.Dir(submodule); folder != checkout; folder = filepath.Dir(folder) {
		if err := v.pin(folder, source); err != nil {
			return err
		}
	}
	if !exists(filepath.Join(submodule, ".git")) {
		return v.pin(submodule, readOnly)
	}
	if err := v.pin(submodule, source); err != nil {
		return err
	}
	return v.pinCheckout(submodule, source)
}

// showRepository adds a repository's own folder, without the passwords that its remotes may have.
func (v *view) showRepository(folder string) {
	v.show(folder, readOnly)
	folder = v.resolve(folder)
	borrowed, _ := os.ReadFile(filepath.Join(folder, "objects", "info", "alternates"))
	for objects := range strings.Lines(string(borrowed)) {
		v.show(strings.TrimSpace(objects), readOnly)
	}
	// Each submodule and worktree has settings of its own, further down.
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains(withoutSettings, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && (entry.Name() == "config" || entry.Name() == "config.worktree"):
			v.putWithoutCredentials(path)
		}
		return nil
	})
}

// pin mounts a path of the worktree on itself, after which it cannot be renamed or removed.
// An agent may have left a link there, and what that leads to must not be shown.
func (v *view) pin(path string, kind mountKind) error {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	} else if resolved != path {
		return fmt.Errorf("%s goes through a symbolic link", path)
	}
	v.add(mount{kind: kind, from: path, to: path})
	return nil
}

// git returns the fields of a command's output. Its commands read the index, and run no hook or filter.
func git(dir string, args ...string) ([]string, error) {
	argv := append([]string{"git", "-C", dir, "-c", "core.fsmonitor=false"}, args...)
	output, err := child.Output(child.Command(context.Background(), argv...))
	return strings.Split(output, "\x00"), err
}
