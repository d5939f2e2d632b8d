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
	"archipelago-terminal/internal/store"
)

// settle gathers a burst of writes into one reading.
const settle = 150 * time.Millisecond

// Home is one account's config folder.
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
	sums     map[store.Bucket]store.Counts
	readings readings
	lineage  lineage
	// hasFormer is set if the database holds counts that its first version made.
	hasFormer bool
	advanced  bool   // A log has been read further since changed was last called.
	tally     *tally // That of the last report, or nil.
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
	state, err := db.Load()
	if err != nil {
		db.Close()
		return err
	}
	x.db, x.hasFormer = db, state.HasFormer
	x.files, x.sums = map[string]store.LogFile{}, map[store.Bucket]store.Counts{}
	x.readings, x.lineage = readings{}, lineage{}
	for _, file := range state.Files {
		x.files[file.Path] = file
		x.lineage.learn(contextOf(file))
	}
	for _, reading := range state.Readings {
		x.readings[windowOf(reading)] = reading
	}
	x.add(state.Sums)
	// Without a watcher, every config folder is walked each time that it is asked for.
	x.watcher, err = fsnotify.NewWatcher()
	if err == nil {
		go x.follow()
	}
	return nil
}

func (x *Index) add(changes []store.Sum) {
	for _, change := range changes {
		sum := x.sums[change.Bucket]
		sum.Add(change.Counts, 1)
		if sum == (store.Counts{}) {
			delete(x.sums, change.Bucket)
			x.tally = nil // It may hold a day or a model that is no longer there.
			continue
		}
		x.sums[change.Bucket] = sum
		if x.tally != nil {
			x.tally.add(change.Bucket, change.Counts)
		}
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
		paths = append(paths, path.(string))
		if path == everything {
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
	// Only news is announced. A listener syncs again, so announcing a lasting fault would loop for ever.
	if x.advanced {
		x.advanced = false
		x.changed()
	}
	return err
}

// stale watches the folders under the paths, and returns the logs there that changed since they were read.
func (x *Index) stale(paths []string) []*job {
	found := map[string]*job{}
	for _, path := range paths {
		for root, home := range x.roots {
			if !strings.HasPrefix(path+"/", root) {
				continue
			}
			if _, err := os.Stat(root); err != nil {
				delete(x.roots, root) // Its history stays, and it is watched afresh if it returns.
			}
			x.walk(path, home, found)
		}
	}
	return slices.Collect(maps.Values(found))
}

// walk is stale for one path. It adds the logs to found.
func (x *Index) walk(top string, home Home, found map[string]*job) {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			if !os.IsNotExist(err) {
				x.blind[home.Path] = true
			}
		case entry.IsDir():
			if x.watcher == nil || x.watcher.Add(path) != nil {
				x.blind[home.Path] = true
			}
		case strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl"):
			if file, changed := x.changedFile(path); changed {
				file.Home = home.Path
				found[path] = &job{file: file, adapter: home.Adapter}
			}
		}
		return nil
	})
}

// changedFile returns a log's record with its present size and time, if those differ from what was read.
func (x *Index) changedFile(path string) (file store.LogFile, changed bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return file, false
	}
	file = x.files[path]
	changed = info.Size() != file.Size || info.ModTime().UnixNano() != file.Modified
	file.Path, file.Size, file.Modified = path, info.Size(), info.ModTime().UnixNano()
	return file, changed
}

// LogOf returns the log of whichever of some conversations was written last, or "". A subagent's is never chosen.
func (x *Index) LogOf(home string, conversations ...string) (conversation, path string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	var newest int64
	for _, file := range x.files {
		name := strings.TrimSuffix(strings.TrimSuffix(file.Path, ".zst"), ".jsonl")
		i := slices.IndexFunc(conversations, func(id string) bool {
			// After a revert, Codex starts a log whose name has more after the id.
			return id != "" && (strings.HasSuffix(name, id) || strings.Contains(filepath.Base(name), id+"_"))
		})
		if i < 0 || file.Home != home || file.Modified < newest || contextOf(file).Subagent {
			continue
		}
		if _, err := os.Stat(file.Path); err == nil {
			conversation, path, newest = conversations[i], file.Path, file.Modified
		}
	}
	return conversation, path
}

// Rescan has the next Sync look at an account's logs, without waiting to hear that they changed.
func (x *Index) Rescan(home string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for root, owner := range x.roots {
		if owner.Path == home {
			x.pending.Store(root, true)
		}
	}
}
