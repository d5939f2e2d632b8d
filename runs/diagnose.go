package runs

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
)

const (
	// maxWalk bounds the files that a diagnosis counts.
	maxWalk      = 200_000
	largestShown = 10
)

// Diagnose measures a run and says what is wrong with it. It repairs nothing, and works on a damaged ledger.
func (e *Engine) Diagnose(ref string) (wire.RunDiagnosis, error) {
	r, err := e.read(ref)
	if r == nil {
		return wire.RunDiagnosis{}, err
	}
	d := wire.RunDiagnosis{Events: r.Revision, Complete: true, Largest: []wire.Sized{}, Problems: []string{}}
	if err != nil {
		d.Problems = append(d.Problems, err.Error())
	}
	if _, err := os.Stat(r.Workspace); err != nil && r.Workspace != "" {
		d.Problems = append(d.Problems, "Its repository, "+r.Workspace+", is missing.")
	}
	if _, err := os.Stat(r.Charter.Worktree); err != nil && len(r.Attempts) > 0 && !r.Pruned {
		d.Problems = append(d.Problems, "Its worktree, "+r.Charter.Worktree+", is missing.")
	}
	for _, c := range r.Checkpoints {
		for _, evidence := range c.Evidence {
			if contents, _ := os.ReadFile(r.evidencePath(evidence.Digest)); digest(contents) != evidence.Digest {
				d.Problems = append(d.Problems, "The sealed copy of "+evidence.Name+" is missing or altered.")
			}
		}
	}
	measure(r.dir, &d)
	measure(r.Charter.Worktree, &d)
	var disk unix.Statfs_t
	err = unix.Statfs(e.Dirs.State, &disk)
	d.FreeBytes = disk.Bavail * uint64(disk.Bsize)
	return d, err
}

// measure adds a folder's files to a diagnosis.
func measure(root string, d *wire.RunDiagnosis) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			d.Complete = d.Complete && os.IsNotExist(err)
			return nil
		}
		if d.Files == maxWalk {
			d.Complete = false
			return fs.SkipAll
		}
		info, err := entry.Info()
		if err != nil || info.IsDir() {
			return nil
		}
		d.Files++
		d.Bytes += uint64(info.Size())
		d.Largest = append(d.Largest, wire.Sized{Path: path, Bytes: uint64(info.Size())})
		slices.SortStableFunc(d.Largest, func(a, b wire.Sized) int { return cmp.Compare(b.Bytes, a.Bytes) })
		d.Largest = d.Largest[:min(len(d.Largest), largestShown)]
		return nil
	})
}
