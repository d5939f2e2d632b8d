package reserve

import (
	"os"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// CheckRoom says why the helper may not write so many more bytes to a folder's disk, or returns nil.
// The helper cannot be paused as a session can, so it asks first.
func (g *Guard) CheckRoom(folder *os.File, bytes int64) error {
	var stat unix.Statfs_t
	if unix.Fstatfs(int(folder.Fd()), &stat) != nil || stat.Blocks == 0 {
		return nil // The write itself reports a full disk.
	}
	free := stat.Bavail * uint64(stat.Frsize)
	needed := uint64(max(bytes, 0))
	if free < needed {
		return wire.Errorf(wire.Storage, "There is no room for this: the disk has %s left. "+
			"Delete what you no longer need, and try again.", words.Bytes(free))
	}

	// Subvolumes of one disk have different device numbers, but the same size.
	home, known := g.measure()
	sameDisk := known && *home.Total == stat.Blocks*uint64(stat.Frsize)
	if sameDisk && free-needed < home.Reserve {
		return wire.Errorf(
			wire.Storage,
			"There is no room for this: the disk has %s left, and %s is kept for the node. "+
				"Delete what you no longer need, and try again.",
			words.Bytes(free),
			words.Bytes(home.Reserve),
		)
	}
	return nil
}
