package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

const (
	maxAttachment = 100 << 20
	// Past any of these, the oldest attachments go.
	maxAttachedBytes = 1 << 30
	maxAttachedFiles = 2000
	maxAttachedAge   = 30 * 24 * time.Hour

	maxStem, maxExtension = 40, 12 // In characters.
)

// Attachments is the folder for files that go with a prompt but do not belong in a workspace, such as a
// pasted image. It holds a private folder for each session.
type Attachments string

// Upload admits an attachment for the session with the request's id. The caller must call Receive.
func (a Attachments) Upload(request wire.Upload, room RoomCheck) (*Upload, error) {
	if request.Size > maxAttachment {
		return nil, errTooLarge(maxAttachment)
	}
	dir := filepath.Join(string(a), request.Session)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := room(folder, request.Size); err != nil {
		folder.Close()
		return nil, err
	}
	publish := func(file *staged) (string, error) {
		defer a.trim()
		name, err := createNumbered(file, request.Path)
		return filepath.Join(dir, name), err
	}
	return &Upload{request: request, folder: folder, room: room, limit: maxAttachment, publish: publish}, nil
}

func errTooLarge(limit int64) error {
	return wire.Errorf(wire.Limit, "An attachment may have at most %s. "+
		"Upload the file to the workspace, and attach it from Files.", words.Bytes(uint64(limit)))
}

// createNumbered names a file after wanted, with a number if that name is taken.
func createNumbered(file *staged, wanted string) (string, error) {
	base := filepath.Base(wanted)
	extension := plainWord(filepath.Ext(base), maxExtension)
	stem := cmp.Or(plainWord(strings.TrimSuffix(base, filepath.Ext(base)), maxStem), "file")
	if extension != "" {
		extension = "." + extension
	}
	name := stem + extension
	for number := 2; ; number++ {
		if err := file.create(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
}

// plainWord keeps letters and digits, since a prompt may name the file in a sentence.
func plainWord(text string, limit int) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	return fmt.Sprintf("%.*s", limit, strings.Join(strings.FieldsFunc(text, separates), "-"))
}

// Sweep removes the attachments of sessions that have been forgotten, and those that are too old.
func (a Attachments) Sweep(exists func(session string) bool) {
	folders, _ := os.ReadDir(string(a)) // There may be none yet.
	for _, folder := range folders {
		if !exists(folder.Name()) {
			_ = os.RemoveAll(filepath.Join(string(a), folder.Name())) // The next sweep tries again.
		}
	}
	a.trim()
}

// trim keeps the newest attachments that fit the limits.
func (a Attachments) trim() {
	type attachment struct {
		path string
		fs.FileInfo
	}
	var all []attachment
	_ = filepath.WalkDir(string(a), func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			all = append(all, attachment{path, info})
		}
		return nil
	})
	slices.SortFunc(all, func(a, b attachment) int { return b.ModTime().Compare(a.ModTime()) })

	var bytes int64
	for i, file := range all {
		bytes += file.Size()
		if bytes > maxAttachedBytes || i >= maxAttachedFiles || time.Since(file.ModTime()) > maxAttachedAge {
			_ = os.Remove(file.path) // The next sweep tries again.
		}
	}
}
