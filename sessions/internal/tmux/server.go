// Package tmux speaks to one session's tmux server. Users' text reaches tmux only as
// whole arguments or through the environment, never inside a format or a command string.
package tmux

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// SocketName is the socket's name in the server's folder.
const SocketName = "tmux.sock"

// patience bounds one invocation, so that a stopped server holds up nothing else.
const patience = 5 * time.Second

// Server is the tmux server whose socket is in Dir.
type Server struct {
	Dir string
	Env []string // For the clients that talk to it.
	// Program is the client to use; by default the one that Find returns.
	Program string
	// Refusal, if set, is the answer to every command: the server is known to be stopped.
	Refusal error
}

// Own returns the server that started this process, given its pid. That server's program is
// the one client which is sure to match it, whatever PATH says and even after an upgrade.
func Own(pid string) Server {
	return Server{Dir: os.Getenv(ScopeVariable), Program: "/proc/" + pid + "/exe"}
}

// Command is a tmux command and its arguments.
type Command []string

// Find returns the tmux program.
func Find() (string, error) {
	path, err := exec.LookPath("tmux")
	if err != nil {
		return "", wire.Errorf(wire.Unavailable, "tmux is not installed, and sessions need it. "+
			"Install it (on Debian: sudo apt install tmux) and try again.")
	}
	return path, nil
}

// argv joins commands into one invocation, which tmux runs without reading a pane in between.
// It must run in the server's folder: the socket's path is relative, so its length never matters.
func (s Server) argv(flags []string, commands ...Command) (_ []string, err error) {
	if s.Refusal != nil {
		return nil, s.Refusal
	}
	program := s.Program
	if program == "" {
		program, err = Find()
	}
	args := append([]string{program, "-u", "-N", "-S", SocketName}, flags...)
	for i, command := range commands {
		if i > 0 {
			args = append(args, ";")
		}
		if command[0] == "display-message" {
			// Under its long name, which input.conf redefines for Codex, it would redraw the screen.
			command = append(Command{"display"}, command[1:]...)
		}
		for _, word := range command {
			if start, separator := strings.CutSuffix(word, ";"); separator {
				word = start + `\;`
			}
			args = append(args, word)
		}
	}
	return args, err
}

// Run runs commands and returns what they print.
func (s Server) Run(commands ...Command) (string, error) {
	return s.runWith(nil, commands...)
}

// runWith is Run for commands that read standard input.
func (s Server) runWith(input io.Reader, commands ...Command) (string, error) {
	args, err := s.argv(nil, commands...)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, s.Env, &stdout, &stderr
	cmd.Stdin = input
	cmd.WaitDelay = time.Second // The server is handed these pipes, and a stopped one never closes them.
	err = cmd.Run()
	reason := strings.TrimSpace(stderr.String())
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", wire.Errorf(wire.Failed, "The session's tmux server does not answer. Try again, or end the session.")
	case strings.HasPrefix(reason, "can't find pane"):
		return "", errNoPane
	case strings.Contains(reason, "no space for"):
		return "", wire.Errorf(wire.Limit, "There is no room for another pane. Enlarge the window or close a pane.")
	case reason == "":
		reason = err.Error()
	}
	return "", wire.Errorf(wire.Failed, "tmux reported: %s.", reason)
}

// The terminal that our window is, and what it adds to that terminfo entry. tmux
// stops reading at a feature it does not know, so the newest comes last.
const (
	WindowTerm     = "xterm-256color"
	windowFeatures = "256,RGB,usstyle,sync,extkeys,cstyle,ccolour,focus,title,clipboard," +
		"strikethrough,overline,margins,bpaste,hyperlinks"
	// On leaving, tmux would wipe the screen and switch back from the alternate one.
	keepLastScreen = WindowTerm + `:rmcup@:clear=\E[H`
	overrideSlot   = "terminal-overrides[90]"
)

// AttachArgv returns the command line, to run in the server's folder, of a client that displaces any other.
func (s Server) AttachArgv(terminal wire.Attach) ([]string, error) {
	// There is one client at a time, so a server-wide option can follow the terminal.
	flags, override := []string{"-T", windowFeatures}, Command{"set", "-s", overrideSlot, keepLastScreen}
	if terminal.Term != "" {
		flags, override = nil, Command{"set", "-su", overrideSlot}
		if terminal.TrueColor {
			flags = []string{"-T", "RGB"}
		}
	}
	return s.argv(flags, override, Command{"attach-session", "-d", "-t", ownSession})
}

// DetachAll returns once the server takes keys from no terminal. Killing a client is not enough:
// the server reads the terminal itself, and goes on until it notices.
func (s Server) DetachAll() {
	_, _ = s.Run(Command{"detach-client", "-s", ownSession}) // It fails if there is no client left.
}
