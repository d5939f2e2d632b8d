package git

import (
	"errors"
	"os"
	"path/filepath"
)

// Private is the folder of a bare repository of ours. No setting or attribute of the owner's applies to it.
type Private string

func (p Private) git() command {
	return command{dir: string(p)}.withSettings(plainMerge...).withEnv(
		"GIT_DIR="+string(p), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1")
}

// Init makes the repository, unless it is there already.
func (p Private) Init() error {
	for _, folder := range []string{"objects", "refs"} {
		if err := os.MkdirAll(filepath.Join(string(p), folder), 0o700); err != nil {
			return err
		}
	}
	head := filepath.Join(string(p), "HEAD")
	if info, err := os.Stat(head); err == nil && info.Size() > 0 {
		return nil
	}
	return os.WriteFile(head, []byte("ref: refs/heads/none\n"), 0o600)
}

// Diff returns the difference between two trees, with moved files paired. It is a file that has no name,
// since it may be too long to hold in memory.
func (p Private) Diff(from, to string) (*os.File, error) {
	patch, err := os.CreateTemp(string(p), ScratchPrefix)
	if err != nil {
		return nil, err
	}
	defer os.Remove(patch.Name())
	err = p.git().do("diff-tree", "-r", "--patch", "--find-renames", "-l5000", "--output="+patch.Name(), from, to)
	if err != nil {
		patch.Close()
		return nil, err
	}
	return patch, nil
}

// ScratchPrefix starts the name of whatever a killed process may leave in the repository's folder.
const ScratchPrefix = "scratch-"

// ErrConflict means that two changes to a file overlap, or that the file is not text.
var ErrConflict = errors.New("the changes overlap")

// Merge makes in current the change that leads from base to other.
func (p Private) Merge(current, base, other []byte) ([]byte, error) {
	scratch, err := os.MkdirTemp(string(p), ScratchPrefix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	args := []string{"merge-file", "--stdout"}
	for _, contents := range [][]byte{current, base, other} {
		file, err := os.CreateTemp(scratch, "")
		if err != nil {
			return nil, err
		}
		_, err = file.Write(contents)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		args = append(args, file.Name())
	}
	merged, err := p.git().output(args...)
	if exitCode(err) > 0 { // It is the number of conflicts, or 255 for a binary file.
		return nil, ErrConflict
	}
	return []byte(merged), err
}
