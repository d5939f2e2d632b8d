// Package tree is a set of files held in memory.
package tree

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tree maps slash-separated paths to contents.
type Tree map[string][]byte

// Read returns every file under dir.
func Read(files fs.FS, dir string) (Tree, error) {
	t := Tree{}
	return t, fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t[strings.TrimPrefix(name, dir+"/")], err = fs.ReadFile(files, name)
		}
		return err
	})
}

// Embedded is Read for files that are compiled in.
func Embedded(files fs.FS, dir string) Tree {
	t, err := Read(files, dir)
	if err != nil {
		panic(err)
	}
	return t
}

// Graft adds another tree's files under dir.
func (t Tree) Graft(dir string, other Tree) {
	for name, contents := range other {
		t[path.Join(dir, name)] = contents
	}
}

// Names returns the paths in order.
func (t Tree) Names() []string { return slices.Sorted(maps.Keys(t)) }

// Digest returns eight characters that change with any path or content.
func (t Tree) Digest() string {
	sum := sha256.New()
	for _, name := range t.Names() {
		fmt.Fprintf(sum, "%q %d %s", name, len(t[name]), t[name])
	}
	return fmt.Sprintf("%.4x", sum.Sum(nil))
}

// Create makes dir, whole or not at all. If finish is not nil, it may change the folder before that appears.
// The error is fs.ErrExist if dir is already there.
func (t Tree) Create(dir string, finish func(staging string) error) error {
	if _, err := os.Lstat(dir); err == nil {
		return fs.ErrExist
	} else if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), ".new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	for name, contents := range t {
		file := filepath.Join(staging, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		} else if err := os.WriteFile(file, contents, 0o644); err != nil {
			return err
		}
	}
	if err := os.Chmod(staging, 0o755); err != nil {
		return err
	}
	if finish != nil {
		if err := finish(staging); err != nil {
			return err
		}
	}
	return os.Rename(staging, dir)
}

// Remove is os.RemoveAll for a folder that may hold read-only ones.
func Remove(dir string) error {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // The removal reports what matters.
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// Tar packs the files. Those among programs may be run.
func (t Tree) Tar(programs map[string]bool) []byte {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	// Writing to memory cannot fail, and the format takes any file's name.
	for _, name := range t.Names() {
		header := &tar.Header{Name: name, Mode: 0o644, Size: int64(len(t[name]))}
		if programs[name] {
			header.Mode = 0o755
		}
		_ = archive.WriteHeader(header)
		_, _ = archive.Write(t[name])
	}
	_ = archive.Close()
	return packed.Bytes()
}
