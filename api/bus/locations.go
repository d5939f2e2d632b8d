package bus

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/files/paths"
)

// locations are the files through which clients find a preview's service. While the disk is
// read-only, the address and the socket go to a folder in memory instead.
type locations struct {
	dirs         paths.Dirs
	lock         string
	address      string
	stopped      string // The address file's name while the service is stopped on purpose, if it can be.
	socketFolder string
	inMemory     string // The service's subfolder of the folder in memory, if it needs one.
}

// recordedAddresses returns the addresses at which a service has said that it is. Any may be stale.
func (l locations) recordedAddresses() []string {
	files := []string{l.address}
	if memory := l.dirs.Memory(); memory != "" {
		files = append(files, filepath.Join(memory, l.inMemory, filepath.Base(l.address)))
	}

	var addresses []string
	for _, file := range files {
		if text, err := os.ReadFile(file); err == nil {
			addresses = append(addresses, strings.TrimSpace(string(text)))
		}
	}
	return addresses
}

// recordAddress tells clients where the service is. It reuses the file's block, so it works on a full disk.
func (l locations) recordAddress(address string) error {
	if l.stopped != "" {
		_ = os.Rename(l.stopped, l.address) // Usually there is no such file.
	}
	folder, err := l.writable(filepath.Dir(l.address))
	if err != nil {
		return err
	}

	file, err := os.OpenFile(filepath.Join(folder, filepath.Base(l.address)), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.WriteString(address); err != nil {
		return err
	}
	return file.Truncate(int64(len(address)))
}

// writable returns folder, or the folder in memory if the disk is read-only.
func (l locations) writable(folder string) (string, error) {
	err := unix.Access(folder, unix.W_OK)
	if !errors.Is(err, unix.EROFS) && !errors.Is(err, unix.ENOENT) {
		return folder, nil
	}

	memory, err := l.dirs.MakeMemory()
	if err != nil {
		return "", err
	}
	spare := filepath.Join(memory, l.inMemory)
	return spare, os.MkdirAll(spare, 0o700)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
