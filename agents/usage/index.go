// Package usage reads the agents' logs into the database as they change, and reports on them.
package usage

import (
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
)

// settle gathers a burst of writes into one reading.
const settle = 150 * time.Millisecond

// Home is one login's config folder.
type Home struct {
	Path    string
	Adapter agents.Adapter
}

// Index is safe for concurrent use. At rest it sets no timer.
type Index struct {
	path    string
	changed func()
	watcher *fsnotify.Watcher
	timer   *time.Timer

	pending sync.Map // Paths that have changed.

	mu       sync.Mutex // Covers the fields below, and is held while logs are read.
	db       *store.Usage
	roots    map[string]Home // The log folders that are being watched.
	blind    map[string]bool // Homes with a folder that cannot be read or watched.
	files    map[string]store.LogFile
	sums     map[bucket]wire.Tokens
	version  int  // Rises with every change to sums.
	advanced bool // A log has been read further since changed was last called.
	cached   cachedCounts
}

type bucket struct {
	store.Source
	quarter int64
}

// New returns an index, which opens its database when it first has use for it. It calls changed after reading anything.
func New(database string, changed func()) *Index {
	x := &Index{path: database, changed: changed, roots: map[string]Home{}, blind: map[string]bool{}}
	x.timer = time.AfterFunc(time.Hour, func() {
		if err := x.Sync(nil); err != nil {
			log.Printf("reading the agents' logs: %v", err)
		}
	})
	x.timer.Stop()
	return x
}

func (x *Index) open() error {
	if x.db != nil {
		return nil
	}
	db, err := store.OpenUsage(x.path)
	if err != nil {
		return err
	}
	files, sums, err := db.Load()
	if err != nil {
		db.Close()
		return err
	}
	x.db, x.files, x.sums = db, map[string]store.LogFile{}, map[bucket]wire.Tokens{}
	for _, file := range files {
		x.files[file.Path] = file
	}
	x.add(sums)
	// Without a watcher every home is blind, and is walked each time that it is asked for.
	if x.watcher, err = fsnotify.NewWatcher(); err == nil {
		go x.follow()
	}
	return nil
}

func (x *Index) add(spent []store.Spent) {
	for _, s := range spent {
		key := bucket{s.Source, s.Time / store.Quarter * store.Quarter}
		sum := x.sums[key]
		sum.Add(wire.Tokens{Input: s.Input, CachedInput: s.Cached, CacheWrite: s.CacheWrite, Output: s.Output, Reasoning: s.Reasoning, Total: s.Input + s.Output})
		x.sums[key] = sum
		x.version++
	}
}

// Close stops watching and closes the database, once any reading is over. The index must not be used again.
func (x *Index) Close() {
	x.mu.Lock() // Never unlocked, so a timer that has fired reads nothing.
	if x.watcher != nil {
		x.watcher.Close()
	}
	if x.db != nil {
		x.db.Close()
	}
}

// everything stands for every root, after events were lost.
const everything = ""

func (x *Index) follow() {
	var due time.Time
	for {
		select {
		case event, open := <-x.watcher.Events:
			if !open {
				return
			}
			x.pending.Store(event.Name, true)
		case err, open := <-x.watcher.Errors:
			if !open {
				return
			}
			log.Printf("watching the agents' logs: %v", err)
			x.pending.Store(everything, true)
		}
		if now := time.Now(); now.After(due) {
			due = now.Add(settle)
			x.timer.Reset(settle)
		}
	}
}

// Sync reads what has changed, and all of any home that is new to it.
func (x *Index) Sync(homes []Home) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	var paths []string
	for _, home := range homes {
		wasBlind := x.blind[home.Path]
		delete(x.blind, home.Path)
		for _, folder := range home.Adapter.Describe().LogFolders {
			root := filepath.Join(home.Path, folder) + "/" // With the slash, a link is followed.
			if _, err := os.Stat(root); err == nil && (x.roots[root].Path == "" || wasBlind) {
				x.roots[root], paths = home, append(paths, root)
			}
		}
	}
	x.pending.Range(func(path, _ any) bool {
		x.pending.Delete(path)
		if paths = append(paths, path.(string)); path == everything {
			paths = slices.AppendSeq(paths, maps.Keys(x.roots))
		}
		return true
	})
	if paths == nil {
		return nil
	}
	err := x.open()
	if err == nil {
		stale := x.stale(paths)
		if err = x.read(stale); len(stale) > batchFiles {
			go debug.FreeOSMemory()
		}
	}
	if err != nil {
		x.pending.Store(everything, true)
	}
	// Not for a mere look: whoever hears of it syncs again, and a lasting fault would never let that rest.
	if x.advanced {
		x.advanced = false
		x.changed()
	}
	return err
}

// stale watches the folders under some paths, and returns the logs there that differ from what was read.
func (x *Index) stale(paths []string) (stale []job) {
	seen := map[string]bool{}
	for _, path := range paths {
		for root, home := range x.roots {
			if !strings.HasPrefix(path+"/", root) {
				continue
			} else if _, err := os.Stat(root); err != nil {
				delete(x.roots, root) // Its history stays, and it is watched afresh if it returns.
			}
			_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
				switch {
				case err != nil:
					x.blind[home.Path] = x.blind[home.Path] || !os.IsNotExist(err)
				case entry.IsDir():
					x.blind[home.Path] = x.watcher == nil || x.watcher.Add(path) != nil || x.blind[home.Path]
				case !seen[path] && strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl"):
					seen[path] = true
					known := x.files[path]
					if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && (info.Size() != known.Size || info.ModTime().UnixNano() != known.Modified) {
						known.Path, known.Home, known.Size, known.Modified = path, home.Path, info.Size(), info.ModTime().UnixNano()
						stale = append(stale, job{file: known, adapter: home.Adapter})
					}
				}
				return nil
			})
		}
	}
	return stale
}

// Observe stores readings that came from elsewhere than a log.
func (x *Index) Observe(home string, windows ...wire.Window) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.open(); err != nil {
		return err
	}
	_, err := x.db.Import(nil, nil, readings(home, windows))
	return err
}

// LogOf returns the log of whichever of some conversations was written last, or "". A subagent's is never chosen.
func (x *Index) LogOf(home string, conversations ...string) (conversation, path string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	var newest int64
	for _, file := range x.files {
		name := strings.TrimSuffix(strings.TrimSuffix(file.Path, ".zst"), ".jsonl")
		i := slices.IndexFunc(conversations, func(id string) bool { return id != "" && strings.HasSuffix(name, id) })
		if i < 0 || file.Home != home || file.Modified < newest || contextOf(file).Subagent {
			continue
		}
		if _, err := os.Stat(file.Path); err == nil {
			conversation, path, newest = conversations[i], file.Path, file.Modified
		}
	}
	return conversation, path
}

// Rescan has the next Sync look at a login's logs, without waiting to hear that they changed.
func (x *Index) Rescan(home string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for root, owner := range x.roots {
		if owner.Path == home {
			x.pending.Store(root, true)
		}
	}
}
