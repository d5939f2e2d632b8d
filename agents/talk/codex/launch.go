// Package codex speaks with Codex through its app-server. Each pane has a server of its own, to which
// both Codex's terminal interface and the helper connect.
package codex

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"archipelago-terminal/agents"
	"archipelago-terminal/internal/files/paths"
)

// testedSeries begins the versions whose protocol we know. The protocol is experimental, and carries
// permissions, so with any other version Codex runs alone.
const testedSeries = "0.177."

// socketPath is where the server of the Codex with this pid listens. Codex makes it a link.
func socketPath(scope string, pid int) string {
	return filepath.Join(scope, "codex-"+strconv.Itoa(pid)+".sock")
}

// reasonPath is the file that says why the Codex with this pid has no server.
func reasonPath(scope string, pid int) string {
	return filepath.Join(scope, "codex-"+strconv.Itoa(pid)+".alone")
}

// Pane is a pane whose process is about to become Codex.
type Pane struct {
	Dirs      paths.Dirs
	Scope     string // The session's folder.
	Home, Dir string
	Codex     agents.Codex
}

// Command starts the pane's server, and returns the command line of the interface that uses it.
// Where there can be no server, it records why, and returns the command line of Codex alone.
func (p Pane) Command(ctx context.Context, args []string) []string {
	argv, reason := p.serve(ctx, args)
	if reason == "" {
		return argv
	}
	_ = os.WriteFile(reasonPath(p.Scope, os.Getpid()), []byte(reason), 0o600) // Without it, the helper says less.
	return p.Codex.Command(args...)
}

func (p Pane) serve(ctx context.Context, args []string) (argv []string, reason string) {
	trust := trustToLend(p.Home, p.Dir)
	if trust == trustBoth {
		args = append(agents.CodexTrustFlags(p.Dir), args...)
	}
	flags, obstacle := readFlags(args, p.Dir)
	if obstacle != "" {
		return nil, "It was started with " + obstacle + ", which Codex cannot do beside a second screen."
	}
	if version := p.Codex.Version(ctx, p.Dirs); !strings.HasPrefix(version, testedSeries) {
		return nil, fmt.Sprintf("Answering from here needs Codex %sx, and this is another version.", testedSeries)
	}

	socket := socketPath(p.Scope, os.Getpid())
	server := slices.Concat([]string{p.Codex.Path, "app-server", "--listen", "unix://" + socket}, flags.shared)
	if !startKeeper(socket, server) {
		return nil, "Codex's app-server did not start."
	}

	remote := []string{"--remote", "unix://" + socket, "-c", titleSetting(p.Home)}
	if trust == trustInterface {
		remote = append(remote, agents.CodexTrustFlags(p.Dir)...)
	}
	if !flags.hasFolder {
		remote = append(remote, "--cd", p.Dir) // Without it, Codex would not ask whether to trust the folder.
	}
	return p.Codex.Command(append(remote, args...)...), ""
}

// startKeeper reports whether the server is listening.
func startKeeper(socket string, server []string) bool {
	self, err := os.Executable()
	if err != nil {
		return false
	}
	keeper := exec.Command(self, append([]string{KeeperCommand, socket}, server...)...)
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl+C and Ctrl+Z are for the interface.
	output, err := keeper.StdoutPipe()
	if err != nil || keeper.Start() != nil {
		return false
	}
	said, _ := io.ReadAll(output)
	if string(said) != listening {
		_ = keeper.Wait() // It has given up.
		return false
	}
	return true
}
