package git

import (
	"cmp"
	"path/filepath"
	"strings"

	"archipelago-terminal/helper/wire"
)

// Top returns the top of the checkout that holds the folder.
func (c Checkout) Top() (Checkout, error) {
	top, err := c.run("rev-parse", "--show-toplevel")
	if err != nil && (strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "work tree")) {
		err = wire.Errorf(wire.Invalid, "%s is not in a Git repository. Choose one that is, or make it one with `archy run init`.", c.Dir)
	}
	return c.in(top), err
}

// Main returns the checkout that a linked worktree was made from, or this one.
func (c Checkout) Main() (Checkout, error) {
	fields, err := c.list("worktree", "list", "--porcelain", "-z")
	if err != nil {
		return c, err
	}
	dir, err := filepath.EvalSymlinks(strings.TrimPrefix(fields[0], "worktree "))
	return c.in(dir), err
}

// Branch returns the branch that is checked out, or "".
func (c Checkout) Branch() string {
	ref, _ := c.run("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/")
}

// Project returns the first commit of a history, which no move or copy changes.
func (c Checkout) Project(commit string) (string, error) {
	return c.run("rev-list", "--max-parents=0", "--first-parent", commit)
}

// Uncommitted returns the tracked files that differ from the last commit.
func (c Checkout) Uncommitted() (paths []string, err error) {
	entries, err := c.list("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty")
	for _, entry := range entries {
		paths = append(paths, entry[len("XY "):])
	}
	return paths, err
}

// FirstCommit commits all that is not ignored, and makes the repository first if there is none.
func (c Checkout) FirstCommit(isRepository bool) error {
	if !isRepository {
		branch, _ := c.run("config", "init.defaultBranch")
		if _, err := c.run("init", "--quiet", "--initial-branch="+cmp.Or(branch, "main")); err != nil {
			return err
		}
	}
	return c.signing().all([]string{"add", "--all"}, []string{"commit", "--quiet", "--allow-empty", "--message=First commit"})
}
