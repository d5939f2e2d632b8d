package devdb

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps"
	"archipelago-terminal/internal/files/paths"
)

// record is what is stored. The password cannot be made again, since the volume holds it too.
type record struct {
	Database
	Password string `json:"password"`

	recipe Recipe
	file   string
}

func folder(dirs paths.Dirs) string { return filepath.Join(dirs.Data, "databases") }

func recordFiles(dirs paths.Dirs) (files []string) {
	entries, _ := os.ReadDir(folder(dirs)) // The folder is made with the first database.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			files = append(files, filepath.Join(folder(dirs), entry.Name()))
		}
	}
	return files
}

func (r *record) read() error {
	text, err := os.ReadFile(r.file)
	if err != nil {
		return err
	}
	if json.Unmarshal(text, r) != nil {
		return wire.Errorf(wire.Storage,
			"%s is damaged, and it holds a database's password. Restore it from a backup.", r.file)
	}
	return nil
}

func (r *record) write() error {
	if err := os.MkdirAll(filepath.Dir(r.file), 0o700); err != nil {
		return err
	}
	text, _ := json.Marshal(r) // It holds only plain values.
	return renameio.WriteFile(r.file, text, 0o600)
}

// fill puts the password and the port into one of the recipe's templates.
func (r *record) fill(template string) string {
	return strings.NewReplacer("$PASSWORD", r.Password, "$PORT", fmt.Sprint(r.Port)).Replace(template)
}

// find returns the record of a recipe in dir's project, which has no password if it is new.
func find(ctx context.Context, dirs paths.Dirs, dir, name string) (*record, error) {
	recipe, err := findRecipe(name)
	if err != nil {
		return nil, err
	}
	project, err := projectOf(ctx, dir)
	if err != nil {
		return nil, wire.Errorf(wire.NotFound, "The project's folder cannot be opened (%v).", err)
	}

	// A record that was restored to another home keeps the name that the project's old path gave it.
	for _, file := range recordFiles(dirs) {
		r := &record{recipe: recipe, file: file}
		if r.read() == nil && r.Project == project && r.Recipe == name {
			return r, nil
		}
	}

	sum := sha256.Sum256([]byte(project))
	container := fmt.Sprintf("archy-dev-%.30s-%.4x-%s", apps.Slug(filepath.Base(project)), sum[:], name)
	r := &record{
		Database: Database{Recipe: name, Project: project, Container: container},
		recipe:   recipe,
		file:     filepath.Join(folder(dirs), container+".json"),
	}
	if err := r.read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r, nil
}

// projectOf returns the top of the repository that holds dir, or dir itself if it is in none.
func projectOf(ctx context.Context, dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return "", err
	}
	if top, err := apps.Git(ctx, resolved, "rev-parse", "--show-toplevel"); err == nil {
		return top, nil
	}
	return resolved, nil
}
