package backup

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
)

const (
	// maxLine is far above restic's longest line of JSON, which names a few paths.
	maxLine = 4 << 20
	// keptComplaints bounds the memory that restic's standard error may take.
	keptComplaints = 10_000
	// exitIncomplete means that restic saved a snapshot without some files.
	exitIncomplete = 3
	niceness       = 10
)

// What restic and ssh say when SFTP fails.
const (
	noSFTPSession = "unable to start the sftp session"
	keyRefused    = "permission denied ("
	hostChanged   = "host key verification failed"
)

// repository is a restic repository, and the way in.
type repository struct {
	destination
	passphrase string
	folder     string // The Keeper's own.
}

// resticError is a failure with all that restic said of it.
type resticError struct {
	status     int
	complaints []string
}

func (e *resticError) Error() string { return strings.Join(e.complaints, "\n") }

// says reports whether restic's complaints hold one of some lowercase phrases. Debian 12's
// restic has one exit status for nearly everything. Those about single files are left out.
func (e *resticError) says(phrases ...string) bool {
	for _, line := range e.complaints {
		if gjson.Get(line, "item").Exists() {
			continue
		}
		line = strings.ToLower(line)
		if slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) }) {
			return true
		}
	}
	return false
}

func resticSays(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*resticError](err)
	return ok && failure.says(phrases...)
}

func isAbsent(err error) bool {
	return resticSays(err, "unable to open config file", "repository does not exist") &&
		resticSays(err, "no such file", "does not exist")
}

// run runs a command of restic, and passes each line of its output to take, which may be nil.
// A lock that a killed restic left is removed.
func (r repository) run(ctx context.Context, take func(line []byte), args ...string) error {
	err := r.runOnce(ctx, take, args...)
	if !resticSays(err, "already locked") {
		return err
	}
	if err := r.runOnce(ctx, nil, "unlock"); err != nil {
		return err
	}
	return r.runOnce(ctx, take, args...)
}

func (r repository) runOnce(ctx context.Context, take func(line []byte), args ...string) error {
	if r.remote() {
		if err := makeKey(ctx, r.folder); err != nil {
			return err
		}
	}
	own := []string{"restic", "--json", "--cache-dir", filepath.Join(r.folder, "cache"), "--cleanup-cache"}
	cmd := child.Command(ctx, slices.Concat(own, r.flags(), args)...)
	cmd.Env = r.environment()
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	stderr, stderrWriter := io.Pipe()
	cmd.Stderr = stderrWriter
	if err := cmd.Start(); err != nil {
		return err
	}
	// The sessions and the node's own services come first.
	_ = unix.Setpriority(unix.PRIO_PGRP, cmd.Process.Pid, niceness)

	complaints := make(chan []string)
	go func() { complaints <- lastLines(stderr) }()
	eachLine(stdout, take)
	err = cmd.Wait()
	stderrWriter.Close()
	said := <-complaints
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return r.withSSHReason(ctx, &resticError{status: failure.ExitCode(), complaints: said})
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil // It succeeded, and ssh was slow to leave.
	}
	return err
}

// withSSHReason asks ssh itself why it could not connect, since restic often exits before passing that on.
func (r repository) withSSHReason(ctx context.Context, failure *resticError) error {
	if !failure.says(noSFTPSession) || failure.says("subprocess ssh: ssh: ", keyRefused, hostChanged) {
		return failure
	}
	cmd := child.Command(ctx, r.ssh()...)
	cmd.Env = append(os.Environ(), "ARCHY_BACKUP="+r.folder)
	output, _ := cmd.CombinedOutput() // It is expected to fail.
	failure.complaints = append(failure.complaints, strings.Split(string(output), "\n")...)
	return failure
}

// environment carries the passphrase, since other accounts can read a command line but not this.
func (r repository) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "RESTIC_") })
	return append(env, "RESTIC_PASSWORD="+r.passphrase, "RESTIC_PROGRESS_FPS=1", "ARCHY_BACKUP="+r.folder, "LC_ALL=C")
}

func eachLine(from io.Reader, take func([]byte)) {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxLine)
	for take != nil && lines.Scan() {
		take(lines.Bytes())
	}
	_, _ = io.Copy(io.Discard, from) // restic must never block on its output.
}

func lastLines(from io.Reader) (lines []string) {
	eachLine(from, func(line []byte) {
		lines = append(lines, string(line))
		lines = lines[max(len(lines)-keptComplaints, 0):]
	})
	return lines
}

// explain turns a failure of restic into its cause and the next step.
func (r repository) explain(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return wire.Errorf(wire.Unavailable,
			"restic is not installed, and backups need it. Install it (on Debian: sudo apt install restic).")
	}
	failure, ok := errors.AsType[*resticError](err)
	switch {
	case !ok:
		return err
	case failure.status < 0:
		return wire.Errorf(wire.Failed,
			"restic was killed before it finished. Earlier backups are unharmed; try again.")
	case failure.says("wrong password"):
		return wire.Errorf(wire.Denied, "That is not the passphrase of the backup at %s. Nothing was changed.", r.name)
	case failure.says("no space left", "disk quota exceeded"):
		return wire.Errorf(wire.Storage,
			"The disk that holds %s is full. Earlier backups are unharmed. "+
				"Free some space there, or choose a larger disk.", r.name)
	case failure.says(hostChanged):
		return wire.Errorf(wire.Denied,
			"%s shows another SSH host key than before, so nothing was sent. "+
				"If you reinstalled that server, delete %s.",
			r.host, filepath.Join(r.folder, "known_hosts"))
	case failure.says(keyRefused):
		return wire.Errorf(wire.Denied,
			"%s does not accept this machine's key. Add this line to ~/.ssh/authorized_keys there, and try again: %s",
			r.host, publicKey(r.folder))
	case failure.says(noSFTPSession):
		return wire.Errorf(wire.Unavailable,
			"%s cannot be reached (%s). Check the address, and that the server is on.", r.host, failure.reason())
	case isAbsent(err):
		return wire.Errorf(wire.NotFound,
			"There is no backup at %s. Plug in or mount its disk, or check the path.", r.name)
	case failure.says("permission denied", "read-only file system"):
		return wire.Errorf(wire.Denied,
			"This account may not use %s (%s). Give it that folder, or choose another.", r.name, failure.reason())
	case failure.says("already locked"):
		return wire.Errorf(wire.Conflict,
			"Another restic is using the backup at %s. Try again when it has finished.", r.name)
	}
	return wire.Errorf(wire.Failed, "restic failed at %s: %s. Earlier backups are unharmed.", r.name, failure.reason())
}

// reason picks the line that says most: ssh's own, or else restic's last word.
func (e *resticError) reason() string {
	reason := "it gave no reason"
	for _, line := range e.complaints {
		if message := gjson.Get(line, "message"); message.Exists() {
			line, _, _ = strings.Cut(message.Str, "\n")
		}
		if words, found := strings.CutPrefix(strings.TrimPrefix(line, "subprocess ssh: "), "ssh: "); found {
			return child.LastLine(words)
		}
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(reason, "Fatal: ") {
			reason = line
		}
	}
	return child.LastLine(strings.TrimPrefix(reason, "Fatal: "))
}
