package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinks is how many symbolic links one path may go through, as in the kernel.
const maxLinks = 40

// A mountKind is bubblewrap's option for it.
type mountKind string

const (
	readOnly    mountKind = "--ro-bind"
	writable    mountKind = "--bind"
	emptyFolder mountKind = "--tmpfs"
	link        mountKind = "--symlink"
	fileCopy    mountKind = "--ro-bind-data"
)

type mount struct {
	kind       mountKind
	from, to   string
	contents   []byte // Of a fileCopy.
	executable bool   // Likewise.
}

func (m mount) arguments() []string {
	if m.kind == emptyFolder {
		return []string{string(m.kind), m.to}
	}
	if m.executable {
		return []string{"--perms", "0555", string(m.kind), m.from, m.to}
	}
	return []string{string(m.kind), m.from, m.to}
}

// view is the file system of a sandbox. It starts empty, and everything keeps the path that it has on the host.
type view struct {
	mounts  []mount
	links   []mount  // Those on the way to a mount.
	private []string // No toolchain's folder may hold one of these.
}

func (v *view) clone() *view {
	return &view{mounts: slices.Clone(v.mounts), links: slices.Clone(v.links), private: v.private}
}

func (v *view) add(m mount) { v.mounts = append(v.mounts, m) }

// within reports whether a path is a folder or lies inside it.
func within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/' || folder == "/")
}

// shows reports whether the host's own file is at a path that has no link in it.
func (v *view) shows(path string) bool {
	var nearest mount
	for _, m := range v.mounts {
		if within(path, m.to) && len(m.to) >= len(nearest.to) {
			nearest = m
		}
	}
	return nearest.to != "" && nearest.from == nearest.to
}

// resolve returns a path without its links, and notes each of them, so that the path works in the sandbox too.
func (v *view) resolve(path string) string {
	resolved, rest := "/", strings.Split(path, "/")
	for followed := 0; len(rest) > 0 && followed < maxLinks; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		followed++
		if !slices.ContainsFunc(v.links, func(m mount) bool { return m.to == next }) {
			v.links = append(v.links, mount{kind: link, from: target, to: next})
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// show adds a file or folder, if it exists.
func (v *view) show(path string, kind mountKind) {
	if !filepath.IsAbs(path) || !exists(path) {
		return
	}
	path = v.resolve(path)
	if kind == writable || !v.shows(path) {
		v.add(mount{kind: kind, from: path, to: path})
	}
}

// showWithLinks adds a path read-only, and what the links directly inside it lead to.
func (v *view) showWithLinks(path string) {
	v.show(path, readOnly)
	for _, entry := range linksIn(path) {
		if !v.holdsPrivate(entry) {
			v.show(entry, readOnly)
		}
	}
}

func linksIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // A file, or a folder that cannot be read, has none to follow.
	for _, entry := range entries {
		if entry.Type() == os.ModeSymlink {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// holdsPrivate reports whether showing a folder would show the whole home, or a hidden folder.
func (v *view) holdsPrivate(folder string) bool {
	folder, err := filepath.EvalSymlinks(folder)
	return err != nil || slices.ContainsFunc(v.private, func(private string) bool { return within(private, folder) })
}

// empty adds a writable folder that ends with the sandbox.
func (v *view) empty(folder string) { v.add(mount{kind: emptyFolder, to: v.resolve(folder)}) }

// hide covers a folder that would otherwise be seen.
func (v *view) hide(folder string) {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil && v.shows(resolved) {
		v.empty(resolved)
	}
}

// put adds a read-only file with contents of our own.
func (v *view) put(path string, contents []byte) {
	v.add(mount{kind: fileCopy, to: path, contents: contents})
}

// ordered returns the mounts with each folder before what is inside it. Of two in one place, the later is seen.
func (v *view) ordered() []mount {
	all := slices.Clone(v.mounts)
	for _, l := range v.links {
		taken := slices.ContainsFunc(v.mounts, func(m mount) bool { return within(m.to, l.to) })
		if !v.shows(l.to) && !taken {
			all = append(all, l)
		}
	}
	slices.SortStableFunc(all, func(a, b mount) int { return cmp.Compare(len(a.to), len(b.to)) })
	return all
}
