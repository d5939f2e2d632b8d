package git

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
)

// Repository is a checkout of the owner's.
type Repository struct {
	Dir  string // Its top.
	Lock string // A file that each command locks, or "".

	ctx    context.Context
	gitDir string   // If it is not Dir/.git.
	env    []string // Says where new objects go, if not into the repository.
}

// Find returns the checkout that holds a folder.
func Find(dir string) (Repository, error) {
	top, err := command{dir: dir}.line("rev-parse", "--show-toplevel")
	if err == nil {
		return Repository{Dir: top}, nil
	}
	if strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "work tree") {
		err = wire.Errorf(wire.Invalid,
			"%s is not in a Git repository. Choose one that is, or make it one with `archy run init`.", dir)
	}
	return Repository{}, err
}

// Init makes a folder a repository.
func Init(dir string) (Repository, error) {
	git := command{dir: dir}
	branch, _ := git.line("config", "init.defaultBranch") // It fails if that is not set.
	return Repository{Dir: dir}, git.do("init", "--quiet", "--initial-branch="+cmp.Or(branch, "main"))
}

// Until returns the repository with commands that are stopped when ctx ends.
func (r Repository) Until(ctx context.Context) Repository {
	r.ctx = ctx
	return r
}

// git runs in the owner's checkout. It names the Git folder, so that Git never looks for one further up.
func (r Repository) git() command {
	return r.gitAt(cmp.Or(r.gitDir, filepath.Join(r.Dir, ".git")), r.Dir)
}

func (r Repository) gitAt(gitDir, files string) command {
	git := command{ctx: r.ctx, dir: files, lock: r.Lock, env: r.env}
	return git.withEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+files)
}

// CommonDir returns the folder that holds the objects and refs of the checkout and of all its worktrees.
func (r Repository) CommonDir() (string, error) {
	return r.git().line("rev-parse", "--path-format=absolute", "--git-common-dir")
}

func (r Repository) ownGitDir() (string, error) {
	return r.git().line("rev-parse", "--absolute-git-dir")
}

// Main returns the checkout that a linked worktree was made from, or this one.
func (r Repository) Main() (Repository, error) {
	fields, err := r.git().list("worktree", "list", "--porcelain", "-z")
	if err != nil {
		return r, err
	}
	r.Dir, err = filepath.EvalSymlinks(strings.TrimPrefix(fields[0], "worktree "))
	return r, err
}

// Branch returns the branch that is checked out, or "".
func (r Repository) Branch() string {
	ref, _ := r.git().line("symbolic-ref", "--quiet", "HEAD") // It fails on no branch.
	return strings.TrimPrefix(ref, "refs/heads/")
}

// Resolve returns the id of a commit or a tree.
func (r Repository) Resolve(name string) (string, error) {
	return r.git().line("rev-parse", "--verify", "--quiet", "--end-of-options", name)
}

// Holds reports whether a commit is in the history of another.
func (r Repository) Holds(history, commit string) bool {
	return r.git().do("merge-base", "--is-ancestor", commit, history) == nil
}

// MergeBase returns the newest commit that two histories share.
func (r Repository) MergeBase(one, other string) (string, error) {
	return r.git().line("merge-base", one, other)
}

// Dropped returns the newest commit of a history that a branch once had and has since lost, as by an
// amend or a reset. It returns "" if there is none.
func (r Repository) Dropped(branchRef, history string) string {
	fork, err := r.git().line("merge-base", "--fork-point", branchRef, history)
	if err != nil || r.Holds(branchRef, fork) {
		return ""
	}
	return fork
}

// Root returns the first commit of a history, which no move or copy changes.
func (r Repository) Root(commit string) (string, error) {
	return r.git().line("rev-list", "--max-parents=0", "--first-parent", commit, "--")
}

// Keep points a ref at a commit or a tree, which saves it from Git's garbage collection.
func (r Repository) Keep(ref, object string) error {
	return r.git().do("update-ref", ref, object)
}

// Forget deletes refs.
func (r Repository) Forget(refs ...string) error {
	for _, ref := range refs {
		if err := r.git().do("update-ref", "-d", ref); err != nil {
			return err
		}
	}
	return nil
}

// FirstCommit commits all that is not ignored.
func (r Repository) FirstCommit() error {
	if err := r.git().do("add", "--all"); err != nil {
		return err
	}
	return r.author().do("commit", "--quiet", "--allow-empty", "--message=First commit")
}

// Commit returns a commit of a tree on top of parent, or parent itself if that has the tree. No branch moves.
func (r Repository) Commit(tree, parent, message string) (string, error) {
	parentTree, err := r.Resolve(parent + "^{tree}")
	if err != nil || parentTree == tree {
		return parent, err
	}
	return r.author().commit(tree, message, parent)
}

// productIdentity signs commits where the owner has given Git no name.
var productIdentity = []string{
	"GIT_AUTHOR_NAME=Archipelago Terminal", "GIT_AUTHOR_EMAIL=archy@localhost",
	"GIT_COMMITTER_NAME=Archipelago Terminal", "GIT_COMMITTER_EMAIL=archy@localhost",
}

// author returns the command that makes commits in the owner's name.
func (r Repository) author() command {
	git := r.git()
	if git.do("var", "GIT_COMMITTER_IDENT") != nil || git.do("var", "GIT_AUTHOR_IDENT") != nil {
		return git.withEnv(productIdentity...)
	}
	return git
}

func (c command) commit(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return c.withInput(message).line(args...)
}
