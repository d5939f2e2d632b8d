// Package tomlfile reads the TOML files that people write. It describes every mistake in one way,
// and keeps a copy of a file's last good text to use while the file has a mistake.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 256 << 10

// saveTime is how long an editor may leave a file empty or absent while it saves it.
const saveTime = 100 * time.Millisecond

// A Parser turns a file's text into checked values, usually through Decode.
// Given no text, it returns the defaults.
type Parser[T any] func(text []byte) (T, error)

// Read parses a file, which need not exist, and writes nothing.
// If the file has a mistake, it returns the defaults and a *Mistake.
func Read[T any](path string, parse Parser[T]) (T, error) {
	text, err := readText(path)
	var value T
	if err == nil {
		value, err = parse(text)
	}
	if err != nil {
		defaults, _ := parse(nil)
		return defaults, describe(path, text, err)
	}
	return value, nil
}

// File is a settings file whose last good values outlast a mistake.
type File struct {
	Path string
	// Copies is the folder that keeps the last good text.
	Copies string
	// NoDefaults is set where the defaults are no safe stand-in for what the owner meant.
	NoDefaults bool
}

// Load is Read for a file that is in use. If the file has a mistake, Load returns
// its last good values, or else the defaults, and a *Mistake that says which.
func Load[T any](file File, parse Parser[T]) (T, error) {
	copyPath := filepath.Join(file.Copies, filepath.Base(file.Path))
	lastGood, copyErr := os.ReadFile(copyPath)
	text, err := readText(file.Path)
	if err == nil && len(text) == 0 && len(lastGood) > 0 {
		// Without this wait, a mistake that is being saved would first erase the good copy.
		time.Sleep(saveTime)
		text, err = readText(file.Path)
	}
	var value T
	if err == nil {
		value, err = parse(text)
	}
	if err == nil {
		if !bytes.Equal(text, lastGood) {
			keep(copyPath, text)
		}
		return value, nil
	}

	mistake := describe(file.Path, text, err)
	if copyErr == nil {
		if value, err := parse(lastGood); err == nil {
			mistake.Fallback = LastGood
			return value, mistake
		}
	}
	if !file.NoDefaults {
		mistake.Fallback = Defaults
	}
	defaults, _ := parse(nil)
	return defaults, mistake
}

// keep ignores failures, because a full or read-only disk must not stop a good file from applying.
func keep(path string, text []byte) {
	if len(text) == 0 {
		_ = os.Remove(path)
		return
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = renameio.WriteFile(path, text, 0o600)
}

// readText returns a file as UTF-8 with no byte order mark. An absent file is empty.
func readText(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	stored, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if len(stored) > MaxBytes {
		return nil, fmt.Errorf("the file is over %d KiB", MaxBytes>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored)
	return text, err
}
