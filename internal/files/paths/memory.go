package paths

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Memory returns a private folder that is held in memory, or "" if it has not been made. It is for what must
// reach no disk, or be written while the disk is read-only.
func (d Dirs) Memory() string {
	folder := d.memoryPath()
	// Any account can make a folder of that name in /dev/shm.
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() || !ownedByUs(info) {
		return ""
	}
	return folder
}

// MakeMemory is Memory, but makes the folder if need be.
func (d Dirs) MakeMemory() (string, error) {
	folder := d.memoryPath()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	if d.Memory() == "" {
		return "", fmt.Errorf("%s belongs to another account", folder)
	}
	return folder, nil
}

func (d Dirs) memoryPath() string {
	if d.Home == "" && LoginRuntime() != "" {
		return d.Runtime
	}
	// Named after the state folder itself and not its path, so that it follows a move.
	// Its birth tells it from a deleted folder that had the same inode.
	var state unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, d.State, 0, unix.STATX_INO|unix.STATX_BTIME, &state) != nil {
		return ""
	}
	device := unix.Mkdev(state.Dev_major, state.Dev_minor)
	born := time.Unix(state.Btime.Sec, int64(state.Btime.Nsec)).UnixMicro()
	return fmt.Sprintf("/dev/shm/archy-%d-%x-%x-%x", os.Getuid(), device, state.Ino, born)
}
