// Package devdb runs a project's databases in rootless Podman, from recipes that are data.
package devdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/loopback"
)

const readyPatience = 8 * time.Minute

// The states of a database.
const (
	running = "running"
	stopped = "stopped"
)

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

// Options are the choices at a database's start.
type Options struct {
	Image         string // In place of the recipe's, from now on.
	AcceptLicence bool
}

// Start runs a project's database, and returns once it answers.
// The database keeps its password and data, and its port while that is free.
func Start(ctx context.Context, dirs paths.Dirs, dir, name string, options Options) (Database, error) {
	r, err := find(ctx, dirs, dir, name)
	if err != nil {
		return Database{}, err
	}
	if err := r.checkMayStart(options); err != nil {
		return Database{}, err
	}
	containers, err := runningContainers(ctx)
	if err != nil {
		return Database{}, err
	}

	otherImage := options.Image != "" && options.Image != r.Image
	if !slices.Contains(containers, r.Container) || r.Password == "" || otherImage {
		if err := r.launch(ctx, options.Image); err != nil {
			return Database{}, err
		}
	}
	if err := r.await(ctx); err != nil {
		return Database{}, err
	}
	r.State = running
	r.URL = r.fill(r.recipe.URL)
	return r.Database, nil
}

func (r *record) checkMayStart(options Options) error {
	recipe := r.recipe
	if recipe.Architectures != nil && !slices.Contains(recipe.Architectures, runtime.GOARCH) {
		return wire.Errorf(wire.Unavailable,
			"%s does not run on %s. Choose another recipe.", recipe.Title, runtime.GOARCH)
	}
	if recipe.Licence != "" && r.Password == "" && !options.AcceptLicence {
		return wire.Errorf(wire.Conflict,
			"%s has a licence to accept: %s. If you do, add --accept-licence.", recipe.Title, recipe.Licence)
	}
	return nil
}

func (r *record) launch(ctx context.Context, image string) error {
	// The image is stored, since a later version may not read the volume.
	r.Image = cmp.Or(image, r.Image, r.recipe.Image)
	if r.Password == "" {
		r.Password = "a1" + rand.Text() // SQL Server wants three kinds of character.
	}
	if err := fetchImage(ctx, r.Image); err != nil {
		return err
	}
	if err := r.importRestored(ctx); err != nil {
		return err
	}
	port, err := loopback.FreePort(r.Port)
	if err != nil {
		return err
	}
	r.Port = port
	if err := r.write(); err != nil {
		return err
	}

	args := []string{
		"--detach", "--replace", "--name", r.Container,
		"--publish", fmt.Sprintf("127.0.0.1:%d:%d", r.Port, r.recipe.Port),
		"--volume", r.Container + ":" + r.recipe.Data,
	}
	var env []string
	for _, setting := range r.recipe.Env {
		// Only the name goes on the command line, which any account can read.
		key, _, _ := strings.Cut(setting, "=")
		args = append(args, "--env", key)
		env = append(env, r.fill(setting))
	}
	return runContainer(env, slices.Concat(args, []string{"--", r.Image}, r.recipe.Command))
}

// await returns once the recipe's ready check passes. It gives up early if the container ends.
func (r *record) await(ctx context.Context) error {
	readyCheck := append([]string{"exec", r.Container}, r.recipe.Ready...)
	for began := time.Now(); time.Since(began) < readyPatience; {
		asked := time.Now()
		if _, err := podman(ctx, readyCheck...); err == nil {
			return nil
		}
		containers, err := runningContainers(ctx)
		if err != nil {
			return err
		}
		if !slices.Contains(containers, r.Container) {
			break
		}
		// On a slow machine, checks with no rest between them would take the processor from the database.
		select {
		case <-time.After(max(time.Second, time.Since(asked))):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return wire.Errorf(wire.Failed,
		"%s did not become ready. `podman logs %s` says why. Its data is kept.", r.recipe.Title, r.Container)
}

// Stop ends a project's database. With erase, it also deletes its data and password.
func Stop(ctx context.Context, dirs paths.Dirs, dir, name string, erase bool) (Database, error) {
	r, err := find(ctx, dirs, dir, name)
	if err != nil {
		return Database{}, err
	}
	if r.Password == "" {
		return Database{}, wire.Errorf(wire.NotFound,
			"%s has no %s database. `archy dev db list` shows those that there are.", r.Project, name)
	}
	if _, err := podman(ctx, "rm", "--force", "--ignore", "--time", "60", r.Container); err != nil {
		return Database{}, err
	}
	r.State = stopped
	if !erase {
		return r.Database, nil
	}

	if _, err := podman(ctx, "volume", "rm", "--force", r.Container); err != nil {
		return Database{}, err
	}
	if err := r.removeArchives(); err != nil {
		return Database{}, err
	}
	return r.Database, os.Remove(r.file)
}

// List returns every project's databases.
func List(ctx context.Context, dirs paths.Dirs) ([]Database, error) {
	list := []Database{}
	files := recordFiles(dirs)
	if len(files) == 0 {
		return list, nil
	}
	containers, err := runningContainers(ctx)
	if err != nil {
		return nil, err
	}

	for _, file := range files {
		r := record{file: file}
		if err := r.read(); err != nil {
			return nil, err
		}
		r.State = stopped
		if slices.Contains(containers, r.Container) {
			r.State = running
		}
		list = append(list, r.Database)
	}
	return list, nil
}
