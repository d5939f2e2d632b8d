// Package git takes a change from a worktree to a branch of the owner's repository, and keeps one rule:
// what arrives is that change and nothing else.
//
// The repository and its configuration are the owner's, and are trusted. A worktree is not: no command
// reads a .git that lies inside one, or runs a program from it.
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/login"
)

const (
	// patience is for one command, such as the checkout of a large repository.
	patience = 15 * time.Minute
	// maxOutput is above the listing of a million files.
	maxOutput = 128 << 20
	// launcher finds Git on the login's PATH, and gives it the login's umask.
	launcher = `umask "$0"; exec git --no-optional-locks --no-replace-objects "$@"`
	// notFound is the shell's status for a program that is not installed.
	notFound = 127
)

// redirections are variables that would point a command at other files, or change how it reads a path.
var redirections = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_DIFF_OPTS", "GIT_CONFIG",
}

// command is how to run Git. Its methods return changed copies.
type command struct {
	ctx      context.Context // Nil if nothing may interrupt it.
	dir      string
	lock     string // A file or folder to lock meanwhile, or "".
	env      []string
	settings []string
	input    string
}

func (c command) withEnv(env ...string) command {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c command) withSettings(settings ...string) command {
	c.settings = slices.Concat(c.settings, settings)
	return c
}

func (c command) withInput(input string) command {
	c.input = input
	return c
}

// withList feeds the command some records, each ended by a zero byte.
func (c command) withList(records []string) command {
	return c.withInput(strings.Join(records, "\x00") + "\x00")
}

// do runs a command whose output is of no interest.
func (c command) do(args ...string) error {
	_, err := c.output(args...)
	return err
}

// line returns a command's output without the final newline.
func (c command) line(args ...string) (string, error) {
	output, err := c.output(args...)
	return strings.TrimSuffix(output, "\n"), err
}

// list runs a command that ends each record with a zero byte.
func (c command) list(args ...string) ([]string, error) {
	output, err := c.output(args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// output returns what a command wrote, even if it failed. The command outlives this process and keeps
// the lock, so a killed helper leaves none half done, and the next helper waits for it.
func (c command) output(args ...string) (string, error) {
	ctx := c.ctx
	if ctx == nil {
		ctx = context.Background()
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := c.prepare(ctx, args)

	// The streams are files, since a pipe would break if the helper died.
	var streams [3]*os.File
	for i := range streams {
		fd, err := unix.MemfdCreate("git", unix.MFD_CLOEXEC)
		if err != nil {
			return "", err
		}
		streams[i] = os.NewFile(uintptr(fd), "git")
		defer streams[i].Close()
	}
	if _, err := streams[0].WriteAt([]byte(c.input), 0); err != nil {
		return "", err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams[0], streams[1], streams[2]

	if c.lock != "" {
		lock, err := acquire(c.lock)
		if err != nil {
			return "", err
		}
		defer release(lock)
		cmd.ExtraFiles = []*os.File{lock}
	}
	err := cmd.Run()
	output := readAll(streams[1])
	switch {
	case exitCode(err) == notFound:
		return "", wire.Errorf(wire.Unavailable,
			"Runs need Git 2.38 or later, which is not installed. Install it, and try again.")
	case err != nil:
		complaint := strings.Join(strings.Fields(readAll(streams[2])), " ")
		return output, fmt.Errorf("git %s failed (%w): %.300s", args[0], err, strings.TrimSuffix(complaint, "."))
	}
	return output, nil
}

func (c command) prepare(ctx context.Context, args []string) *exec.Cmd {
	account := login.Current()
	argv := []string{"-c", launcher, fmt.Sprintf("%03o", account.Umask), "-C", c.dir}
	for _, setting := range slices.Concat(quiet, c.settings) {
		argv = append(argv, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", append(argv, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	inherited := slices.DeleteFunc(account.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirections, name)
	})
	cmd.Env = slices.Concat(inherited, c.env, []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0"})
	return cmd
}

func acquire(path string) (*os.File, error) {
	lock, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		lock, err = os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

// release unlocks before it closes, since a filter may have left a child that has the file open.
func release(lock *os.File) {
	_ = unix.Flock(int(lock.Fd()), unix.LOCK_UN)
	lock.Close()
}

func readAll(stream *os.File) string {
	text, _ := io.ReadAll(io.NewSectionReader(stream, 0, maxOutput)) // It is in memory.
	return string(text)
}

// exitCode returns the status of the command that caused an error, or 0.
func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return 0
}
