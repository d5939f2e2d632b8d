package attempt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/ledger"
)

const (
	// MaxEvidence is the size of one file that a checkpoint seals.
	MaxEvidence   = 4 << 20
	maxSubmission = 256 << 10
)

// ReadInside reads a plain file of the worktree, and follows no link out of it.
func ReadInside(worktree, name string) ([]byte, error) {
	root, err := os.OpenRoot(worktree)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > MaxEvidence {
		return nil, fmt.Errorf("%s must be a plain file of up to %d MiB", name, MaxEvidence>>20)
	}
	return io.ReadAll(io.LimitReader(file, MaxEvidence))
}

// HandedIn reads and judges what an agent has put in its folder. It returns the files that a checkpoint must seal.
func (j Job) HandedIn() (s wire.Submission, files []string, _ error) {
	name := path.Join(j.Folder, SubmissionFile)
	text, err := ReadInside(j.Worktree, name)
	if errors.Is(err, fs.ErrNotExist) && len(j.Terms.Needs) == 0 {
		return s, nil, nil
	}
	if err != nil {
		return s, nil, err
	}
	if len(text) > maxSubmission {
		return s, nil, fmt.Errorf("%s is over %d KiB; put long text in the document", name, maxSubmission>>10)
	}
	if err := decodeSubmission(text, &s); err != nil {
		return s, nil, fmt.Errorf("%s is not the JSON that the contract describes: %w", name, err)
	}
	if err := j.Terms.Check(s); err != nil {
		return s, nil, err
	}

	if j.Document != "" {
		files = []string{path.Join(j.Folder, j.Document)}
	}
	for _, result := range s.Results {
		if result.Evidence != "" {
			files = append(files, path.Clean(result.Evidence))
		}
	}
	faults := []error{ledger.RefuseSecrets(s)}
	for _, file := range files {
		faults = append(faults, j.checkEvidence(file))
	}
	for _, task := range s.Tasks {
		for _, file := range task.Paths {
			faults = append(faults, j.checkTaskPath(task.ID, file))
		}
	}
	return s, append(files, name), errors.Join(faults...)
}

func decodeSubmission(text []byte, into *wire.Submission) error {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if decoder.More() {
		return errors.New("it holds more than one value")
	}
	return nil
}

func (j Job) checkEvidence(file string) error {
	text, err := ReadInside(j.Worktree, file)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return fmt.Errorf("%s is empty", file)
	}
	return nil
}

// checkTaskPath accepts a regular file, or one that does not exist yet.
func (j Job) checkTaskPath(task, file string) error {
	full := filepath.Join(Real(j.Worktree), file)
	info, err := os.Lstat(full)
	irregular := err == nil && !info.Mode().IsRegular()
	if irregular || Real(full) != full {
		return fmt.Errorf("tasks: %s: %q must be an exact file, not a folder or a link", task, file)
	}
	return nil
}

// Submit is the agent's claim that it is done. A malformed submission is refused, and leaves no marker.
func Submit(summary string, dryRun bool) error {
	job, _, err := own()
	if err != nil {
		return err
	}
	if _, _, err := job.HandedIn(); err != nil {
		return wire.Errorf(wire.Invalid, "The submission is refused. Mend this, and submit again:\n%v", err)
	}
	if dryRun {
		return nil
	}
	return job.mark(DoneFile, QuestionFile, summary)
}

// Ask leaves a question for the owner. The run is held when the agent exits.
func Ask(question string) error {
	job, _, err := own()
	if err != nil {
		return err
	}
	if strings.TrimSpace(question) == "" {
		return wire.Errorf(wire.Invalid, "Say what you need to know.")
	}
	return job.mark(QuestionFile, DoneFile, question)
}

// mark writes one of the two markers, and removes the other.
func (j Job) mark(name, opposite, text string) error {
	folder := filepath.Join(j.Worktree, j.Folder)
	if err := os.RemoveAll(filepath.Join(folder, opposite)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), []byte(text+"\n"), 0o644)
}
