// Package child runs programs that must not outlive their caller or their context.
package child

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Command prepares argv with no terminal. The end of ctx kills its whole process group.
func Command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 200 * time.Millisecond
	return cmd
}

// Output runs cmd and returns its standard output, trimmed. Its error has the program's last words.
func Output(cmd *exec.Cmd) (string, error) {
	output, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		lastWords := LastLine(string(output) + "\n" + string(failure.Stderr))
		err = fmt.Errorf("%s ended with %w: %s", filepath.Base(cmd.Args[0]), err, lastWords)
	} else if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // It succeeded, and left something running that holds its output.
	}
	return strings.TrimSpace(string(output)), err
}

// LastLine returns the end of a program's output, short enough for a message.
func LastLine(output string) string {
	output = strings.TrimSpace(output)
	return fmt.Sprintf("%.300s", strings.TrimSuffix(output[strings.LastIndexByte(output, '\n')+1:], "."))
}
