package git

import (
	"fmt"
	"strconv"
	"strings"
)

// Blob is a file as a tree or an index has it. The zero value is no file.
type Blob struct{ Mode, ID string }

// The modes of a Blob.
const (
	PlainMode   = "100644"
	ProgramMode = "100755"
	LinkMode    = symlinkMode
)

func (e entry) blob() Blob {
	if !e.exists() {
		return Blob{}
	}
	return Blob{Mode: e.mode, ID: e.id}
}

// BlobChange is how one path differs between two trees.
type BlobChange struct {
	Path     string
	Old, New Blob
}

// BlobChanges compares two trees.
func (r Repository) BlobChanges(from, to string) ([]BlobChange, error) {
	changes, err := r.changes(from, to)
	var all []BlobChange
	for _, c := range changes {
		all = append(all, BlobChange{Path: c.path, Old: c.old.blob(), New: c.new.blob()})
	}
	return all, err
}

// readBatch bounds the bytes that one command is asked for.
const readBatch = 32 << 20

// ReadBlobs calls read with each blob's size and, if that is within the limit, its contents.
// A submodule reads as a line that names its commit.
func (r Repository) ReadBlobs(blobs []Blob, limit int64, read func(Blob, int64, []byte) error) error {
	var stored []Blob
	for _, blob := range blobs {
		if blob.Mode != submoduleMode {
			stored = append(stored, blob)
			continue
		}
		text := "Submodule at commit " + blob.ID + "\n"
		if err := read(blob, int64(len(text)), []byte(text)); err != nil {
			return err
		}
	}
	sizes, err := r.blobSizes(stored)
	if err != nil {
		return err
	}

	var batch []Blob
	var total int64
	for i, blob := range stored {
		if sizes[blob] <= limit {
			batch = append(batch, blob)
			total += sizes[blob]
		} else if err := read(blob, sizes[blob], nil); err != nil {
			return err
		}
		if total < readBatch && i < len(stored)-1 {
			continue
		}
		output, err := r.catFile("--batch=", batch)
		if err != nil {
			return err
		}
		for _, next := range batch {
			// Each has an empty line before it, and a line end after it.
			size := sizes[next]
			if err := read(next, size, []byte(output[1:1+size])); err != nil {
				return err
			}
			output = output[size+2:]
		}
		batch, total = nil, 0
	}
	return nil
}

func (r Repository) blobSizes(blobs []Blob) (map[Blob]int64, error) {
	output, err := r.catFile("--batch-check=%(objectsize)", blobs)
	if err != nil {
		return nil, err
	}
	sizes := map[Blob]int64{}
	lines := strings.Split(output, "\n")
	for i, blob := range blobs {
		sizes[blob], err = strconv.ParseInt(lines[i], 10, 64)
		if err != nil {
			return nil, fmt.Errorf("the repository no longer has the file %s", blob.ID)
		}
	}
	return sizes, nil
}

func (r Repository) catFile(option string, blobs []Blob) (string, error) {
	if len(blobs) == 0 {
		return "", nil
	}
	var ids strings.Builder
	for _, blob := range blobs {
		ids.WriteString(blob.ID + "\n")
	}
	return r.git().withInput(ids.String()).output("cat-file", option)
}
