package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

// marker ends our line. As a comment it also swallows the CR of a file with CRLF line ends.
const marker = "# Archipelago Terminal"

var (
	ourLine = pattern.New(`(?m)^if .*; fi ` + marker + `\r?(\n|\z)`)
	// loginFiles are in the order in which Bash looks. It reads only the first that exists.
	loginFiles  = []string{".bash_profile", ".bash_login", ".profile"}
	errReadOnly = errors.New("read-only")
)

// line suits any POSIX shell, since .profile is not Bash's alone.
func (p Profile) line() string {
	profile := quote(filepath.Join(p.Folder(), "bashrc"))
	return fmt.Sprintf(`if [ -n "${BASH_VERSION-}" ] && [ -r %s ]; then . %[1]s; fi %s`, profile, marker)
}

// Install writes the profile and has login shells load it: from .bashrc, or if they do not read
// that, from the login file.
func (p Profile) Install(ctx context.Context) error {
	if err := p.Write(); err != nil {
		return err
	}
	login := loginFiles[max(slices.IndexFunc(loginFiles, func(name string) bool {
		_, err := os.Lstat(filepath.Join(p.Home, name))
		return err == nil
	}), 0)]
	for _, name := range []string{".bashrc", login, ""} {
		if seen, err := p.Probe(ctx); seen.Loaded || err != nil {
			return err
		}
		if name == "" {
			break
		}
		if err := p.Include(filepath.Join(p.Home, name)); err != nil && !errors.Is(err, errReadOnly) {
			return err
		}
	}
	return wire.Errorf(wire.Denied, "Bash does not load the profile: "+
		"~/.bashrc and ~/%s are read-only, or stop before their last line. "+
		"Add this line yourself, and run the step again: %s", login, p.line())
}

// Include adds our line to the end of a file, unless it is there or the owner has commented it out.
func (p Profile) Include(path string) error {
	return edit(path, func(text []byte) []byte {
		if bytes.Contains(text, []byte(p.line())) {
			return text
		}
		end := "\n"
		if bytes.Contains(text, []byte("\r\n")) {
			end = "\r\n"
		}
		if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			text = append(text, '\n') // A CR would become part of the owner's last command.
		}
		return append(text, p.line()+end...)
	})
}

// Includers returns the owner's files that have our line.
func (p Profile) Includers() (found []string) {
	for _, name := range append([]string{".bashrc"}, loginFiles...) {
		if text, _ := os.ReadFile(filepath.Join(p.Home, name)); ourLine().Match(text) {
			found = append(found, filepath.Join(p.Home, name))
		}
	}
	return found
}

// Exclude removes our line from a file. In a read-only one it stays, and does nothing once the profile is gone.
func Exclude(path string) error {
	withoutOurs := func(text []byte) []byte { return ourLine().ReplaceAll(text, nil) }
	if err := edit(path, withoutOurs); !errors.Is(err, errReadOnly) {
		return err
	}
	return nil
}

// edit replaces a file in one step, through any link and with its mode kept.
func edit(path string, change func([]byte) []byte) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return renameio.WriteFile(path, change(nil), 0o644, renameio.WithTempDir(filepath.Dir(path)))
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return errReadOnly // A link to a disk that is not there.
	}
	text, err := os.ReadFile(target)
	if err != nil {
		return err
	}
	changed := change(slices.Clone(text))
	switch {
	case bytes.Equal(changed, text):
		return nil
	case bytes.IndexByte(text, 0) >= 0:
		return wire.Errorf(wire.Invalid, "%s is not text that Bash can read, and was left alone. "+
			"Save it as UTF-8 and try again.", path)
	case !Writable(target):
		return errReadOnly
	}
	// This keeps the old file's mode.
	return renameio.WriteFile(target, changed, 0o644, renameio.WithTempDir(filepath.Dir(target)))
}

// Writable reports whether a file's owner lets it be changed. Replacing it would get round its mode.
func Writable(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o200 == 0 {
		return false
	}
	return unix.Access(path, unix.W_OK) == nil && unix.Access(filepath.Dir(path), unix.W_OK) == nil
}
