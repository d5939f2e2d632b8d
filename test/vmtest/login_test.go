//go:build vm

package vmtest

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// login is an SSH login with a terminal.
type login struct {
	guest
	keys       io.Writer
	transcript string
	ended      chan struct{}
}

func (g guest) login(account string, command ...string) login {
	g.t.Helper()
	transcript, err := os.CreateTemp(g.dir, "login")
	g.check(err)
	defer transcript.Close()
	cmd := g.ssh(g.t.Context(), account, append([]string{"-tt"}, command...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "TERM=xterm-256color"), transcript, transcript
	l := login{guest: g, transcript: transcript.Name(), ended: make(chan struct{})}
	l.keys, err = cmd.StdinPipe()
	g.check(err)
	g.check(cmd.Start())
	go func() {
		_ = cmd.Wait() // A login may end by being cut off.
		close(l.ended)
	}()
	return l
}

func (l login) typeKeys(keys string) {
	l.t.Helper()
	_, err := io.WriteString(l.keys, keys)
	l.check(err)
}

// read waits for text, and returns all that the login has printed.
func (l login) read(text string) (printed string) {
	l.t.Helper()
	l.eventually(func() error {
		contents, err := os.ReadFile(l.transcript)
		printed = string(contents)
		if !strings.Contains(printed, text) {
			return fmt.Errorf("the login printed %q, without %q", printed, text)
		}
		return err
	})
	return printed
}

func (l login) awaitEnd() {
	l.t.Helper()
	select {
	case <-l.ended:
	case <-time.After(patience):
		l.t.Fatal("the login did not end")
	}
}

func logins(g guest) {
	g.start("greeted", "exec bash --login")
	// Emulation can outlast the second that the greeting allows itself.
	g.eventually(func() error {
		l := g.login(operator)
		printed := l.read(operator + "@node:")
		l.typeKeys("exit\n")
		l.awaitEnd()
		if !strings.Contains(printed, "greeted") {
			return fmt.Errorf("the operator's login printed %q, without the session", printed)
		}
		return nil
	})
	if printed := g.login(stranger).read(stranger + "@node:"); strings.Contains(printed, "Archipelago") {
		g.t.Errorf("a stranger's login printed %q", printed)
	}
	screen := g.await("archy session capture greeted | grep -B99 archy@node")
	if strings.Contains(screen, "Archipelago Terminal") {
		g.t.Errorf("a session's own shell was greeted: %q", screen)
	}

	ctx, cancel := context.WithTimeout(g.t.Context(), patience)
	defer cancel()
	copyWith := func(flags ...string) *exec.Cmd {
		args := append(g.sshOptions(), flags...)
		args = append(args, g.file("install"), operator+"@127.0.0.1:copy")
		return exec.CommandContext(ctx, "scp", args...)
	}
	for name, cmd := range map[string]*exec.Cmd{
		"a remote command":     g.ssh(ctx, operator, "true"),
		"a remote login shell": g.ssh(ctx, operator, "-tt", "bash -lc true"),
		"scp":                  copyWith("-O"),
		"sftp":                 copyWith("-s"),
	} {
		if output, err := cmd.CombinedOutput(); err != nil || len(output) > 0 {
			g.t.Errorf("%s printed %q (%v), want nothing", name, output, err)
		}
	}
	g.run("cmp /opt/install /home/" + operator + "/copy")

	g.refused(operator, "archy helper", "has one helper")
	g.want("pgrep -cf '^/usr/bin/archy helper$'; test ! -e /home/"+operator+"/.local/state/archy", "1")
	private := g.as(operator, "export ARCHY_HOME=~/private; archy session list --json; archy helper stop >/dev/null")
	if private != "[]" {
		g.t.Errorf("with ARCHY_HOME the operator's sessions are %s, want none", private)
	}
}
