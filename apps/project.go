// Package apps makes, checks and previews an Archipelago app. What it keeps about one is in that
// app's own .archy folder.
package apps

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/design"
	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/internal/files/tomlfile"

	"archipelago-terminal/internal/pattern"
)

const (
	maxScreens   = 40
	maxNoteBytes = 1 << 20
)

// Project is an app's folder.
type Project struct {
	Dir      string
	Manifest *manifest.Manifest
}

// Open reads the app at a folder, or at its manifest.
func Open(path string) (*Project, error) {
	file, err := filepath.Abs(path)
	if info, _ := os.Stat(file); err == nil && info != nil && info.IsDir() {
		file = filepath.Join(file, manifest.File)
	}
	text, err := readAtMost(file, manifest.MaxBytes+1)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, wire.Errorf(wire.NotFound, "There is no app here: "+
			"%s is missing. `archy app new ID` makes one.", file)
	} else if err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(file))
	var folder string
	if filepath.Base(file) == manifest.File {
		folder = mainFolder(dir)
	}
	return &Project{Dir: dir, Manifest: manifest.Read(text, folder)}, err
}

// mainFolder returns a folder's name, or for a Git worktree that of its main checkout.
func mainFolder(dir string) string {
	link, _ := readAtMost(filepath.Join(dir, ".git"), 4096)
	if main, _, linked := strings.Cut(string(link), "/.git/worktrees/"); linked {
		return filepath.Base(main)
	}
	return filepath.Base(dir)
}

// readAtMost takes only a regular file, since a pipe would never end.
func readAtMost(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, wire.Errorf(wire.Invalid, "%s is not a regular file. Name an app's folder, or its manifest.", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// recipe is the project's archy-app.toml.
type recipe struct {
	Commands struct{ Prepare, Build, Test, Serve []string }
	design.Plan
}

var screenName = pattern.New(`^[a-z0-9][a-z0-9-]{0,39}$`)

// recipe keeps no last good values, because a check must judge the project as it is.
func (p *Project) recipe() (recipe, error) {
	path := filepath.Join(p.Dir, wire.ProjectFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return recipe{}, wire.Errorf(wire.NotFound,
			"The app has no %s to say how it is built and served. Copy the one that `archy app new` writes.",
			wire.ProjectFile)
	}
	return tomlfile.Read(path, parseRecipe)
}

func parseRecipe(text []byte) (recipe, error) {
	var r recipe
	if err := tomlfile.Decode(text, &r); err != nil {
		return r, err
	}
	for i, screen := range r.Screens {
		key := fmt.Sprint("screen.", i, ".name")
		if i == maxScreens {
			return r, tomlfile.At(key, "there are over %d screens; keep those that look different", maxScreens)
		}
		if !screenName().MatchString(screen.Name) {
			return r, tomlfile.At(key, "a screen has the name %q; "+
				"use lower-case letters, digits and hyphens", screen.Name)
		}
	}
	return r, nil
}

// own returns a path in the folder that we keep in the project.
func (p *Project) own(names ...string) string {
	return filepath.Join(append([]string{p.Dir, ".archy"}, names...)...)
}

// makeOwn makes that folder, which keeps itself out of Git.
func (p *Project) makeOwn() error {
	if err := os.MkdirAll(p.own(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(p.own(".gitignore"), []byte("*\n"), 0o600)
}

func (p *Project) saveNote(name string, note any) error {
	text, _ := json.Marshal(note) // Notes hold only plain values.
	return renameio.WriteFile(p.own(name), text, 0o600, renameio.WithTempDir(p.own()))
}

// readNote returns nil for one that is missing or unreadable.
func readNote[T any](p *Project, name string) (note *T) {
	if text, err := readAtMost(p.own(name), maxNoteBytes); err != nil || json.Unmarshal(text, &note) != nil {
		return nil
	}
	return note
}
