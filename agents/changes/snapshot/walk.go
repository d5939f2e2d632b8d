package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/git"
)

// walk lists a workspace. It reads no file until it knows that the whole is within the limits.
type walk struct {
	store      *Store
	dir        string
	only       map[string]bool // If set, the paths to list.
	everything bool            // No path is ignored.

	entries []entry
	covered int
	bytes   int64
	newest  int64
}

func (s *Store) newWalk(dir string) *walk { return &walk{store: s, dir: dir} }

// checkWorkspace refuses a folder that is gone, or to which a link now leads. That may be another folder.
func checkWorkspace(dir string) error {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil || resolved != dir {
		return wire.Errorf(wire.WorkspaceMissing, "The folder %s has been moved or deleted. Put it back first.", dir)
	}
	return nil
}

func (w *walk) run() error {
	if err := checkWorkspace(w.dir); err != nil {
		return err
	}
	folder, err := os.OpenFile(w.dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer folder.Close()
	var outer scope
	if !w.everything {
		outer = w.store.above(w.dir)
	}
	return w.list(folder, "", outer)
}

// list adds what an open folder holds. Its prefix is its path from the workspace, with a final slash.
func (w *walk) list(folder *os.File, prefix string, outer scope) error {
	names, err := folder.Readdirnames(-1)
	if err != nil {
		return err
	}
	slices.Sort(names)
	// This comes after the names, so that it shows a deletion that they have missed.
	w.newest = max(w.newest, changeTime(folder))

	inner := outer
	if !w.everything {
		hasGit := slices.Contains(names, ".git") && IsTop(folder.Name())
		inner = w.store.enter(outer, folder.Name(), hasGit, slices.Contains(names, ".gitignore"))
	}
	for _, name := range names {
		if name == ".git" || w.only != nil && !w.only[prefix+name] {
			continue
		}
		if err := w.add(folder, prefix, name, inner); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) add(folder *os.File, prefix, name string, within scope) error {
	absolute := folder.Name() + "/" + name
	path := prefix + name
	var stat unix.Stat_t
	err := unix.Fstatat(int(folder.Fd()), name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	if errors.Is(err, fs.ErrNotExist) {
		w.newest = time.Now().UnixNano()
		return nil
	}
	file := describe(&stat)
	if !w.everything && w.leavesOut(absolute, file.Kind == Folder, within) {
		w.entries = append(w.entries, entry{Path: path, File: File{Kind: Ignored}})
		return nil
	}

	w.covered++
	if file.Stored() {
		w.bytes += file.Size
	}
	if err := w.checkLimits(); err != nil {
		return err
	}
	if file.Kind != Folder {
		w.entries = append(w.entries, entry{Path: path, File: file, Stamp: stampOf(&stat)})
		w.newest = max(w.newest, stat.Ctim.Nano())
		return nil
	}

	flags := unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
	fd, err := unix.Openat(int(folder.Fd()), name, flags, 0)
	if err != nil {
		w.entries = append(w.entries, entry{Path: path, File: File{Kind: Unreadable}})
		return nil
	}
	below := os.NewFile(uintptr(fd), absolute)
	defer below.Close()
	w.entries = append(w.entries, entry{Path: path, File: file})
	within.ignored = within.ignores(absolute, true)
	return w.list(below, path+"/", within)
}

// describe returns a file without its contents.
func describe(stat *unix.Stat_t) File {
	perm := fs.FileMode(stat.Mode).Perm()
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
		return File{Kind: Folder, Perm: perm}
	case unix.S_IFLNK:
		return File{Kind: Link, Size: stat.Size}
	case unix.S_IFREG:
		if stat.Size > MaxFileBytes {
			return File{Kind: Large, Size: stat.Size}
		}
		return File{Kind: Regular, Perm: perm, Size: stat.Size}
	}
	return File{Kind: Unreadable}
}

func (w *walk) leavesOut(absolute string, isFolder bool, within scope) bool {
	if isFolder && w.store.Skip(absolute) {
		return true
	}
	if within.tracks(absolute) {
		return false
	}
	return within.ignores(absolute, isFolder) || isFolder && git.IsToolFolder(absolute)
}

func (w *walk) checkLimits() error {
	const advice = "which is too much to snapshot. " +
		"Start the agent in a project's own folder, or list bulky folders in a .gitignore file."
	if w.covered > MaxFiles {
		return wire.Errorf(wire.Limit, "%s holds over %s files, %s", w.dir, humanize.Comma(MaxFiles), advice)
	}
	if w.bytes > MaxBytes {
		return wire.Errorf(wire.Limit, "%s holds over %s, %s", w.dir, words.Bytes(MaxBytes), advice)
	}
	return nil
}

// settleTime is the coarsest tick of any file system's clock. A file that changed this shortly before it was
// read could change again and keep its stamp.
const settleTime = 2 * time.Second

// reuse takes from an earlier listing the files that cannot have changed, and returns the others.
func (w *walk) reuse(known listing, listedAt time.Time) (unread []*entry) {
	settled := listedAt.Add(-settleTime).UnixNano()
	for i := range w.entries {
		next := &w.entries[i]
		if !next.File.Stored() {
			continue
		}
		old := known.at(next.Path)
		isSame := old.File.Stored() && old.Stamp == next.Stamp && old.File.Size == next.File.Size
		if isSame && old.Stamp.Changed < settled {
			*next = old
		} else {
			unread = append(unread, next)
		}
	}
	return unread
}

func (w *walk) checkRoom(unread []*entry) error {
	var needed int64
	for _, next := range unread {
		needed += OnDisk(next.File.Size)
	}
	if needed > w.store.Room() {
		return wire.Errorf(wire.Storage, "The disk has too little room for a snapshot. Delete what you no longer need.")
	}
	return nil
}

// read stores the contents of some entries.
func (w *walk) read(unread []*entry) error {
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, next := range unread {
		contents, err := w.contents(root, next)
		if err != nil {
			next.File = File{Kind: Unreadable}
			continue
		}
		if len(contents) > MaxFileBytes {
			next.File = File{Kind: Large, Size: int64(len(contents))}
			continue
		}
		next.File.Size = int64(len(contents))
		next.File.ID, err = w.store.Put(contents)
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) contents(root *os.Root, next *entry) ([]byte, error) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, w.dir+"/"+next.Path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat)
	if err == nil && stat.Mask&unix.STATX_BTIME != 0 {
		next.Born = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)).UnixNano()
	}
	if next.File.Kind == Link {
		target, err := root.Readlink(next.Path)
		return []byte(target), err
	}

	contents, changed, err := readRegular(root, next.Path)
	if errors.Is(err, fs.ErrNotExist) { // It has vanished since it was listed.
		changed = time.Now().UnixNano()
	}
	w.newest = max(w.newest, changed)
	return contents, err
}
