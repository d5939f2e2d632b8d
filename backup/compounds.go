package backup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// compounds are things of a snapshot whose parts must agree, and which restic reads one part at a time.
// A commit that falls between the reading of Git's objects and that of its branches leaves a branch with no commit.
type compounds struct {
	logins       []string // The agents rebuild their own databases.
	repositories []string // Git folders.
	databases    []string // SQLite files.
}

func newCompounds(places Places) *compounds {
	c := new(compounds)
	for _, login := range places.Logins {
		c.logins = append(c.logins, realPath(login))
	}
	return c
}

// notice learns of a file or folder that restic has read.
func (c *compounds) notice(path string) {
	path = filepath.Clean(path)
	if filepath.Base(path) == "objects" && exists(filepath.Join(path, "..", "HEAD")) {
		c.repositories = append(c.repositories, filepath.Dir(path))
	}
	isDatabase := slices.Contains([]string{".db", ".sqlite", ".sqlite3"}, strings.ToLower(filepath.Ext(path)))
	if isDatabase && !withinAny(path, c.logins) {
		c.databases = append(c.databases, path)
	}
}

// writtenSince returns those that have been written since a time.
func (c *compounds) writtenSince(began time.Time) (written []string) {
	isRecent := func(path string) bool {
		info, err := os.Stat(path)
		// A time in the future is left from a wrong clock.
		return err == nil && info.ModTime().After(began) && !info.ModTime().After(time.Now())
	}
	for _, repository := range c.repositories {
		if slices.ContainsFunc(gitStorage(repository), isRecent) {
			written = append(written, repository)
		}
	}
	for _, database := range c.databases {
		if isRecent(database) || isRecent(database+"-wal") {
			written = append(written, database)
		}
	}
	return written
}

// gitStorage returns the paths that change when Git adds an object, or packs its objects or its branches.
func gitStorage(repository string) []string {
	paths := []string{filepath.Join(repository, "packed-refs")}
	folders, _ := os.ReadDir(filepath.Join(repository, "objects")) // The repository may have been deleted.
	for _, folder := range folders {
		paths = append(paths, filepath.Join(repository, "objects", folder.Name()))
	}
	return paths
}
