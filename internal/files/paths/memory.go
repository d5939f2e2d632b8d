package paths

import (
	"fmt"
	"os"
	"syscall"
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
	var state syscall.Stat_t
	if syscall.Stat(d.State, &state) != nil {
		return ""
	}
	return fmt.Sprintf("/dev/shm/archy-%d-%x-%x", os.Getuid(), state.Dev, state.Ino)
}
