// Package shell is the Bash profile and the tools' colours. It keeps them in a
// folder of its own, and adds only one line to a file of the owner's.
package shell

import (
	"bytes"
	"context"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/setup/payload"

	"archipelago-terminal/internal/pattern"
)

//go:embed files
var files embed.FS

// Profile is one account's.
type Profile struct {
	Dirs   paths.Dirs
	Home   string
	Editor string // Becomes EDITOR where the owner sets none.
}

// Folder holds the files that we write and replace.
func (p Profile) Folder() string { return filepath.Join(p.Dirs.Data, "shell") }

// Written reports whether the folder is there.
func (p Profile) Written() bool {
	_, err := os.Stat(filepath.Join(p.Folder(), "bashrc"))
	return err == nil
}

// Write brings the folder up to date, and touches no file that already is.
func (p Profile) Write() error {
	values := map[string]any{
		"Folder": p.Folder(), "Editor": p.Editor,
		"Overrides": filepath.Join(p.Dirs.Config, "bashrc"), "Launchers": p.Dirs.Launchers(),
		"Bins": []string{
			payload.Own(p.Dirs).Bin("mise"), payload.System.Bin("mise"),
			payload.Own(p.Dirs).Bin("ngit"), payload.System.Bin("ngit"),
		},
		"Color": assets.Tokens.Color, "Terminal": assets.Tokens.Terminal,
	}
	return fs.WalkDir(files, "files", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(p.Folder(), strings.TrimPrefix(name, "files"))
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.MkdirAll(path, 0o700)
		}
		var text bytes.Buffer
		blank := template.New(entry.Name()).Funcs(template.FuncMap{"quote": quote})
		parsed := template.Must(blank.ParseFS(files, name))
		if err := parsed.Execute(&text, values); err != nil {
			return err
		}
		if old, _ := os.ReadFile(path); bytes.Equal(old, text.Bytes()) {
			return nil
		}
		return renameio.WriteFile(path, text.Bytes(), 0o600, renameio.WithTempDir(filepath.Dir(path)))
	})
}

// quote makes text one word that a shell does not expand.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Login is what a session's shell would have.
type Login struct {
	Loaded bool // Our profile.
	Editor string
}

const probePatience = 10 * time.Second

var probeAnswer = pattern.New(`\narchy-probe:(1?):(.*)\n`)

// Probe starts a real login shell, in which our profile only makes itself known.
func (p Profile) Probe(ctx context.Context) (Login, error) {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	const report = `unset HISTFILE; printf '\narchy-probe:%s:%s\n' "${_archy_loaded-}" "${VISUAL:-${EDITOR-}}"`
	cmd := child.Command(ctx, "bash", "--login", "-i", "-c", report)
	cmd.Dir, cmd.Env = p.Home, append(os.Environ(), "ARCHY_PROBE=1", "TERM=dumb")
	output, _ := cmd.Output() // The answer is what counts.
	answer := probeAnswer().FindSubmatch(output)
	if answer == nil {
		return Login{}, wire.Errorf(wire.Failed, "Bash did not reach the end of your startup files within %v; "+
			"they may start another shell. Try `bash --login` to see.", probePatience)
	}
	return Login{Loaded: len(answer[1]) > 0, Editor: strings.TrimSpace(string(answer[2]))}, nil
}
