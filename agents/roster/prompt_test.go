package roster_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// noCommandLineHolds fails if a process of the home shows text to other accounts.
func (d *desk) noCommandLineHolds(text string) {
	d.t.Helper()
	for _, p := range d.Processes() {
		if line := strings.Join(p.Args(), " "); strings.Contains(line, text) {
			d.t.Errorf("%q is on a command line: %s", text, line)
		}
	}
}

func TestAPromptAndAHandoffsNoteReachBothAgentsOnNoCommandLine(t *testing.T) {
	d := newDesk(t)
	claude := d.InstallClaude()
	d.Archy("agent", "consent", "trust", "yes")

	// This command stays attached, so its own arguments stay in view too.
	command := d.Command("agent", "--agent", "codex", "--", "!touch ran\nthen paint\x1b[201~ the harbour @")
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24})
	d.must(err)
	viewer := testrig.NewViewer(t, terminal)
	d.heard(`Prompt: !touch ran\nthen paint[201~ the harbour @"`)
	viewer.See(testrig.ModelAnswer)
	d.noCommandLineHolds("the harbour")

	d.Archy("agent", "handoff", "Work", "--to", "claude")
	testrig.Eventually(t, func() error { return claude.Heard("taking over", "the harbour") })
	d.noCommandLineHolds("the harbour")
}

func TestClaudeCodeAsksAboutTheFolderAndThenTakesItsPromptAndTheKeyboard(t *testing.T) {
	d := newDesk(t)
	claude := d.InstallClaude()
	session, err := d.client.StartAgent(t.Context(), wire.NewAgent{Agent: "claude", Prompt: "about apples"})
	d.must(err)
	d.typeIn(session.ID, "Yes, I trust this", "", "")
	d.noCommandLineHolds("apples")
	viewer := d.view(session.ID)
	viewer.Choose("❯ No, exit", "❯ Yes, I trust")
	viewer.See(testrig.ModelAnswer)
	d.must(claude.Heard("about apples"))
	viewer.Type("and pears")
	viewer.See("and pears")
}

func TestAnOldCodexIsPointedAtItsPrompt(t *testing.T) {
	d := newDesk(t)
	d.Write("old/codex", `#!/bin/sh
case $1 in --version) echo codex-cli 0.90.0; exit;; login) exit;; esac
for last; do :; done
cat "$(echo "$last" | sed 's/.*file \(.*\)\. Read.*/\1/')"; exec sleep 600`)
	d.PrependPath(filepath.Join(d.Dir, "old"))
	d.typeIn(d.start("about apples"), "about apples", "", "")
	d.noCommandLineHolds("apples")
}

func TestATypedAgentIsFollowedWhateverTheShellAndPath(t *testing.T) {
	for name, typed := range map[string]string{"first on PATH": "codex", "by its full path": "~/.local/bin/codex"} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			agent := filepath.Join(filepath.Dir(d.Dir), "agents", "codex")
			d.Write(".local/bin/.keep", "")
			d.must(exec.Command("ln", "-s", agent, filepath.Join(d.Dir, ".local", "bin")).Run())
			d.Write(".zshrc", "PATH=~/.local/bin:$PATH PS1='ready> '\n")
			d.Setenv("SHELL", testrig.Need(t, "zsh"))
			d.client = d.Client()
			session, err := d.client.Create(t.Context(), wire.NewSession{})
			d.must(err)
			d.typeIn(session.ID, "ready>", typed+" -a on-request 'please escalate'\r", "Yes, proceed")
			d.await(session.ID, func(a wire.SessionAgent) bool { return a.Running && a.Conversation != "" })
			d.typeIn(session.ID, "Yes, proceed", "y", testrig.ModelAnswer)
			d.await(session.ID, answered)
		})
	}
}

func TestAClaudeThatNvmInstalledIsFollowed(t *testing.T) {
	d := newDesk(t)
	d.InstallClaude()
	agents := filepath.Join(filepath.Dir(d.Dir), "agents")
	nvm := filepath.Join(d.Dir, ".nvm", "versions", "node", "v22.1.0", "bin")
	d.Write(filepath.Join(nvm, ".keep"), "")
	d.must(exec.Command("mv", filepath.Join(agents, "claude"), nvm).Run())
	d.Write(".bash_profile", "PS1='ready> '; PATH="+nvm+":/usr/bin:/bin\n")
	session, err := d.client.Create(t.Context(), wire.NewSession{})
	d.must(err)
	d.typeIn(session.ID, "ready>", "claude\r", "Yes, I trust this")
	d.await(session.ID, func(a wire.SessionAgent) bool { return a.Running && a.Account == "claude" })
}

func TestARenameDuringAHandoffStays(t *testing.T) {
	d := newDesk(t)
	d.InstallClaude()
	// This tmux pauses in the split that opens the next agent's pane.
	d.Write("slow/tmux", `#!/bin/sh
case "$*" in *"split-window -v"*launch*) touch ~/splitting; sleep 1; esac
exec `+testrig.Need(t, "tmux")+` "$@"`)
	d.PrependPath(filepath.Join(d.Dir, "slow"))
	d.client = d.Client()
	id := d.start("hello")
	d.await(id, answered)

	handedOff := make(chan error)
	go func() { handedOff <- d.client.Handoff(t.Context(), id, "claude") }()
	testrig.Eventually(t, func() error {
		_, err := os.Stat(filepath.Join(d.Dir, "splitting"))
		return err
	})
	d.must(d.client.Rename(t.Context(), id, "renamed"))
	d.must(<-handedOff)
	if session, err := d.client.Session(t.Context(), id); err != nil || session.Name != "renamed" {
		t.Errorf("the session is called %q (%v)", session.Name, err)
	}
}
