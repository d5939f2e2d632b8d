package apps

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/tree"
)

// maxBundleBytes bounds an app's source. The starters have under 2 MB.
const maxBundleBytes = 128 << 20

var notSource = []string{".git", ".archy", "node_modules", ".env"}

// sourceFiles lists what Git does not ignore, committed or not. Outside a repository, that is nearly everything.
func (p *Project) sourceFiles(ctx context.Context) (names []string) {
	listFiles := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"}
	if listed, err := Git(ctx, p.Dir, listFiles...); err == nil && listed != "" {
		return strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00")
	}
	_ = fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && slices.Contains(notSource, entry.Name()) {
			return fs.SkipDir
		} else if !entry.IsDir() && !slices.Contains(notSource, entry.Name()) {
			names = append(names, name)
		}
		return ctx.Err()
	})
	return names
}

// ChangedSince reports whether any source file is newer than a time.
func (p *Project) ChangedSince(ctx context.Context, then time.Time) bool {
	return slices.ContainsFunc(p.sourceFiles(ctx), func(name string) bool {
		info, err := os.Lstat(filepath.Join(p.Dir, name))
		return err == nil && info.ModTime().After(then)
	})
}

// Bundle returns the source as a tar archive of regular files.
func (p *Project) Bundle(ctx context.Context) ([]byte, error) {
	files, programs, size := tree.Tree{}, map[string]bool{}, int64(0)
	for _, name := range p.sourceFiles(ctx) {
		info, err := os.Lstat(filepath.Join(p.Dir, name))
		if err != nil {
			continue // Deleted, and not yet committed.
		} else if !info.Mode().IsRegular() {
			return nil, wire.Errorf(wire.Invalid, "%q is a link or a submodule, which is not sent to a node. "+
				"Put the files themselves there, or have Git ignore it.", name)
		}
		size += info.Size()
		if size > maxBundleBytes {
			return nil, wire.Errorf(wire.Limit, "With %q, the app's source is over %d MB. "+
				"Have Git ignore what is built or downloaded.", name, maxBundleBytes>>20)
		}
		files[name], err = os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			return nil, err
		}
		programs[name] = info.Mode()&0o100 != 0
	}
	return files.Tar(programs), nil
}
