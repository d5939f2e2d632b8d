package git

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestMain gives the tests an account with no profile and no Git settings.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "archy-git-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("HOME", home)
	os.Setenv("XDG_CONFIG_HOME", home)
	os.Setenv("SHELL", "/bin/sh")
	m.Run()
}

// rig is an owner's checkout in $OWNER, and a worktree of it in $WORK.
type rig struct {
	t    *testing.T
	root string
	Worktree
	start string // The commit that the worktree began at.
}

// newRig makes the checkout from what a script leaves, and then the worktree.
func newRig(t *testing.T, script string) *rig {
	r := newOwner(t, script)
	r.begin()
	return r
}

func newOwner(t *testing.T, script string) *rig {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, root: root}
	r.Worktree = Worktree{
		Repository: Repository{Dir: root + "/the owner's"},
		Path:       root + "/work", Branch: "run", Index: root + "/index", Private: ".private",
	}
	r.sh(root, `git init -q -b main "$OWNER"; cd "$OWNER"; `+script+"\n"+`commit first`)
	return r
}

func (r *rig) begin() {
	r.t.Helper()
	r.start = r.resolve("main")
	r.Base = r.resolve("main^{tree}")
	r.Trusted = r.Base
	r.must(r.Create(r.start, r.Base))
}

const shellPrelude = `set -e
commit() { git add -A; git commit -q --allow-empty -m "$@"; }
put() { mkdir -p "$(dirname "$1")"; printf "$2" >"$1"; }
library() { git init -q -b main "$ROOT/$1"; (cd "$ROOT/$1"; put code "$1 one\n"; commit one); }
`

func (r *rig) sh(dir, script string) string {
	r.t.Helper()
	cmd := exec.Command("/bin/sh", "-c", shellPrelude+script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "ROOT="+r.root, "OWNER="+r.Dir, "WORK="+r.Path,
		"GIT_AUTHOR_NAME=Owner", "GIT_AUTHOR_EMAIL=owner@example.org",
		"GIT_COMMITTER_NAME=Owner", "GIT_COMMITTER_EMAIL=owner@example.org",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always")
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (r *rig) owner(script string) string { r.t.Helper(); return r.sh(r.Dir, script) }
func (r *rig) agent(script string) string { r.t.Helper(); return r.sh(r.Path, script) }

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) same(got, want any) {
	r.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("(-want +got):\n%s", diff)
	}
}

func (r *rig) resolve(name string) string {
	r.t.Helper()
	id, err := r.Resolve(name)
	r.must(err)
	return id
}

func (r *rig) snapshot() Snapshot {
	r.t.Helper()
	seen, err := r.Snapshot()
	r.must(err)
	return seen
}

// changed returns the paths in which the worktree differs from its base.
func (r *rig) changed() []string {
	r.t.Helper()
	paths, err := r.Changed(r.Base, r.snapshot().Tree)
	r.must(err)
	return paths
}

// merge carries the worktree's change onto trunk.
func (r *rig) merge() Merged {
	r.t.Helper()
	merged, err := r.Merge(r.Base, r.snapshot().Tree, r.resolve("main^{tree}"))
	r.must(err)
	return merged
}

// advanceTo describes the landing of a tree.
func (r *rig) advanceTo(tree string) Advance {
	r.t.Helper()
	tip := r.resolve("main")
	commit, err := r.Commit(tree, tip, "the change\n")
	r.must(err)
	return Advance{Branch: "main", From: tip, To: commit, Reason: "landing", Journal: r.root + "/journal"}
}

func (r *rig) land() {
	r.t.Helper()
	r.must(r.Advance(r.advanceTo(r.merge().Tree)))
}

// files maps each path to its contents. A link is "-> TARGET", and a program begins with "+x ".
type files map[string]string

func (r *rig) filesIn(dir string) files {
	r.t.Helper()
	found := files{}
	r.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git" || entry.IsDir():
			return nil
		}
		name := strings.TrimPrefix(path, dir+"/")
		if target, err := os.Readlink(path); err == nil {
			found[name] = "-> " + target
			return nil
		}
		contents, err := os.ReadFile(path)
		found[name] = string(contents)
		if info, _ := entry.Info(); info.Mode()&0o100 != 0 {
			found[name] = "+x " + found[name]
		}
		return err
	}))
	return found
}

// cloned returns the files of a fresh clone of trunk.
func (r *rig) cloned() files {
	r.t.Helper()
	r.sh(r.root, `rm -rf clone; git clone -q --recurse-submodules --branch main "$OWNER" clone`)
	return r.filesIn(r.root + "/clone")
}

// checkedOut returns the files that a check of a commit would be given.
func (r *rig) checkedOut(commit string) files {
	r.t.Helper()
	tree := r.resolve(commit + "^{tree}")
	w := Worktree{
		Repository: r.Repository, Path: r.root + "/check", Base: tree, Trusted: tree, Index: r.root + "/check-index",
	}
	r.must(w.Create(commit, tree))
	found := r.filesIn(w.Path)
	r.must(w.Remove())
	return found
}
