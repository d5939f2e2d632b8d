package apps

import (
	"archive/tar"
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/helper/wire"
)

// MaxBundleBytes bounds an app's source. The starters have under 2 MB.
const MaxBundleBytes = 128 << 20

var notSource = []string{".git", ".archy", "node_modules", ".env"}

// sourceFiles lists what Git does not ignore, committed or not. Outside a repository, that is nearly everything.
func (p *Project) sourceFiles(ctx context.Context) (names []string) {
	if listed, err := Git(ctx, p.Dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"); err == nil && listed != "" {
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
	var bundle bytes.Buffer
	archive := tar.NewWriter(&bundle)
	for _, name := range p.sourceFiles(ctx) {
		info, err := os.Lstat(filepath.Join(p.Dir, name))
		if err != nil {
			continue // Deleted, and not yet committed.
		} else if !info.Mode().IsRegular() {
			return nil, wire.Errorf(wire.Invalid, "%q is a link or a submodule, which is not sent to a node. Put the files themselves there, or have Git ignore it.", name)
		} else if int64(bundle.Len())+info.Size() > MaxBundleBytes {
			return nil, wire.Errorf(wire.Limit, "With %q, the app's source is over %d MB. Have Git ignore what is built or downloaded.", name, MaxBundleBytes>>20)
		}
		contents, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: name, Mode: int64(info.Mode().Perm()), Size: int64(len(contents))})
		}
		if err != nil {
			return nil, err
		} else if _, err := archive.Write(contents); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return bundle.Bytes(), err
}
