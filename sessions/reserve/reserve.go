// Package reserve keeps sessions and runs from filling the disk that a node's wallets share.
// Below the reserve it pauses those that write, until the owner has made room.
package reserve

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/sessions"
)

const (
	// The reserve is a twentieth of the disk, up to maxReserve.
	reserveShare = 20
	maxReserve   = 10 << 30
	// warningFactor is how many times the reserve must be free for there to be no warning.
	warningFactor = 3

	// The next look comes before a disk that takes fastestWriter bytes a second could reach the reserve.
	fastestWriter = 2 << 30
	shortestPause = 500 * time.Millisecond
	longestPause  = 5 * time.Minute
)

// Options are what a Guard needs.
type Options struct {
	Dir      string // On the disk to guard.
	Enabled  bool   // Otherwise the guard only reports free space.
	Sessions *sessions.Manager
	Changed  func()        // It must not block.
	Wake     chan struct{} // Has room for one, and is sent to when a session may have started.
}

// Guard is safe for concurrent use. While no session is running it sets no timer.
type Guard struct {
	Options

	mu      sync.Mutex // Covers the fields below, and is held while sessions are paused or resumed.
	level   wire.DiskLevel
	free    uint64
	writers map[string]*writer // By session, since the disk fell below the reserve.
}

// Open starts the guard, until ctx is done.
func Open(ctx context.Context, options Options) *Guard {
	g := &Guard{Options: options}
	if g.Enabled {
		go g.watch(ctx)
	}
	return g
}

func (g *Guard) watch(ctx context.Context) {
	for ctx.Err() == nil {
		pause, needed := g.look()
		if !needed {
			select {
			case <-g.Wake:
			case <-ctx.Done():
			}
			continue
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// measure returns the disk without its sessions, or false if it cannot be read.
func (g *Guard) measure() (wire.Disk, bool) {
	disk := wire.Disk{Level: wire.DiskUnknown, Paused: []wire.PausedSession{}}
	var stat unix.Statfs_t
	if unix.Statfs(g.Dir, &stat) != nil || stat.Blocks == 0 {
		return disk, false
	}
	free, total := stat.Bavail*uint64(stat.Frsize), stat.Blocks*uint64(stat.Frsize)
	disk.Free, disk.Total = &free, &total
	if g.Enabled {
		disk.Reserve = min(total/reserveShare, maxReserve)
	}
	switch {
	case free < disk.Reserve:
		disk.Level = wire.DiskInReserve
	case free < warningFactor*disk.Reserve:
		disk.Level = wire.DiskLow
	default:
		disk.Level = wire.DiskFine
	}
	return disk, true
}

// look pauses what must be paused, and says when to look again, if at all.
func (g *Guard) look() (pause time.Duration, needed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	live := g.Sessions.Live()
	disk, known := g.measure()
	if !known {
		return longestPause, len(live) > 0
	}
	if disk.Level != g.level {
		g.level = disk.Level
		g.Changed()
	}
	fell := *disk.Free < g.free
	g.free = *disk.Free
	if disk.Level != wire.DiskInReserve {
		g.writers = nil
		seconds := float64(*disk.Free-disk.Reserve) / fastestWriter
		return min(max(time.Duration(seconds*float64(time.Second)), shortestPause), longestPause), len(live) > 0
	}
	// Reading the process table is the costly part, and nobody is filling a disk that holds steady.
	if fell || g.writers == nil {
		for _, session := range g.findWriters(live) {
			log.Printf("pausing session %s, with %s free", session.ID, words.Bytes(g.free))
			if err := g.Sessions.Pause(session.ID); err != nil {
				log.Printf("pausing session %s: %v", session.ID, err)
			}
		}
	}
	return shortestPause, len(live) > 0
}

// Room returns how much may be written to a folder's disk before its reserve is reached, if it keeps one.
func Room(dir string, enabled bool) int64 {
	guard := Guard{Options: Options{Dir: dir, Enabled: enabled}}
	disk, known := guard.measure()
	if !known {
		return math.MaxInt64
	}
	return int64(*disk.Free - min(disk.Reserve, *disk.Free))
}

// Status describes the disk, and what is paused for it.
func (g *Guard) Status() wire.Disk {
	disk, _ := g.measure()
	var names []string
	for _, session := range g.Sessions.Live() {
		if session.Paused {
			disk.Paused = append(disk.Paused, wire.PausedSession{ID: session.ID, Name: session.Name})
			names = append(names, "“"+session.Name+"”")
		}
	}
	paused, reserve := strings.Join(names, ", "), words.Bytes(disk.Reserve)
	switch {
	case paused != "" && disk.Level == wire.DiskInReserve:
		disk.Message = fmt.Sprintf("Paused %s: the disk has %s left, and %s is kept for the node. "+
			"Nothing is lost. Delete files from another session, then carry on.",
			paused, words.Bytes(*disk.Free), reserve)
	case paused != "":
		disk.Message = fmt.Sprintf("Paused %s when the disk was nearly full. "+
			"There is room again, so you can carry on.", paused)
	case disk.Level == wire.DiskInReserve:
		disk.Message = fmt.Sprintf("The disk has %s left, and %s is kept for the node. "+
			"A session or run that writes is paused. Delete what you no longer need.", words.Bytes(*disk.Free), reserve)
	case disk.Level == wire.DiskLow:
		disk.Message = fmt.Sprintf("The disk has %s left. Below %s, sessions and runs that write are paused. "+
			"Delete what you no longer need.", words.Bytes(*disk.Free), reserve)
	}
	return disk
}

// Resume lets all that was paused carry on, once there is room.
func (g *Guard) Resume(actor sessions.Actor) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, session := range g.Sessions.Live() {
		if !session.Paused {
			continue
		}
		if disk, _ := g.measure(); disk.Level == wire.DiskInReserve {
			return wire.Errorf(wire.Conflict,
				"The disk is still nearly full. Free at least %s more, or end the paused session.",
				words.Bytes(disk.Reserve-*disk.Free))
		}
		g.Sessions.Resume(actor, session.ID)
	}
	return nil
}
