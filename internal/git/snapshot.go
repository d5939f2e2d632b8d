package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Snapshot is what a worktree holds. It follows from the base and the files alone, and never from
// what an earlier snapshot saw.
type Snapshot struct {
	// Tree has the files of the base as they now are, and the new files that Git does not ignore.
	Tree string
	// Nested are repositories that were made inside it. No tree holds their files.
	Nested []string
	// InSubmodules are the files that were changed inside submodules. No tree holds those either.
	InSubmodules []string
}

// Whole returns an error if the worktree holds work that its tree cannot.
func (s Snapshot) Whole() error {
	switch {
	case len(s.Nested) > 0:
		return fmt.Errorf("%s is a Git repository of its own, so its files would not land; remove its .git",
			s.Nested[0])
	case len(s.InSubmodules) > 0:
		return fmt.Errorf("%s was changed inside a submodule, so it would not land; undo that, "+
			"and make the change in the submodule's own repository", s.InSubmodules[0])
	}
	return nil
}

// Snapshot stores the worktree's files as a tree. Only files whose metadata changed are read.
func (w Worktree) Snapshot() (Snapshot, error) {
	stage, seen, err := w.stage()
	if err != nil {
		return seen, err
	}
	defer stage.close()
	return seen, stage.remember()
}

// Look is Snapshot for a reader, and leaves no trace. The tree exists only during the call to read, and
// only in the repository that it is given.
func (w Worktree) Look(read func(Repository, Snapshot) error) error {
	w.Lock = "" // A reader waits for nobody.
	common, err := w.CommonDir()
	if err != nil {
		return err
	}
	objects, err := os.MkdirTemp(filepath.Dir(w.Index), "objects-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(objects)
	if err := borrowObjects(objects, filepath.Join(common, "objects")); err != nil {
		return err
	}
	w.env = []string{"GIT_OBJECT_DIRECTORY=" + objects}
	stage, seen, err := w.stage()
	if err != nil {
		return err
	}
	stage.close()
	return read(w.Repository, seen)
}

// borrowObjects lets one object folder read those of another.
func borrowObjects(objects, lender string) error {
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(lender+"\n"), 0o644)
}

// stage returns an index that holds the worktree's files. The caller closes it.
func (w Worktree) stage() (*stage, Snapshot, error) {
	gitDir, git, err := w.open()
	if err != nil {
		return nil, Snapshot{}, err
	}
	start := w.Index
	if w.Adopted {
		start = filepath.Join(gitDir, "index")
	}
	s, err := newStage(git, w.Path, w.Index, start)
	if err != nil {
		return nil, Snapshot{}, err
	}
	seen, err := w.fill(s, gitDir)
	if err != nil {
		s.close()
		return nil, Snapshot{}, err
	}
	return s, seen, nil
}

// fill does the work of `git add --all`, which itself would start Git inside each repository that it found.
func (w Worktree) fill(s *stage, gitDir string) (Snapshot, error) {
	var seen Snapshot
	if !w.Adopted {
		if err := s.reset(w.Base); err != nil {
			return seen, err
		}
	}
	found, err := s.survey(w.Private)
	if err != nil {
		return seen, err
	}
	seen.Nested = found.nested
	seen.InSubmodules, err = w.submoduleEdits(s, w.Base, found.submodules, gitDir)
	if err != nil {
		return seen, err
	}
	if !w.Adopted && len(found.removed)+len(found.written) == 0 {
		seen.Tree = w.Base
		return seen, nil
	}
	if len(found.removed) > 0 {
		if err := s.git.withList(found.removed).do("update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return seen, err
		}
	}
	if len(found.written) > 0 {
		git := s.git.withList(found.written)
		if err := git.do("update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return seen, err
		}
	}
	seen.Tree, err = s.git.line("write-tree")
	return seen, err
}

// stage is a scratch index of some files.
type stage struct {
	git   command
	dir   string // The files.
	index string
	cache string // Where to keep it for the next time.
}

// newStage makes an index beside cache, as a copy of start if that exists.
func newStage(git command, dir, cache, start string) (*stage, error) {
	scratch, err := os.MkdirTemp(filepath.Dir(cache), "stage-")
	if err != nil {
		return nil, err
	}
	s := &stage{dir: dir, index: filepath.Join(scratch, "index"), cache: cache}
	s.git = git.withEnv("GIT_INDEX_FILE=" + s.index)
	if err := copyIndex(start, s.index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *stage) close() { os.RemoveAll(filepath.Dir(s.index)) }

func (s *stage) remember() error { return os.Rename(s.index, s.cache) }

// reset gives the index a tree's entries, and keeps what it knows of the files that match them.
func (s *stage) reset(tree string) error {
	if s.git.do("read-tree", "--reset", tree) == nil {
		return nil
	}
	// A power cut can leave the cache unreadable.
	if err := os.RemoveAll(s.index); err != nil {
		return err
	}
	return s.git.do("read-tree", tree)
}

// copyIndex keeps the time of the file, by which Git knows which entries are too new to trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	contents, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, contents, 0o644); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// survey is how the files differ from an index.
type survey struct {
	removed    []string
	written    []string // New files, and those that may have changed.
	nested     []string
	submodules []submodule
}

func (s *stage) survey(private string) (survey, error) {
	var found survey
	edits, err := s.git.edits()
	if err != nil {
		return found, err
	}
	for _, edit := range edits {
		switch {
		case !edit.new.exists():
			found.removed = append(found.removed, edit.path)
		case edit.new.isSubmodule():
			found.nested = append(found.nested, edit.path)
		default:
			found.written = append(found.written, edit.path)
		}
	}
	records, err := s.git.list("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	if err != nil {
		return found, err
	}
	var others, tracked []string
	for _, record := range records {
		// A record is "? PATH" for an untracked file, and otherwise "TAG MODE ID STAGE\tPATH".
		tag, rest, _ := strings.Cut(record, " ")
		if tag == "?" {
			others = append(others, rest)
			continue
		}
		facts, path, _ := strings.Cut(rest, "\t")
		tracked = append(tracked, path)
		const outsideSparseCheckout = "S"
		if strings.HasPrefix(facts, submoduleMode) && tag != outsideSparseCheckout {
			found.addSubmodule(s.dir, submodule{path: path, commit: strings.Fields(facts)[1]})
		}
	}
	for _, path := range others {
		switch {
		case private != "" && within(path, private), isInstalled(s.dir, path, tracked):
		case strings.HasSuffix(path, "/"):
			found.nested = append(found.nested, strings.TrimSuffix(path, "/"))
		default:
			found.written = append(found.written, path)
		}
	}
	return found, nil
}

// addSubmodule notes a submodule that is still there, or else its removal and whatever file took its place.
func (s *survey) addSubmodule(dir string, module submodule) {
	if isRealFolder(dir, module.path) {
		s.submodules = append(s.submodules, module)
		return
	}
	s.removed = append(s.removed, module.path)
	if isRealFolder(dir, filepath.Dir(module.path)) && exists(filepath.Join(dir, module.path)) {
		s.written = append(s.written, module.path)
	}
}

// isRealFolder reports whether a path inside dir is a folder, with no link on the way to it.
func isRealFolder(dir, path string) bool {
	return !slices.ContainsFunc(append(parents(path), path), func(step string) bool {
		info, err := os.Lstat(filepath.Join(dir, step))
		return err != nil || !info.IsDir()
	})
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }
