package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// roomStep is how much is written between two looks at the disk's free space.
const roomStep = 1 << 20

// RoomCheck says why so many more bytes may not be written to a folder's disk, or returns nil.
type RoomCheck func(folder *os.File, bytes int64) error

// Upload is a file that has been admitted, and whose contents have yet to arrive.
type Upload struct {
	request wire.Upload // Its Path is as the answer gives it.
	folder  *os.File
	room    RoomCheck
	limit   int64 // In bytes, or 0.
	// publish gives the whole file its name, and returns its path.
	publish func(*staged) (string, error)
}

// Upload admits a file to the workspace, or refuses it before any byte is sent. The caller must call Receive.
func (w *Workspace) Upload(request wire.Upload, room RoomCheck) (*Upload, error) {
	local, err := w.local(request.Path)
	if err != nil {
		return nil, err
	}
	if local == "." || strings.HasSuffix(request.Path, "/") {
		return nil, wire.Errorf(wire.Invalid, "%q is a folder. Give the file a name.", request.Path)
	}
	folder, err := w.openFolder(filepath.Dir(local))
	if err != nil {
		return nil, err
	}
	request.Path = local
	u := &Upload{request: request, folder: folder, room: room}
	u.publish = u.publishInWorkspace
	if _, err := u.existing(); err != nil {
		folder.Close()
		return nil, err
	}
	if err := room(folder, request.Size); err != nil {
		folder.Close()
		return nil, err
	}
	return u, nil
}

// existing describes the file that the upload replaces, if any, or says why the name cannot be had.
func (u *Upload) existing() (*unix.Stat_t, error) {
	path := u.request.Path
	var info unix.Stat_t
	err := unix.Fstatat(int(u.folder.Fd()), filepath.Base(path), &info, unix.AT_SYMLINK_NOFOLLOW)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, explain(path, err)
	case info.Mode&unix.S_IFMT != unix.S_IFREG:
		return nil, wire.Errorf(wire.Invalid, "%q is a folder, a link or a device, which an upload never replaces. "+
			"Choose another name.", path)
	case !u.request.Replace:
		return nil, errExists(path)
	}
	return &info, nil
}

func errExists(path string) error {
	return wire.Errorf(wire.Conflict, "%q is already there. Replace it, or choose another name.", path)
}

// Receive stores contents, which must end with io.EOF only if they are whole. After an error nothing has changed.
func (u *Upload) Receive(contents io.Reader) (wire.File, error) {
	defer u.folder.Close()
	file, err := stage(u.folder)
	if err != nil {
		return wire.File{}, explain(filepath.Dir(u.request.Path), err)
	}
	defer file.discard()
	if err := u.copy(file, contents); err != nil {
		return wire.File{}, err
	}
	if err := file.Sync(); err != nil {
		return wire.File{}, err
	}
	info, err := file.Stat()
	if err != nil {
		return wire.File{}, err
	}
	path, err := u.publish(file)
	if err != nil {
		return wire.File{}, err
	}
	return describe(path, info), nil
}

func (u *Upload) copy(file io.Writer, contents io.Reader) error {
	buffer := make([]byte, roomStep)
	var total int64
	for {
		n, readErr := contents.Read(buffer)
		total += int64(n)
		if u.limit > 0 && total > u.limit {
			return errTooLarge(u.limit)
		}
		if err := u.room(u.folder, int64(n)); err != nil {
			return err
		}
		if _, err := file.Write(buffer[:n]); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			break
		}
		if readErr != nil {
			return wire.Errorf(wire.Failed, "The upload was cut off after %s. Nothing was stored, so try again.",
				words.Bytes(uint64(total)))
		}
	}
	if u.request.Size != 0 && total != u.request.Size {
		return wire.Errorf(wire.Failed, "The file was to have %d bytes, but %d arrived. It may have been changing. "+
			"Nothing was stored, so try again.", u.request.Size, total)
	}
	return nil
}

func (u *Upload) publishInWorkspace(file *staged) (string, error) {
	path := u.request.Path
	// A long upload gives the name time to be taken.
	old, err := u.existing()
	if err != nil {
		return "", err
	}
	if old != nil {
		// A script stays a program, and a secret stays private. Some disks have no modes.
		_ = file.Chmod(fs.FileMode(old.Mode).Perm())
		return path, file.replace(filepath.Base(path))
	}
	err = file.create(filepath.Base(path))
	if errors.Is(err, fs.ErrExist) {
		return "", errExists(path)
	}
	return path, explain(path, err)
}
