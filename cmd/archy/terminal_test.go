package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// terminalLogin is a shell on an 80x24 PTY, as over SSH.
type terminalLogin struct {
	*testrig.Viewer
	master *os.File
}

func logIn(t *testing.T, home *testrig.Home) terminalLogin {
	shell := exec.Command("bash", "--norc")
	shell.Dir, shell.Env = home.Dir, append(home.Env(), "PS1=[login $?] ", "HISTFILE=")
	master, err := pty.StartWithSize(shell, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = shell.Wait() }()
	l := terminalLogin{testrig.NewViewer(t, master), master}
	l.See("[login 0]")
	return l
}

// resume runs the command, and proves that keys reach the session called name.
func (l terminalLogin) resume(arguments, name string) {
	l.Type("clear; archy session resume " + arguments + "\n")
	l.See("inside " + name)
}

func homeWith(t *testing.T, names ...string) *testrig.Home {
	t.Parallel()
	home := testrig.NewHome(t)
	for _, name := range names {
		home.Archy("session", "new", "--name", name, "--", "sh", "-c", `echo inside "$0"; exec bash -l`, name)
	}
	return home
}

func TestResumeTakesTheMostRecentAndDetaches(t *testing.T) {
	l := logIn(t, homeWith(t, "older", "newer"))
	l.resume("", "newer")
	l.Type("\x02d")
	l.See(`Detached from "newer", which keeps running. [login 0]`)
	l.resume("older", "older")
	l.Type("\x02d")
	l.See(`Detached from "older", which keeps running. [login 0]`)
	l.resume("", "older")
	l.Type("archy session resume older\n")
	l.See("already inside")
	l.Type("exit 5\n")
	l.See(`The session "older" has ended with status 5. [login 0]`)
}

func TestTakingOverIsExplicitAndGivesTheLoserItsTerminalBack(t *testing.T) {
	home := homeWith(t, "blog")
	first, second := logIn(t, home), logIn(t, home)
	first.resume("blog", "blog")
	second.Type("archy session resume blog\n")
	second.See("Add --takeover to continue here. [login 4]")
	second.resume("blog --takeover", "blog")
	first.See("takes it back. [login 0]")
	if text := first.Text(); strings.Contains(text, "inside blog") || !strings.Contains(text, "Resuming") {
		t.Errorf("the loser is still on the session's screen:\n%s", text)
	}
	first.Type("echo at home:$ARCHY_SESSION.\n")
	first.See("at home:.")
}

func TestResumeFollowsTheTerminalAndOutlivesItsConnection(t *testing.T) {
	home := homeWith(t, "blog")
	l := logIn(t, home)
	l.resume("", "blog")
	if err := pty.Setsize(l.master, &pty.Winsize{Cols: 60, Rows: 20}); err != nil {
		t.Fatal(err)
	}
	l.Type("until [ $(tput cols) = 60 ]; do sleep 0.02; done; stty size\n")
	l.See("20 60")

	l.Type("kill -9 $(tmux list-clients -F '#{client_pid}'); sleep 0.1; " +
		"until tmux list-clients | grep -q .; do sleep 0.02; done; echo back$?\n")
	l.See("back0")
	l.Type("\x02d")
	l.See("[login 0]")
	if text := l.Text(); strings.Contains(text, "back0") {
		t.Errorf("the terminal is still on the session's screen:\n%s", text)
	}
}

func TestAKilledServerLeavesTheTerminalUsable(t *testing.T) {
	l := logIn(t, homeWith(t, "blog"))
	l.resume("", "blog")
	// The shell's parent is its host, whose parent is the tmux server.
	l.Type("kill -9 $(grep PPid /proc/$PPID/status | cut -f 2)\n")
	l.See("[login 1]")
	l.See(`Resuming "blog". ` + detachHint + `archy: The session "blog" was interrupted.`)
}

func TestEndAsksWhileSomethingIsRunning(t *testing.T) {
	home := homeWith(t)
	home.Archy("session", "new", "--name", "build", "--", "sleep", "1000")
	l := logIn(t, home)
	for _, reply := range []struct {
		keys, prompt string
		state        wire.State
	}{{"\n", "[login 4]", wire.Detached}, {"y\n", "~/Work [login 0]", wire.Ended}} {
		l.Type("clear; archy session end build\n")
		testrig.Eventually(t, func() error {
			if text := strings.TrimSpace(l.Text()); !strings.HasSuffix(text, "End it? [y/N]") {
				return fmt.Errorf("no question:\n%s", text)
			}
			return nil
		})
		l.Type(reply.keys)
		l.See(reply.prompt)
		if s, err := home.Client().Session(t.Context(), "build"); err != nil || s.State != reply.state {
			t.Fatalf("after %q the session is %s (%v), want %s", reply.keys, s.State, err, reply.state)
		}
	}
}

func TestTheListFitsEightyColumns(t *testing.T) {
	home := homeWith(t, "blog")
	dir := filepath.Join(home.Dir, strings.Repeat("島の", 20), "site")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	home.Archy("session", "new", "--name", "🏝️ "+strings.Repeat("long ", 30)+"name", "--dir", dir)
	l := logIn(t, home)
	l.Type("clear; archy session list\n")
	l.See("~/Work [login 0]")
	rows := strings.Split(strings.TrimSpace(l.Text()), "\n")
	if len(rows) != 4 || !strings.HasSuffix(rows[1], "/site") || !strings.Contains(rows[1], "name  detached") {
		t.Errorf("want a heading, a row for each session and a prompt:\n%s", l.Text())
	}
}

func TestACommandInAPaneAsksNothingOfTmuxAndKeepsItsVariable(t *testing.T) {
	home := homeWith(t)
	home.Write("spies/tmux", "#!/bin/sh\ntouch \"$HOME/asked\"\n")
	l := logIn(t, home)
	l.Type("PATH=~/spies:$PATH TERM=tmux-256color TMUX=/socket,1,0 archy helper enter printenv TMUX; echo done $?\n")
	l.See("/socket,1,0 done 0")
	if _, err := os.Stat(filepath.Join(home.Dir, "asked")); err == nil {
		t.Error("archy ran tmux as it started")
	}
}
