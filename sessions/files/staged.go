package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// staged is a file that is being written. It has no name until it is whole, so even a killed helper
// leaves nothing. On a disk that cannot do that, such as exFAT or NFS, it has a hidden name.
type staged struct {
	*os.File
	folder int
	hidden string // Its name for now, if it has one.
}

func hiddenName() string { return ".archy-upload-" + rand.Text() }

func stage(folder *os.File) (*staged, error) {
	s := &staged{folder: int(folder.Fd())}
	fd, err := unix.Openat(s.folder, ".", unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o666)
	if errors.Is(err, unix.EOPNOTSUPP) {
		return stageHidden(folder)
	}
	if err != nil {
		return nil, err
	}
	s.File = os.NewFile(uintptr(fd), "the upload")
	return s, nil
}

func stageHidden(folder *os.File) (*staged, error) {
	s := &staged{folder: int(folder.Fd()), hidden: hiddenName()}
	fd, err := s.claim(s.hidden)
	if err != nil {
		return nil, err
	}
	s.File = os.NewFile(uintptr(fd), "the upload")
	return s, nil
}

func (s *staged) claim(name string) (fd int, err error) {
	return unix.Openat(s.folder, name, unix.O_CREAT|unix.O_EXCL|unix.O_WRONLY|unix.O_CLOEXEC, 0o666)
}

func (s *staged) link(name string) error {
	self := fmt.Sprintf("/proc/self/fd/%d", s.Fd())
	return unix.Linkat(unix.AT_FDCWD, self, s.folder, name, unix.AT_SYMLINK_FOLLOW)
}

// create gives the file a name that must be free.
func (s *staged) create(name string) error {
	if s.hidden == "" {
		return s.link(name)
	}
	placeholder, err := s.claim(name)
	if err != nil {
		return err
	}
	unix.Close(placeholder)
	return s.replace(name)
}

// replace puts the file in the place of another, in one step.
func (s *staged) replace(name string) error {
	if s.hidden == "" {
		s.hidden = hiddenName()
		if err := s.link(s.hidden); err != nil {
			return err
		}
	}
	return unix.Renameat(s.folder, s.hidden, s.folder, name)
}

// discard closes the file, which vanishes unless it was given its name.
func (s *staged) discard() {
	s.Close()
	if s.hidden != "" {
		_ = unix.Unlinkat(s.folder, s.hidden, 0) // After a rename it is gone already.
	}
}
