package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// ErrMoved means that a branch is no longer at the commit from which it was to advance.
var ErrMoved = errors.New("the branch has moved")

// OverlapError is a refusal to overwrite files that no commit holds.
type OverlapError struct {
	Dir   string
	Paths []string
}

func (e *OverlapError) Error() string {
	return fmt.Sprintf("%s in %s would be overwritten; move that away",
		strings.Join(e.Paths[:min(len(e.Paths), 5)], ", "), e.Dir)
}

// BusyError means that the owner is doing something else in the checkout.
type BusyError struct {
	Operation string // The merge, rebase or the like that is unfinished. Empty if it is on another branch.
}

func (e *BusyError) Error() string {
	if e.Operation == "" {
		return "the checkout is on another branch"
	}
	return "the checkout is in the middle of a " + e.Operation
}

// HalfWrittenError means that an advance failed, and that the checkout could not be put back as it was.
type HalfWrittenError struct {
	Paths []string // Those that it may have written.
	Cause error
}

func (e *HalfWrittenError) Error() string { return "the checkout is half written: " + e.Cause.Error() }

// Advance is a fast-forward of the branch that the owner has checked out.
type Advance struct {
	Branch   string
	From, To string // Commits.
	Reason   string // For the branch's reflog.
	// Journal is a file that exists while the checkout may be half written. Recover reads it.
	Journal string
}

// CanAdvance returns the error that Advance would give before it wrote anything: ErrMoved, a *BusyError or
// an *OverlapError. The owner's edits to other files, staged or not, are no obstacle.
func (r Repository) CanAdvance(a Advance) error {
	gitDir, err := r.ownGitDir()
	if err != nil {
		return err
	}
	if operation := unfinished(gitDir); operation != "" || r.Branch() != a.Branch {
		return &BusyError{Operation: operation}
	}
	if tip, _ := r.Resolve("refs/heads/" + a.Branch); tip != a.From {
		return ErrMoved
	}
	paths, err := r.overlap(a.From, a.To)
	if len(paths) > 0 {
		return &OverlapError{Dir: r.Dir, Paths: paths}
	}
	return err
}

// Advance moves the branch and its files. After any error but a *HalfWrittenError, both are as they were.
func (r Repository) Advance(a Advance) error {
	if err := r.CanAdvance(a); err != nil || a.From == a.To {
		return err
	}
	journal := []byte(a.From + " " + a.To)
	if err := renameio.WriteFile(a.Journal, journal, 0o600, renameio.WithTempDir(filepath.Dir(a.Journal))); err != nil {
		return err
	}
	// These two are `git merge --ff-only`, but they obey no merge options, and never move a branch that was reset.
	cause := r.git().do("read-tree", "-m", "-u", a.From, a.To)
	if cause == nil {
		cause = r.author().do("update-ref", "-m", a.Reason, "refs/heads/"+a.Branch, a.To, a.From)
	}
	if cause == nil {
		return os.Remove(a.Journal)
	}
	if err := r.Recover(a.Journal); err != nil {
		paths, _ := r.Changed(a.From, a.To) // The cause matters more than the list.
		return &HalfWrittenError{Paths: paths, Cause: cause}
	}
	if tip, _ := r.Resolve("refs/heads/" + a.Branch); tip != a.From {
		return ErrMoved
	}
	if paths, _ := r.overlap(a.From, a.To); len(paths) > 0 {
		return &HalfWrittenError{Paths: paths, Cause: cause}
	}
	return cause
}

// overlap returns the owner's uncommitted files that a change between two commits would overwrite.
func (r Repository) overlap(from, to string) ([]string, error) {
	changes, err := r.changes(from, to)
	if err != nil {
		return nil, err
	}
	git := r.git()
	if err := git.refresh(); err != nil {
		return nil, r.explainLock(err)
	}
	unstaged, err := git.edits()
	if err != nil {
		return nil, err
	}
	staged, err := git.changes("diff-index", "--cached", "--ignore-submodules=none", from, "--")
	if err != nil {
		return nil, err
	}
	changed := newPathSet(pathsOf(changes))
	paths := git.inTheWay(changes, false)
	for _, edit := range slices.Concat(unstaged, staged) {
		if changed.collidesWith(edit.path) {
			paths = append(paths, edit.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// explainLock names the index's lock file if there is one, which a quiet refresh does not.
func (r Repository) explainLock(cause error) error {
	gitDir, _ := r.ownGitDir()
	if lock := filepath.Join(gitDir, "index.lock"); exists(lock) {
		return fmt.Errorf("%s exists; if no Git is running there, remove it", lock)
	}
	return cause
}

// inTheWay returns the untracked files, ignored or not, that some changes would overwrite or delete.
// With exceptEqual, a file that already has its new contents is no obstacle.
func (c command) inTheWay(changes []change, exceptEqual bool) []string {
	known := byPath(changes)
	isTracked := func(path string) bool {
		change, found := known[path]
		return found && change.old.exists()
	}
	var paths []string
	for _, change := range changes {
		if !change.new.exists() || change.old.exists() && !change.old.isSubmodule() {
			continue
		}
		if blocker := fileAbove(c.dir, change.path); blocker != "" {
			if !isTracked(blocker) {
				paths = append(paths, blocker)
			}
			continue
		}
		if change.new.isSubmodule() && isRealFolder(c.dir, change.path) {
			continue
		}
		for _, path := range filesAt(c.dir, change.path) {
			isEqual := exceptEqual && path == change.path && c.holds(path, change.new, equal)
			if !isTracked(path) && !isEqual {
				paths = append(paths, path)
			}
		}
	}
	return slices.Compact(paths)
}

// fileAbove returns the file or link that stands where a path needs a folder, or "".
func fileAbove(dir, path string) string {
	for _, folder := range slices.Backward(parents(path)) {
		if info, err := os.Lstat(filepath.Join(dir, folder)); err == nil && !info.IsDir() {
			return folder
		}
	}
	return ""
}

// filesAt returns the file at a path, or the files below it.
func filesAt(dir, path string) []string {
	var paths []string
	_ = filepath.WalkDir(filepath.Join(dir, path), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, strings.TrimPrefix(name, dir+"/"))
		}
		return nil // Git itself refuses what cannot be read.
	})
	return paths
}

func equal(whole, found string) bool { return whole == found }

// holds compares what a checkout of an entry would write with the file at a path.
func (c command) holds(path string, e entry, matches func(whole, found string) bool) bool {
	full := filepath.Join(c.dir, path)
	if e.mode == symlinkMode {
		target, err := os.Readlink(full)
		whole, _ := c.output("cat-file", "blob", e.id)
		return err == nil && target == whole
	}
	if info, err := os.Lstat(full); err != nil || !info.Mode().IsRegular() || !e.isRegular() {
		return false
	}
	found, err := os.ReadFile(full)
	if err != nil {
		return false
	}
	whole, err := c.output("cat-file", "--filters", "--path="+path, e.id)
	return err == nil && matches(whole, string(found[:min(len(found), maxOutput)]))
}

// Recover undoes an advance that did not finish, if its journal says that there was one. It leaves alone
// any file that has been edited or committed since.
func (r Repository) Recover(journal string) error {
	text, err := os.ReadFile(journal)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	from, to, _ := strings.Cut(string(text), " ")
	changes, err := r.changes(from, to)
	if err != nil {
		return err
	}
	committed, err := r.changes(from, "HEAD")
	if err != nil {
		return err
	}
	settled := newPathSet(pathsOf(committed))
	changes = slices.DeleteFunc(changes, func(c change) bool { return settled.collidesWith(c.path) })
	if len(changes) > 0 {
		if err := r.putBack(changes, from, to); err != nil {
			return err
		}
	}
	return os.Remove(journal)
}

func (r Repository) putBack(changes []change, from, to string) error {
	git := r.git()
	staged, err := git.changes("diff-index", "--cached", "--ignore-submodules=none", "HEAD", "--")
	if err != nil {
		return err
	}
	// Git writes the index after the last file. If it got that far, it can go back by itself.
	inIndex := byPath(staged)
	if slices.ContainsFunc(changes, func(c change) bool { return inIndex[c.path].new == c.new }) {
		if err := git.refresh(); err != nil {
			return r.explainLock(err)
		}
		return git.do("read-tree", "-m", "-u", to, from)
	}

	// The new files go first, so that a full disk has room for the old ones again.
	edits, err := git.edits()
	if err != nil {
		return err
	}
	edited := byPath(edits)
	for _, c := range changes {
		_, isEdited := edited[c.path]
		if c.old.exists() && !isEdited {
			continue
		}
		isCutShort := func(whole, found string) bool { return found != whole && strings.HasPrefix(whole, found) }
		if git.holds(c.path, c.new, strings.HasPrefix) || git.holds(c.path, c.old, isCutShort) {
			if err := removeWithEmptyParents(r.Dir, c.path); err != nil {
				return err
			}
		}
	}
	var missing []string
	for _, c := range changes {
		if _, isEdited := edited[c.path]; isEdited && len(filesAt(r.Dir, c.path)) == 0 {
			missing = append(missing, c.path)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return git.withList(missing).do("checkout-index", "--force", "-z", "--stdin")
}

func removeWithEmptyParents(dir, path string) error {
	if err := os.Remove(filepath.Join(dir, path)); err != nil {
		return err
	}
	for _, folder := range parents(path) {
		if os.Remove(filepath.Join(dir, folder)) != nil { // It is not empty.
			break
		}
	}
	return nil
}
