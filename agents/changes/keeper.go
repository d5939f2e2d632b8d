// Package changes keeps what agents did to their workspaces, turn by turn. It shows that as diffs, holds
// the owner's comments on them, and undoes, redoes and commits them. Runs share the diffs and the comments.
package changes

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/agents/changes/snapshot"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/git"
)

// Options are what a Keeper needs.
type Options struct {
	Dir     string                    // The keeper's own folder.
	Home    string                    // The account's, which is never taken for a workspace.
	Private []string                  // Folders that no snapshot enters, such as the product's own.
	Exists  func(session string) bool // False once a session is forgotten.
	Room    func() int64              // The bytes that may still be written to the disk.
	Changed func()                    // It must not block.
}

// Subject is a session or a run.
type Subject struct {
	Session string // Its id.
	Run     *Run
}

// Run is what the keeper needs of a run.
type Run struct {
	wire.Run
	// Trees calls read with the two ends of a checkpoint's change, or for "" of the change as it stands.
	Trees func(checkpoint string, read func(repository git.Repository, from, to string) error) error
}

// runPrefix starts the name of a run's folder. A session's is its id alone.
const runPrefix = "run-"

func (s Subject) folder() string {
	if s.Run != nil {
		return runPrefix + s.Run.ID
	}
	return s.Session
}

// Keeper is safe for concurrent use. The work for one subject is done in the order in which it was asked for.
type Keeper struct {
	Options
	ctx     context.Context
	store   *snapshot.Store
	opened  time.Time
	inUse   sync.RWMutex // Each job shares it, and a sweep holds it alone.
	sending sync.Mutex   // It is held while comments are on their way, so that they go once.
	telling sync.Map     // It has each session whose note is on its way.

	mu       sync.Mutex // Covers the fields below, and is never held while files are read or written.
	states   map[string]*state
	agents   map[string]Activity          // What was last heard of each live agent.
	latest   map[string]snapshot.Snapshot // By workspace. The next snapshot reads only what has changed since.
	sweeper  *time.Timer
	sweepsAt time.Time
}

// state is what is known of a subject without waiting for its jobs.
type state struct {
	Standing
	open     map[string]string // The workspace of each turn that is running, by its agent.
	prompted time.Time         // When a prompt was sent whose turn has yet to be seen.
	ending   int               // The jobs in the queue that end a turn.
	last     chan struct{}     // It is closed when the last job in the queue is done.
}

// Standing is what a session's header shows.
type Standing struct {
	Files    int  // Those of the last turn that changed any, less what was undone.
	Revision int  // It grows with each change to the session's turns, undos or comments.
	Working  bool // A turn is running, or its changes are still being recorded.
	HasNote  bool // The agent has yet to be told of an undo.
}

// Open loads what was kept, and finishes any undo that a killed helper had begun.
func Open(ctx context.Context, options Options) *Keeper {
	k := &Keeper{
		Options: options,
		ctx:     ctx,
		opened:  time.Now(),
		states:  map[string]*state{},
		agents:  map[string]Activity{},
		latest:  map[string]snapshot.Snapshot{},
	}
	k.Home = resolved(options.Home)
	private := []string{options.Dir}
	private = append(private, options.Private...)
	k.store = &snapshot.Store{Private: git.Private(filepath.Join(k.Dir, "store")), Room: k.Room}
	for i, folder := range private {
		private[i] = resolved(folder)
	}
	k.store.Skip = func(folder string) bool { return slices.Contains(private, folder) }

	for _, name := range k.folders() {
		s, err := k.load(name)
		if err != nil {
			log.Printf("reading the changes of %s: %v", name, err)
			continue
		}
		s.announce()
		if s.Applying != nil {
			k.later(name, func(*subject) error { return nil }) // Each job finishes that first.
		}
		k.sweepWithin(sweepAfterStart)
	}
	return k
}

// resolved returns a path with no link in it, if it exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (k *Keeper) subjects() string { return filepath.Join(k.Dir, "subjects") }

// folders returns the names of the subjects that have anything kept.
func (k *Keeper) folders() (names []string) {
	entries, _ := os.ReadDir(k.subjects()) // It is made at the first turn.
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// stateOf needs k.mu.
func (k *Keeper) stateOf(name string) *state {
	if k.states[name] == nil {
		k.states[name] = &state{}
	}
	return k.states[name]
}

// Standing never waits for a snapshot.
func (k *Keeper) Standing(session string) Standing {
	k.mu.Lock()
	defer k.mu.Unlock()
	known := k.states[session]
	if known == nil {
		return Standing{}
	}
	standing := known.Standing
	standing.Working = len(known.open) > 0 || known.ending > 0
	return standing
}

// enqueue has a job done after those before it.
func (k *Keeper) enqueue(name string, job func(*subject) error) <-chan error {
	done := make(chan struct{})
	k.mu.Lock()
	queue := k.stateOf(name)
	previous := queue.last
	queue.last = done
	k.mu.Unlock()

	result := make(chan error, 1)
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		result <- k.run(name, job)
	}()
	return result
}

func (k *Keeper) run(name string, job func(*subject) error) error {
	k.inUse.RLock()
	defer k.inUse.RUnlock()
	if err := k.ctx.Err(); err != nil {
		return err
	}
	s, err := k.load(name)
	if err != nil {
		return err
	}
	if s.Applying != nil {
		if err := s.resume(); err != nil {
			return err
		}
	}
	return job(s)
}

// later is enqueue for a job whose failure nobody waits to hear of. The channel is closed when it is done.
func (k *Keeper) later(name string, job func(*subject) error) <-chan struct{} {
	result := k.enqueue(name, job)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := <-result; err != nil && k.ctx.Err() == nil {
			log.Printf("keeping the changes of %s: %v", name, err)
		}
	}()
	return done
}

// ask does a job for a subject, and waits for its answer.
func ask[T any](k *Keeper, who Subject, job func(*subject) (T, error)) (answer T, err error) {
	err = <-k.enqueue(who.folder(), func(s *subject) (err error) {
		s.run = who.Run
		answer, err = job(s)
		return err
	})
	return answer, err
}

// nests reports whether one of two folders holds the other, or is it.
func nests(one, other string) bool { return holds(one, other) || holds(other, one) }

func holds(folder, path string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}
