package snapshot

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/git"
)

// checkout is a repository that a walk has met. It is kept until its index changes, so most walks start no Git.
type checkout struct {
	git.Tracking
	index stamp
}

func stampOfFile(path string) stamp {
	var stat unix.Stat_t
	_ = unix.Stat(path, &stat) // A new repository has no index.
	return stampOf(&stat)
}

// tracking returns what the repository at top tracks. One that Git cannot read tracks nothing.
func (s *Store) tracking(top string) git.Tracking {
	cached, _ := s.checkouts.Load(top)
	if known, ok := cached.(*checkout); ok && known.index == stampOfFile(known.Index) {
		return known.Tracking
	}
	began := now()
	tracking, err := git.Repository{Dir: top}.Tracking()
	if err != nil {
		return git.Tracking{}
	}
	if index := stampOfFile(tracking.Index); index.Changed < began.UnixNano() {
		s.checkouts.Store(top, &checkout{Tracking: tracking, index: index})
	}
	return tracking
}

// scope decides which files of one folder belong to the workspace.
type scope struct {
	top      string // That of the nearest repository, with a final slash.
	tracking git.Tracking
	rules    rules
	ignored  bool // The folder is ignored, and is entered only for its tracked files.
}

// enter returns the scope inside a folder. A repository starts afresh, as it does for Git.
func (s *Store) enter(outer scope, folder string, hasGit, hasRules bool) scope {
	inner := outer
	if hasGit {
		inner = scope{top: folder + "/", tracking: s.tracking(folder)}
		for _, file := range inner.tracking.Excludes {
			inner.rules = inner.rules.with(folder, readRules(file, 0))
		}
	}
	if hasRules {
		inner.rules = inner.rules.with(folder, readRules(folder+"/.gitignore", unix.O_NOFOLLOW))
	}
	return inner
}

// readRules returns nothing for a file that is absent or cannot be read.
func readRules(path string, flags int) []byte {
	const maxRules = 1 << 20
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|flags, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(file, maxRules))
	return text
}

// above returns the scope that a workspace gets from a repository around it. If that repository ignores
// the workspace, as one for a home's dotfiles would, it has no say.
func (s *Store) above(dir string) scope {
	top := Top(dir)
	if top == "" || top == dir {
		return scope{}
	}
	inner := s.enter(scope{}, top, true, true)
	folder := top
	for name := range strings.SplitSeq(strings.TrimPrefix(dir, top+"/"), "/") {
		folder += "/" + name
		if inner.rules.ignore(folder, true) {
			return scope{}
		}
		inner = s.enter(inner, folder, false, folder != dir)
	}
	return inner
}

// Top returns the top of the repository that holds a folder, or "" if there is none.
func Top(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if IsTop(dir) {
			return dir
		}
	}
	return ""
}

// IsTop reports whether a folder is the top of a repository. An empty .git, which sandboxes leave, makes none.
func IsTop(dir string) bool {
	info, err := os.Stat(dir + "/.git")
	if err != nil {
		return false
	}
	if !info.IsDir() {
		return info.Size() > 0
	}
	_, err = os.Lstat(dir + "/.git/HEAD")
	return err == nil
}

func (s scope) tracks(path string) bool { return s.tracking.Tracks(strings.TrimPrefix(path, s.top)) }

// ignores reports whether a path would be left out if it were not tracked.
func (s scope) ignores(path string, isFolder bool) bool {
	return s.ignored || s.rules.ignore(path, isFolder)
}
