// Package clone fetches a Git repository into a new folder. It never waits for an answer, and the folder
// appears only once it is whole.
package clone

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tree"
)

const (
	// stagingPrefix starts the hidden name that a clone has, beside its place, until it is whole.
	stagingPrefix = ".archy-clone-"
	// stagingLink, in a clone's own folder, leads there, so that the next helper can clear up after a killed one.
	stagingLink = "staging"
)

// Options are what a Cloner needs.
type Options struct {
	Dirs paths.Dirs
	// Parent resolves the folder that a clone is made in. For "" it gives the default workspace.
	Parent func(dir string) (string, error)
	// Room says why so many more bytes may not be written to a folder's disk, or returns nil.
	Room func(folder *os.File, bytes int64) error
}

// Cloner is safe for concurrent use.
type Cloner struct {
	Options
	life    context.Context
	working sync.RWMutex // Each clone holds it for reading.
}

// Open returns a cloner that works until life is done. It removes what the clones of a killed helper left.
func Open(life context.Context, options Options) *Cloner {
	c := &Cloner{Options: options, life: life}
	left, _ := os.ReadDir(c.jobs()) // There may have been none yet.
	for _, entry := range left {
		go clearUp(filepath.Join(c.jobs(), entry.Name()))
	}
	return c
}

// Close waits for the clones to clear up, once life is done, and lets no other begin.
func (c *Cloner) Close() { c.working.Lock() }

// job is one clone.
type job struct {
	address address
	trust   string
	dir     string // Where it will be.
	staging string
	own     string // Its folder in our state.
}

func (c *Cloner) jobs() string { return filepath.Join(c.Dirs.State, "clones") }

// Clone returns the new folder, or else a failure with what the owner can do about it.
func (c *Cloner) Clone(
	ctx context.Context, request wire.Clone, progress func(wire.CloneState),
) (wire.CloneState, error) {
	c.working.RLock()
	defer c.working.RUnlock()
	j, err := c.plan(request)
	if err != nil {
		return wire.CloneState{}, err
	}
	if err := os.MkdirAll(j.own, 0o700); err != nil {
		return wire.CloneState{}, err
	}
	defer clearUp(j.own)
	if err := os.Symlink(j.staging, filepath.Join(j.own, stagingLink)); err != nil {
		return wire.CloneState{}, err
	}
	if state, err := c.fetch(ctx, j, progress); err != nil {
		return state, err
	}
	if err := j.publish(); err != nil {
		return wire.CloneState{}, err
	}
	return wire.CloneState{Dir: j.dir}, nil
}

func (c *Cloner) plan(request wire.Clone) (*job, error) {
	address, err := parseAddress(request.Address)
	if err != nil {
		return nil, err
	}
	if request.Trust != "" && !strings.HasPrefix(request.Trust, "SHA256:") {
		return nil, wire.Errorf(wire.Invalid, "To trust a host, give its whole fingerprint, which starts with SHA256:.")
	}
	name := cmp.Or(request.Name, address.folderName())
	if name == "." || name == ".." || strings.Contains(name, "/") || strings.ContainsFunc(name, unicode.IsControl) {
		return nil, wire.Errorf(wire.Invalid, "%q cannot name a new folder. Use a name such as blog.", name)
	}
	parent, err := c.Parent(request.Parent)
	if err != nil {
		return nil, err
	}
	if unix.Access(parent, unix.W_OK) != nil {
		return nil, wire.Errorf(wire.Denied, "This account may not write in %q. Choose another folder.", parent)
	}

	id := rand.Text()
	j := &job{
		address: address,
		trust:   request.Trust,
		dir:     filepath.Join(parent, name),
		staging: filepath.Join(parent, stagingPrefix+id),
		own:     filepath.Join(c.jobs(), id),
	}
	_, err = os.Lstat(j.dir)
	if err == nil {
		return nil, j.errExists()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return j, nil
}

func (j *job) errExists() error {
	return wire.Errorf(wire.Conflict, "%q already exists, and was left as it is. "+
		"Start a session there, or choose another name for the clone.", j.dir)
}

// publish first claims the name, since a rename would take the place of an empty folder that is somebody else's.
func (j *job) publish() error {
	err := os.Mkdir(j.dir, 0o700)
	if errors.Is(err, fs.ErrExist) {
		return j.errExists()
	}
	if err != nil {
		return err
	}
	if err := unix.Rename(j.staging, j.dir); err != nil {
		_ = os.Remove(j.dir) // It stays if something has been put in it.
		return err
	}
	return nil
}

// clearUp removes a job's staging folder, and then its own. After a failure, the next helper tries again.
func clearUp(own string) {
	staging, _ := os.Readlink(filepath.Join(own, stagingLink))
	isOurs := filepath.Base(staging) == stagingPrefix+filepath.Base(own)
	if isOurs && tree.Remove(staging) != nil {
		return
	}
	_ = os.RemoveAll(own)
}
