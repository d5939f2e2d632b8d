package backup

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// entry is a file, link or folder of a snapshot, as restic lists it.
type entry struct {
	Path     string      `json:"path"`
	Mode     fs.FileMode `json:"mode"`
	Size     int64       `json:"size"`
	Modified time.Time   `json:"mtime"`
}

// verdict is how what is here compares with an entry.
type verdict int

const (
	same verdict = iota
	missing
	older
	newer
	inTheWay
)

// judge compares a snapshot's entries with the files here. It must see a folder before its contents.
type judge struct {
	*mover
	taken time.Time // When the snapshot was made.
	// usedRepository is the Git folder being judged, if it has changed since the snapshot.
	usedRepository string
}

func (j *judge) compare(e entry) verdict {
	target := j.path(e.Path)
	here, err := os.Lstat(target)
	switch {
	case err != nil && j.supersedes(e):
		return newer
	case err != nil:
		return missing
	case e.Mode.IsDir():
		return j.compareFolder(e, target)
	case here.IsDir():
		return inTheWay
	case here.ModTime().Equal(e.Modified) && (!e.Mode.IsRegular() || here.Size() == e.Size || j.rewrites(e.Path)):
		return same
	case j.supersedes(e):
		return newer
	case here.ModTime().After(e.Modified) && !isSkeleton(target):
		return newer
	}
	return older
}

func (j *judge) compareFolder(e entry, target string) verdict {
	here, err := os.Stat(target) // A link to a folder serves as one.
	if err != nil || !here.IsDir() {
		return inTheWay
	}
	if filepath.Base(e.Path) == ".git" && here.ModTime().After(e.Modified) {
		j.usedRepository = e.Path
	}
	return same
}

// supersedes reports whether an entry is part of something that has changed here since, and that
// it would damage. An old branch file would hide Git's newer commits, and an old journal would
// corrupt a newer SQLite database. Git's objects can only add.
func (j *judge) supersedes(e entry) bool {
	if j.usedRepository != "" && within(e.Path, j.usedRepository) {
		return !within(e.Path, j.usedRepository+"/objects")
	}
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		if database, found := strings.CutSuffix(j.path(e.Path), suffix); found {
			info, err := os.Stat(database)
			return err == nil && info.Mode().IsRegular() && info.ModTime().After(j.taken)
		}
	}
	return false
}

// isSkeleton reports whether a file is just as a new account gets it, and so nobody's newer work.
func isSkeleton(file string) bool {
	name, inHome := strings.CutPrefix(file, home()+"/")
	if !inHome {
		return false
	}
	stock, err := os.ReadFile(filepath.Join("/etc/skel", name))
	if err != nil {
		return false
	}
	text, err := os.ReadFile(file)
	return err == nil && bytes.Equal(text, stock)
}
