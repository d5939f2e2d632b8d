package git

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// includeFile lists, as .gitignore would, the ignored files that a worktree should have too.
const includeFile = ".worktreeinclude"

// AddWorktree makes dir a worktree on a branch of its own. It replaces what an earlier try left there.
func (c Checkout) AddWorktree(dir, branch, commit string) error {
	if err := cmp.Or(c.RemoveWorktree(dir), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	if _, err := c.run("worktree", "add", "--quiet", "--no-track", "-B", branch, dir, commit); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(c.Dir, includeFile)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	listed, err := c.list("ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	ignored, ignoredErr := c.list("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	for _, path := range listed {
		if _, isIgnored := slices.BinarySearch(ignored, path); isIgnored {
			err = cmp.Or(err, copyFile(filepath.Join(c.Dir, path), filepath.Join(dir, path)))
		}
	}
	return cmp.Or(err, ignoredErr)
}

func copyFile(from, to string) error {
	info, err := os.Lstat(from)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	} else if !info.Mode().IsRegular() {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return cmp.Or(err, copied.Close())
}

// RemoveWorktree deletes a worktree of ours, whatever it holds. It prunes no other, whose disk may only be unmounted.
func (c Checkout) RemoveWorktree(dir string) error {
	_, _ = c.run("worktree", "remove", "--force", "--force", dir) // It may never have been made.
	return os.RemoveAll(dir)
}

// Forget deletes a run's branch, and the ref that kept its files.
func (c Checkout) Forget(branch, keeper string) error {
	return c.all([]string{"update-ref", "-d", "refs/heads/" + branch}, []string{"update-ref", "-d", keeper})
}

// Repair reconnects a worktree to this checkout, which has moved.
func (c Checkout) Repair(dir string) error {
	_, err := c.run("worktree", "repair", dir)
	return err
}

// Worktree is a checkout whose files are followed in an index of our own, so that the agent's is left alone.
type Worktree struct {
	Checkout
	Index   string
	Base    string // The tree that it started from.
	Private string // A folder that no tree may hold.
}

// Hide has Git ignore the private folder, if there is one. An agent's `git clean` undoes that.
func (w Worktree) Hide() error {
	file, err := os.OpenFile(filepath.Join(w.Dir, w.Private, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.WriteString("*\n")
	return cmp.Or(err, file.Close())
}

func (w Worktree) indexed() Checkout { return w.with("GIT_INDEX_FILE=" + w.Index) }

// Snapshot returns the tree of every file that is not ignored, committed or not. Only files whose metadata changed are read.
func (w Worktree) Snapshot() (string, error) {
	if err := w.Hide(); err != nil {
		return "", err
	} else if _, err := os.Stat(w.Index); errors.Is(err, fs.ErrNotExist) {
		if _, err := w.indexed().run("read-tree", "HEAD"); err != nil {
			return "", err
		}
	}
	_, err := w.indexed().run("add", "--all")
	if err != nil && strings.Contains(err.Error(), ".lock': File exists") {
		// Only a power cut leaves this, since we have held the lock that every writer of this index holds.
		_ = os.Remove(w.Index + ".lock")
		_, err = w.indexed().run("add", "--all")
	}
	if err != nil {
		return "", err
	}
	tree, err := w.indexed().run("write-tree")
	// The index goes on calling a folder a repository after its .git has been removed.
	former := slices.DeleteFunc(w.Nested(tree), func(path string) bool {
		_, err := os.Lstat(filepath.Join(w.Dir, path, ".git"))
		return err == nil
	})
	if err != nil || len(former) == 0 {
		return tree, err
	} else if _, err := w.indexed().fed(former).run("update-index", "-z", "--force-remove", "--stdin"); err != nil {
		return "", err
	}
	return w.Snapshot()
}

// Keep saves a tree from Git's garbage collection.
func (w Worktree) Keep(ref, tree string) error {
	_, err := w.run("update-ref", ref, tree)
	return err
}

// Changed returns the paths in which two trees differ. Each option narrows that.
func (c Checkout) Changed(from, to string, options ...string) ([]string, error) {
	if from == to {
		return nil, nil
	}
	return c.list(slices.Concat([]string{"diff-tree", "-r", "-z", "--name-only", "--no-renames"}, options, []string{from, to})...)
}

// Nested returns the repositories that a tree has gained, and that are no declared submodule. Git keeps none of their files.
func (w Worktree) Nested(tree string) (paths []string) {
	if tree == w.Base {
		return nil
	}
	fields, _ := w.list("diff-tree", "-r", "-z", "--no-renames", "--diff-filter=AT", w.Base, tree) // A fault in reading them stops the audit too.
	for entry := range slices.Chunk(fields, 2) {
		if strings.Contains(entry[0], " 160000 ") {
			if declared, _ := w.run("config", "--blob", tree+":.gitmodules", "--get-regexp", `\.path$`); !strings.Contains(declared+"\n", " "+entry[1]+"\n") {
				paths = append(paths, entry[1])
			}
		}
	}
	return paths
}

// Diff returns the patch between two trees.
func (c Checkout) Diff(from, to string, options ...string) (string, error) {
	return c.run(slices.Concat([]string{"diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color"}, options, []string{from, to})...)
}

// Files lists a tree.
func (c Checkout) Files(tree string) ([]string, error) {
	return c.list("ls-tree", "-r", "-z", "--name-only", tree)
}

// Restore makes some paths as a tree has them, since the last Snapshot.
func (w Worktree) Restore(tree string, paths []string) error {
	_, err := w.indexed().fed(paths).run("restore", "--quiet", "--source="+tree, "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

// Become gives the worktree a tree's files, and its branch a commit, since the last Snapshot. It can be repeated.
func (w Worktree) Become(commit, tree string) error {
	if _, err := w.indexed().run("read-tree", "--reset", "-u", tree); err != nil {
		return err
	}
	_, err := w.run("reset", "--quiet", "--mixed", commit)
	return err
}
