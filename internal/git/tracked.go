package git

import (
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/internal/process/login"
)

// Tracking is what a checkout adds to its .gitignore files, in deciding which files belong to it.
type Tracking struct {
	Index    string   // The file that Files came from.
	Files    []string // Those that are tracked, sorted.
	Excludes []string // Files of ignore rules, from the weakest to the strongest. They need not exist.
}

// Tracking reads a checkout's index. It writes nothing, and runs no program that the checkout's settings name.
func (r Repository) Tracking() (Tracking, error) {
	// A partial clone would otherwise fetch what it lacks, by a command from its settings.
	git := r.git().withEnv("GIT_ALLOW_PROTOCOL=none")
	index, err := git.line("rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return Tracking{}, err
	}
	common, err := r.CommonDir()
	if err != nil {
		return Tracking{}, err
	}
	global, _ := git.line("config", "--type=path", "core.excludesFile") // It fails if that is not set.
	if global == "" {
		global = usualExcludes()
	}

	files, err := git.list("ls-files", "-z", "--sparse")
	slices.Sort(files)
	excludes := []string{global, filepath.Join(common, "info", "exclude")}
	return Tracking{Index: index, Files: files, Excludes: excludes}, err
}

func usualExcludes() string {
	account := login.Current()
	config := account.Getenv("XDG_CONFIG_HOME")
	if config == "" {
		config = filepath.Join(account.Getenv("HOME"), ".config")
	}
	return filepath.Join(config, "git", "ignore")
}

// Tracks reports whether a path from the checkout's top is a tracked file, or a folder that holds one.
func (t Tracking) Tracks(path string) bool {
	if _, found := slices.BinarySearch(t.Files, path); found {
		return true
	}
	next, _ := slices.BinarySearch(t.Files, path+"/")
	return next < len(t.Files) && strings.HasPrefix(t.Files[next], path+"/")
}
