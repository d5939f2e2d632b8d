// Package snapshot records what a folder holds, byte for byte, in a Git object store of our own.
//
// It walks the folder itself and does not ask Git to. So it works the same outside a repository and across
// nested ones, keeps permissions and empty folders, knows which files it left out, and stops at its limits.
package snapshot

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zlib"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
)

// ID names some contents, as Git would. The zero value names none.
type ID [sha1.Size]byte

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// Store holds the contents of all workspaces' files, each once. It is safe for concurrent use, but for Sweep.
type Store struct {
	git.Private
	// Room returns how many more bytes may be written to the disk.
	Room func() int64
	// Skip reports whether a folder is never part of a workspace, such as the one that holds the store.
	Skip func(folder string) bool

	checkouts sync.Map // A *checkout by its top.
	// last is the newest snapshot's listing, which would take as long to read back as the workspace to walk.
	last atomic.Pointer[listing]
}

func (s *Store) objects() string { return filepath.Join(string(s.Private), "objects") }

func (s *Store) path(id ID) string {
	name := id.String()
	return filepath.Join(s.objects(), name[:2], name[2:])
}

// Put stores a file's contents.
func (s *Store) Put(contents []byte) (ID, error) { return s.put("blob", contents) }

var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // The level is valid.
	return compressor
}}

func header(kind string, contents []byte) []byte {
	return fmt.Appendf(nil, "%s %d\x00", kind, len(contents))
}

func idOf(kind string, contents []byte) ID {
	hash := sha1.New()
	hash.Write(header(kind, contents))
	hash.Write(contents)
	return ID(hash.Sum(nil))
}

func (s *Store) put(kind string, contents []byte) (ID, error) {
	id := idOf(kind, contents)
	// A power cut can leave a new file empty.
	if info, err := os.Stat(s.path(id)); err == nil && info.Size() > 0 {
		return id, nil
	}

	var packed bytes.Buffer
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	// Writing to memory cannot fail.
	_, _ = compressor.Write(header(kind, contents))
	_, _ = compressor.Write(contents)
	_ = compressor.Close()
	return id, writeWhole(s.path(id), packed.Bytes())
}

// writeWhole makes a file appear complete or not at all. It does not wait for the disk, which for the thousands
// of files in a first snapshot would take minutes.
func writeWhole(path string, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "tmp-")
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err := errors.Join(err, file.Close()); err != nil {
		os.Remove(file.Name())
		return err
	}
	return os.Rename(file.Name(), path)
}

// Get returns stored contents, after checking them against their id. The zero id has none.
func (s *Store) Get(id ID) ([]byte, error) {
	if id == (ID{}) {
		return nil, nil
	}
	packed, err := os.ReadFile(s.path(id))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	object := inflate(packed)
	if sha1.Sum(object) != id {
		return nil, wire.Errorf(wire.Storage,
			"The stored copy %s is missing or damaged, so it is not used.", s.path(id))
	}
	_, contents, _ := bytes.Cut(object, []byte{0})
	return contents, nil
}

// inflate returns as much as it can read.
func inflate(packed []byte) []byte {
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	object, _ := io.ReadAll(reader)
	return object
}

// Secure checks that contents can be read back, and waits until they are on the disk.
func (s *Store) Secure(id ID) error {
	if id == (ID{}) {
		return nil
	}
	if _, err := s.Get(id); err != nil {
		return err
	}
	file, err := os.Open(s.path(id))
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

// Tree stores a tree in which each file is named by its place in the list, so that Git's output about
// it holds no name that needs unquoting. A zero id is left out.
func (s *Store) Tree(files []ID) (ID, error) {
	var tree []byte
	for i, id := range files {
		if id != (ID{}) {
			tree = fmt.Appendf(tree, "100644 %07d\x00%s", i, id[:])
		}
	}
	return s.put("tree", tree)
}

// Sweep deletes all but the given contents, and returns the disk space that those take.
// Nothing else may use the store meanwhile.
func (s *Store) Sweep(keep map[ID]bool) (used int64, err error) {
	s.checkouts.Clear()
	s.last.Store(nil)
	leftovers, _ := filepath.Glob(filepath.Join(string(s.Private), git.ScratchPrefix+"*"))
	for _, scratch := range leftovers {
		os.RemoveAll(scratch)
	}

	folders, err := os.ReadDir(s.objects())
	if err != nil {
		return 0, err
	}
	for _, folder := range folders {
		dir := filepath.Join(s.objects(), folder.Name())
		files, err := os.ReadDir(dir)
		if err != nil {
			return used, err
		}
		for _, file := range files {
			id, _ := hex.DecodeString(folder.Name() + file.Name()) // A file that was left half written has none.
			if len(id) != len(ID{}) || !keep[ID(id)] {
				err = errors.Join(err, os.Remove(filepath.Join(dir, file.Name())))
			} else if info, err := file.Info(); err == nil {
				used += OnDisk(info.Size())
			}
		}
		if err != nil {
			return used, err
		}
	}
	return used, nil
}

// OnDisk rounds a file's size up to whole blocks.
func OnDisk(size int64) int64 {
	const block = 4096
	return (size + block - 1) / block * block
}
