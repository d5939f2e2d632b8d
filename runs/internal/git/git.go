// Package git is what a run needs of Git. A command outlives the helper and holds the run's lock,
// so a killed helper leaves none half done, and the next helper waits for it.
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

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/child"
)

const (
	// patience is for one command, such as the checkout of a large repository.
	patience = 5 * time.Minute
	// maxOutput is above the listing of a million files.
	maxOutput = 128 << 20
)

// settings keep the repository's own hooks, prompts and daemons out of our work.
var settings = []string{
	"--literal-pathspecs", "--no-optional-locks", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false",
	"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "commit.gpgsign=false", "-c", "rebase.updateRefs=false", "-c", "core.safecrlf=false",
}

// Checkout is a folder in which to run Git.
type Checkout struct {
	Dir  string
	Lock string // A file that each command holds, or "".

	env   []string
	input string
}

func (c Checkout) in(dir string) Checkout { return Checkout{Dir: dir, Lock: c.Lock} }

func (c Checkout) with(env ...string) Checkout {
	c.env = append(slices.Clip(c.env), env...)
	return c
}

func (c Checkout) fed(paths []string) Checkout {
	c.input = strings.Join(paths, "\x00") + "\x00"
	return c
}

// run returns a command's output, even if it failed.
func (c Checkout) run(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", c.Dir}, settings, args)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	}), append(c.env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0")...)
	// Files, since a pipe would break if the helper died.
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
	if c.Lock != "" {
		lock, err := os.OpenFile(c.Lock, os.O_RDONLY|os.O_CREATE, 0o600)
		if err != nil {
			return "", err
		}
		defer lock.Close()
		if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
			return "", err
		}
		defer func() { _ = unix.Flock(int(lock.Fd()), unix.LOCK_UN) }() // A filter may have left a child that has it open.
		cmd.ExtraFiles = []*os.File{lock}
	}
	err := cmd.Run()
	read := func(file *os.File) string {
		text, _ := io.ReadAll(io.NewSectionReader(file, 0, maxOutput))
		return strings.TrimSuffix(string(text), "\n")
	}
	if errors.Is(err, exec.ErrNotFound) {
		err = wire.Errorf(wire.Unavailable, "Runs need Git 2.38 or later, which is not installed. Install it, and try again.")
	} else if err != nil {
		err = fmt.Errorf("git %s failed (%w): %s", args[0], err, child.LastLine(strings.Join(strings.Fields(read(streams[2])), " ")))
	}
	return read(streams[1]), err
}

// list runs a command that ends each name with a zero byte.
func (c Checkout) list(args ...string) ([]string, error) {
	output, err := c.run(args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// all runs commands until one fails.
func (c Checkout) all(commands ...[]string) error {
	for _, args := range commands {
		if _, err := c.run(args...); err != nil {
			return err
		}
	}
	return nil
}

// Resolve returns the id of a commit or a tree.
func (c Checkout) Resolve(name string) (string, error) {
	return c.run("rev-parse", "--verify", "--quiet", "--end-of-options", name)
}

// Holds reports whether a commit is in the history of another.
func (c Checkout) Holds(history, commit string) bool {
	_, err := c.run("merge-base", "--is-ancestor", commit, history)
	return err == nil
}

// signing has commits made in the product's name where the owner has given Git none.
func (c Checkout) signing() Checkout {
	if _, err := c.run("var", "GIT_COMMITTER_IDENT"); err == nil {
		return c
	}
	const name, email = "_NAME=Archipelago Terminal", "_EMAIL=archy@localhost"
	return c.with("GIT_AUTHOR"+name, "GIT_AUTHOR"+email, "GIT_COMMITTER"+name, "GIT_COMMITTER"+email)
}
