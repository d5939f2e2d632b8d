package install

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"

	"archipelago-terminal/internal/pattern"
)

//go:embed stage.sh
var stageScript string

// remoteCommand is all that the node's shell is ever given. Whatever varies goes on standard input.
var remoteCommand = `exec $([ "$(id -u)" = 0 ] || echo sudo -n) sh -c '` +
	strings.ReplaceAll(stageScript, "'", `'\''`) + "'"

// Target says how to reach a node.
type Target struct {
	Login       string // [USER@]HOST[:PORT], or a host of the SSH configuration.
	SSHConfig   string // In place of the account's own.
	BackendPort int
}

var loginForm = pattern.New(`^((?:\w[\w.-]*@)?)(?:(\w[\w.-]*)|\[([0-9a-fA-F:]+)\])(?::(\d{1,5}))?$`)

// link is one SSH login, which every command and RPC call shares.
type link struct {
	Target
	folder string
	argv   []string
	host   string
}

func logIn(ctx context.Context, target Target) (*link, error) {
	parts := loginForm().FindStringSubmatch(target.Login)
	if parts == nil {
		return nil, wire.Errorf(wire.Invalid, "%q is not an SSH login. "+
			"Write it like archipelago@node.local, with :PORT if that is not 22.", target.Login)
	}
	folder, err := os.MkdirTemp("/tmp", "archy-ssh-") // TMPDIR may be too deep for a socket.
	if err != nil {
		return nil, err
	}
	l := &link{Target: target, folder: folder, host: parts[1] + parts[2] + parts[3]}
	l.argv = []string{"ssh", "-S", filepath.Join(folder, "s"), "-T", "-o", "ConnectTimeout=20"}
	for flag, value := range map[string]string{"-F": target.SSHConfig, "-p": parts[4]} {
		if value != "" {
			l.argv = append(l.argv, flag, value)
		}
	}
	said, err := os.Create(filepath.Join(folder, "log"))
	if err != nil {
		return nil, err
	}
	defer said.Close()
	// On a terminal, ssh asks its own questions. If we are killed, the login ends once it is idle.
	prompting := "BatchMode=yes"
	if term.IsTerminal(0) {
		prompting = "BatchMode=no"
	}
	argv := l.command("-o", "ControlMaster=yes", "-o", "ControlPersist=300", "-o", prompting)
	master := exec.CommandContext(ctx, argv[0], append(argv[1:], "true")...)
	master.Stderr = said
	if err := master.Run(); errors.Is(err, exec.ErrNotFound) {
		l.close()
		return nil, wire.Errorf(wire.Unavailable, "ssh is not installed. Run `sudo apt install openssh-client`.")
	} else if err != nil {
		why, _ := os.ReadFile(said.Name())
		l.close()
		return nil, wire.Errorf(wire.Unavailable, "The SSH login to %s failed (%s). "+
			"See that ssh itself gets in.", target.Login, cmp.Or(child.LastLine(string(why)), err.Error()))
	}
	return l, nil
}

func (l *link) command(flags ...string) []string {
	return slices.Concat(l.argv, flags, []string{"--", l.host})
}

func (l *link) close() {
	_ = child.Command(context.Background(), l.command("-O", "exit")...).Run() // It may never have begun.
	os.RemoveAll(l.folder)
}

// step is one action of stage.sh, with what that action needs.
type step struct {
	action  string
	app     names
	icon    string
	address netip.AddrPort
	archive []byte
}

// listens reports whether a program takes connections at an address of the node's own.
func (l *link) listens(ctx context.Context, address netip.AddrPort) (bool, error) {
	answer, err := l.do(ctx, step{action: "probe", address: address})
	return strings.TrimSpace(answer) == "listening", err
}

// do runs a step as root on the node, and returns its output.
func (l *link) do(ctx context.Context, s step) (string, error) {
	header := fmt.Sprintf("%s\n%s %s\n%s\n%d\n%s/%d\n",
		s.action, s.app.id, s.app.listed, s.icon, l.BackendPort, s.address.Addr(), s.address.Port())
	cmd := child.Command(ctx, append(l.command("-o", "BatchMode=yes"), remoteCommand)...)
	cmd.Stdin = io.MultiReader(strings.NewReader(header), bytes.NewReader(s.archive))
	output, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		why := cmp.Or(child.LastLine(string(failure.Stderr)), err.Error())
		if strings.Contains(why, "sudo") {
			why += "; the login must be an operator's, with sudo that asks for no password"
		}
		return "", wire.Errorf(wire.Conflict, "Stopped at %s: %s.", l.Login, why)
	}
	return string(output), err
}

// dial reaches the backend on the node's own loopback, so the password is never on the network in clear.
func (l *link) dial(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	backend := fmt.Sprint("127.0.0.1:", l.BackendPort)
	cmd := child.Command(context.Background(), l.command("-o", "BatchMode=yes", "-W", backend)...)
	cmd.Stdin, cmd.Stdout = theirs, theirs
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // The request fails if it did.
		theirs.Close()
	}()
	return ours, nil
}
