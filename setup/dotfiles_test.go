package setup_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
)

const ownBashrc = "PS1='mine> '\nHISTSIZE=7\nalias ll='ls -1'\nexport EDITOR=nvim BAT_THEME=Nord\n"

func (a *account) ourLine(file string) string {
	_, line, _ := strings.Cut(a.read(file), `if [ -n "${BASH_VERSION-}" ]`)
	return `if [ -n "${BASH_VERSION-}" ]` + line
}

func TestSetupChangesNothingButItsInclude(t *testing.T) {
	a := newAccount(t)
	a.InstallCodex()
	ngit := a.ServeDownload("ngit", "2.6.3")
	a.Archy("payload", "install", "ngit")
	a.must(os.RemoveAll(filepath.Join(a.ArchyHome, "data", "payload", "ngit")))
	for name, text := range map[string]string{
		".bash_profile": a.read(".bash_profile") + ". ~/.bashrc\n", ".bashrc": ownBashrc,
		".bash_history": "ls\n", "Work/notes": "mine",
		".gitconfig": "[user]\n  name=Owner ; me\n  email=o@example.org\n", ".config/nvim/init.lua": "-- mine",
		".codex/auth.json": `{"auth_mode":"apikey","OPENAI_API_KEY":"sk-fake-test"}`,
	} {
		a.Write(name, text)
	}
	want := snapshot(t, a.Dir)
	for _, id := range strings.Fields("keyboard network host workspace git editor tools toolchains codex task") {
		a.Archy("setup", "show", id)
	}
	if diff := cmp.Diff(want, snapshot(t, a.Dir)); diff != "" {
		t.Errorf("looking at the steps changed the home:\n%s", diff)
	}
	a.Archy("setup", "skip", "network")
	for range 2 {
		a.Archy("setup", "--yes")
		want["/.bashrc"] = "-rwx------ " + ownBashrc + a.ourLine(".bashrc")
		if diff := cmp.Diff(want, snapshot(t, a.Dir)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
	same(t, ngit.Requests.Load(), 1)
	for id, state := range map[string]wire.StepState{
		"network": "skipped", "git": "done", "tools": "done",
		"codex": "done", "toolchains": "pending", "task": "pending",
	} {
		same(t, a.step(id).State, state)
	}
	settings := a.shell(`echo "$_archy_loaded $PS1$HISTSIZE $EDITOR $BAT_THEME ${BASH_ALIASES[ll]}"`)
	same(t, settings, "1 mine> 7 nvim Nord ls -1")
	same(t, a.shell(`COLORTERM=truecolor nvim --headless '+lua io.write(vim.g.colors_name or "none")' +q`), "none")

	// Taking the line out is a "no".
	a.Write(".bashrc", ownBashrc)
	a.Archy("setup", "--yes")
	same(t, a.read(".bashrc"), ownBashrc)
	same(t, a.step("tools").Lapsed, true)
}

func TestAStockHomeGetsTheProfile(t *testing.T) {
	a := newAccount(t)
	stock, err := os.ReadFile("/etc/skel/.bashrc")
	a.must(err)
	a.Write(".bashrc", string(stock))
	a.Write(".bash_profile", ". ~/.bashrc\n")
	a.runs("editor", wire.Answers{"editor": "nano"}, wire.StepDone, "")
	a.runs("tools", nil, wire.StepDone, "")
	defaults := a.shell(`echo $HISTSIZE $EDITOR $BAT_THEME $(type -t z __fzf_history__)`)
	same(t, defaults, "50000 nano ansi function function")
	same(t, a.shell(`COLORTERM=truecolor nvim --headless '+lua io.write(vim.g.colors_name)' +q`), "archipelago")
	a.Write(filepath.Join(a.ArchyHome, "config", "bashrc"), "HISTSIZE=9\n")
	a.Setenv("TERM", "linux")
	same(t, a.shell(`echo "$HISTSIZE $PS1"`), `9 \[\e[33m\]\w\[\e[m\] \$`)
}

func TestTheIncludeSuitsFilesAsPeopleKeepThem(t *testing.T) {
	t.Parallel()
	sourcing := func(t *testing.T) *account {
		a := newAccount(t)
		a.Write(".bash_profile", ". ~/.bashrc\n")
		return a
	}
	t.Run("a link", func(t *testing.T) {
		a := sourcing(t)
		a.Write("dotfiles/bashrc", "X=1")
		a.must(os.Symlink("dotfiles/bashrc", a.Dir+"/.bashrc"))
		a.runs("tools", nil, wire.StepDone, "")
		target, _ := os.Readlink(a.Dir + "/.bashrc")
		same(t, target, "dotfiles/bashrc")
		same(t, a.shell("echo $X $_archy_loaded"), "1 1")
	})
	t.Run("CRLF and a BOM", func(t *testing.T) {
		a := sourcing(t)
		a.Write(".bashrc", "\uFEFF# mine\r\nX=1 #\r\n")
		a.runs("tools", nil, wire.StepDone, "")
		same(t, strings.Count(a.read(".bashrc"), "\r\n"), 3)
		same(t, a.read(".bash_profile"), ". ~/.bashrc\n")
		a.Archy("setup", "reset", "--yes")
		same(t, a.read(".bashrc"), "\uFEFF# mine\r\nX=1 #\r\n")
	})
	t.Run("read-only", func(t *testing.T) {
		a := sourcing(t)
		a.Write(".bashrc", "X=1\n")
		a.must(os.Chmod(a.Dir+"/.bashrc", 0o444))
		a.must(os.Chmod(a.Dir+"/.bash_profile", 0o444))
		a.runs("tools", nil, wire.StepFailed, "Add this line yourself")
		a.must(os.Chmod(a.Dir+"/.bash_profile", 0o644))
		a.runs("tools", nil, wire.StepDone, "")
		same(t, a.read(".bashrc"), "X=1\n")
	})
}

func TestResetPreviewsBacksUpAndCanBeUndone(t *testing.T) {
	a := newAccount(t)
	before := a.read(".bash_profile")
	a.runs("tools", nil, wire.StepDone, "")
	included := a.read(".bash_profile")
	same(t, strings.Contains(a.Archy("setup", "reset"), "Remove our one line from ~/.bash_profile"), true)
	same(t, a.read(".bash_profile"), included)

	reset, err := a.helper().ResetSetup(t.Context(), wire.ResetApply)
	a.must(err)
	copied, _ := os.ReadFile(filepath.Join(reset.Backup, ".bash_profile"))
	same(t, string(copied), included)
	same(t, a.read(".bash_profile"), before)
	same(t, a.step("tools").State, wire.StepPending)

	a.Write(".bash_profile", before+"LATER=kept\n")
	a.Archy("setup", "reset", "--undo")
	same(t, a.shell("echo $LATER $_archy_loaded"), "kept 1")
	same(t, a.step("tools").State, wire.StepDone)
}
