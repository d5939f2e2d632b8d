// Package devdb runs a project's databases in rootless Podman, from recipes that are data.
package devdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"

	"archipelago-terminal/apps"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/child"
	"archipelago-terminal/internal/daemon"
	"archipelago-terminal/internal/loopback"
	"archipelago-terminal/internal/paths"
)

const readyPatience = 4 * time.Minute

//go:embed recipes.toml
var recipesFile []byte

// Recipe is one kind of database.
type Recipe struct {
	Name, Title, Image, Data, URL, Licence string
	Port                                   int
	Env, Command, Ready, Architectures     []string
}

// Recipes returns them all. Treat the list as read-only.
var Recipes = sync.OnceValue(func() []Recipe {
	var file struct{ Recipe []Recipe }
	if err := toml.Unmarshal(recipesFile, &file); err != nil {
		panic("recipes.toml: " + err.Error())
	}
	return file.Recipe
})

// Database is one recipe in one project.
type Database struct {
	Recipe    string `json:"recipe"`
	Project   string `json:"project"`
	Container string `json:"container"` // Also its volume's name.
	Image     string `json:"image"`
	Port      int    `json:"port"`
	State     string `json:"state"`         // "running" or "stopped".
	URL       string `json:"url,omitempty"` // With the password, so only Start gives it.
}

// record is what is stored. The password cannot be made again, since the volume holds it too.
type record struct {
	Database
	Password string `json:"password"`

	recipe Recipe
	file   string
}

func folder(dirs paths.Dirs) string { return filepath.Join(dirs.Data, "databases") }

func (r *record) read() error {
	text, err := os.ReadFile(r.file)
	if err == nil && json.Unmarshal(text, r) != nil {
		return wire.Errorf(wire.Storage, "%s is damaged, and it holds a database's password. Restore it from a backup.", r.file)
	}
	return err
}

// find returns the record of a recipe in dir's project, which has no password if it is new.
func find(ctx context.Context, dirs paths.Dirs, dir, name string) (*record, error) {
	i := slices.IndexFunc(Recipes(), func(r Recipe) bool { return r.Name == name })
	if i < 0 {
		var names []string
		for _, r := range Recipes() {
			names = append(names, r.Name)
		}
		return nil, wire.Errorf(wire.NotFound, "There is no recipe %q. Choose from %s.", name, strings.Join(names, ", "))
	}
	project, err := filepath.Abs(dir)
	if err == nil {
		project, err = filepath.EvalSymlinks(project)
	}
	if err != nil {
		return nil, wire.Errorf(wire.NotFound, "The project's folder cannot be opened (%v).", err)
	} else if top, err := apps.Git(ctx, project, "rev-parse", "--show-toplevel"); err == nil {
		project = top
	}
	sum := sha256.Sum256([]byte(project))
	container := fmt.Sprintf("archy-dev-%.30s-%.4x-%s", apps.Slug(filepath.Base(project)), sum[:], name)
	r := &record{Database: Database{Recipe: name, Project: project, Container: container}, recipe: Recipes()[i], file: filepath.Join(folder(dirs), container+".json")}
	if err := r.read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r, nil
}

func podman(ctx context.Context, env []string, args ...string) (string, error) {
	if os.Getuid() == 0 {
		return "", wire.Errorf(wire.Denied, "Development databases run without root. Use an ordinary account.")
	}
	argv := append([]string{"podman"}, args...)
	cmd := child.Command(ctx, argv...)
	if cmd.Err != nil {
		return "", wire.Errorf(wire.Unavailable, "Podman is not installed. Run `sudo apt install podman uidmap passt` from your own login.")
	} else if args[0] == "run" {
		// A container's monitor and network stay where it was started, and must outlive that session.
		cmd = daemon.Command(map[bool]string{true: "archy.slice"}[daemon.Systemd()], append(os.Environ(), env...), argv...)
	}
	output, err := child.Output(cmd)
	if err != nil {
		return "", wire.Errorf(wire.Failed, "%v.", err)
	}
	return output, nil
}

func running(ctx context.Context) ([]string, error) {
	names, err := podman(ctx, nil, "ps", "--format", "{{.Names}}")
	return strings.Fields(names), err
}

// Options are the choices at a database's start.
type Options struct {
	Image         string // In place of the recipe's, from now on.
	AcceptLicence bool
}

// Start runs a project's database, and returns once it answers. It keeps its password and data, and its port while that is free.
func Start(ctx context.Context, dirs paths.Dirs, dir, name string, options Options) (Database, error) {
	r, err := find(ctx, dirs, dir, name)
	switch {
	case err != nil:
		return Database{}, err
	case r.recipe.Architectures != nil && !slices.Contains(r.recipe.Architectures, runtime.GOARCH):
		return Database{}, wire.Errorf(wire.Unavailable, "%s does not run on %s. Choose another recipe.", r.recipe.Title, runtime.GOARCH)
	case r.recipe.Licence != "" && r.Password == "" && !options.AcceptLicence:
		return Database{}, wire.Errorf(wire.Conflict, "%s has a licence to accept: %s. If you do, add --accept-licence.", r.recipe.Title, r.recipe.Licence)
	}
	up, err := running(ctx)
	if err == nil && (!slices.Contains(up, r.Container) || r.Password == "" || options.Image != "" && options.Image != r.Image) {
		err = r.launch(ctx, options.Image)
	}
	if err == nil {
		err = r.await(ctx)
	}
	r.State, r.URL = "running", r.fill(r.recipe.URL)
	return r.Database, err
}

func (r *record) fill(template string) string {
	return strings.NewReplacer("$PASSWORD", r.Password, "$PORT", fmt.Sprint(r.Port)).Replace(template)
}

func (r *record) launch(ctx context.Context, image string) (err error) {
	// The image is kept too, since a later version may not read the volume. SQL Server wants three kinds of character.
	stored := r.Image
	r.Image, r.Password = cmp.Or(image, r.Image, r.recipe.Image), cmp.Or(r.Password, "a1"+rand.Text())
	if _, absent := podman(ctx, nil, "image", "exists", "--", r.Image); absent != nil {
		if _, err := podman(ctx, nil, "pull", "--quiet", "--", r.Image); err != nil {
			return wire.Errorf(wire.Unavailable, "%s could not be fetched: %v Check the network, or name another with --image.", cmp.Or(image, stored, r.Image), err)
		}
	}
	if r.Port, err = loopback.FreePort(r.Port); err != nil {
		return err
	}
	text, _ := json.Marshal(r) // It holds only plain values.
	if err := errors.Join(os.MkdirAll(filepath.Dir(r.file), 0o700), renameio.WriteFile(r.file, text, 0o600)); err != nil {
		return err
	}
	args := []string{"run", "--detach", "--replace", "--name", r.Container, "--publish", fmt.Sprintf("127.0.0.1:%d:%d", r.Port, r.recipe.Port), "--volume", r.Container + ":" + r.recipe.Data}
	var env []string
	for _, setting := range r.recipe.Env {
		// By name alone, since any account can read a command line.
		key, _, _ := strings.Cut(setting, "=")
		args, env = append(args, "--env", key), append(env, r.fill(setting))
	}
	_, err = podman(ctx, env, slices.Concat(args, []string{"--", r.Image}, r.recipe.Command)...)
	return err
}

func (r *record) await(ctx context.Context) error {
	for began := time.Now(); time.Since(began) < readyPatience; time.Sleep(time.Second) {
		if _, err := podman(ctx, nil, append([]string{"exec", r.Container}, r.recipe.Ready...)...); err == nil {
			return nil
		} else if up, err := running(ctx); err != nil {
			return err
		} else if !slices.Contains(up, r.Container) {
			break
		}
	}
	return wire.Errorf(wire.Failed, "%s did not become ready. `podman logs %s` says why. Its data is kept.", r.recipe.Title, r.Container)
}

// Stop ends a project's database. With erase, it also deletes its data and password.
func Stop(ctx context.Context, dirs paths.Dirs, dir, name string, erase bool) (Database, error) {
	r, err := find(ctx, dirs, dir, name)
	if err != nil {
		return Database{}, err
	} else if r.Password == "" {
		return Database{}, wire.Errorf(wire.NotFound, "%s has no %s database. `archy dev db list` shows those that there are.", r.Project, name)
	}
	r.State = "stopped"
	if _, err = podman(ctx, nil, "rm", "--force", "--ignore", "--time", "60", r.Container); err == nil && erase {
		if _, err = podman(ctx, nil, "volume", "rm", "--force", r.Container); err == nil {
			err = os.Remove(r.file)
		}
	}
	return r.Database, err
}

// List returns every project's databases.
func List(ctx context.Context, dirs paths.Dirs) ([]Database, error) {
	list := []Database{}
	entries, _ := os.ReadDir(folder(dirs))
	if len(entries) == 0 {
		return list, nil
	}
	up, err := running(ctx)
	for _, entry := range entries {
		if r := (record{file: filepath.Join(folder(dirs), entry.Name())}); err == nil && strings.HasSuffix(r.file, ".json") {
			err = r.read()
			r.State = map[bool]string{true: "running", false: "stopped"}[slices.Contains(up, r.Container)]
			list = append(list, r.Database)
		}
	}
	return list, err
}
