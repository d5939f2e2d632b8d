package runs_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func withCodex(t *testing.T) (*rig, *testrig.Model) {
	r := newRig(t)
	model := r.InstallCodex()
	r.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	return r, model
}

func patch(file, line string) string {
	text := "*** Begin Patch\n*** Add File: " + file + "\n+" + line + "\n*** End Patch"
	return fmt.Sprintf("text(await tools.apply_patch(%q));", text)
}

const submit = `"$ARCHY_PROGRAM" run submit`

func TestCodexHitsALimitHandsOffBouncesAndLands(t *testing.T) {
	r, model := withCodex(t)
	r.Archy("account", "add", "codex/spare")
	r.Write(r.ArchyHome+"/data/accounts/codex/spare/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"second"}`)
	model.Act(func(key, prompt string) string {
		switch {
		case key == "first":
			model.Refuse("first", 429)
			return patch("src/tide.txt", "ebb") +
				testrig.Shell("echo 'the file is begun' >.archy-run/build/PROGRESS.md")
		case strings.Contains(prompt, "the tide is ebb"):
			return testrig.Shell("echo flood >src/tide.txt; " + submit)
		}
		return testrig.Shell(submit)
	})
	before := r.trunk()
	const check = `echo "the tide is $(cat src/tide.txt)"; grep -q flood src/tide.txt`
	id := r.start("--agent", "codex", "--agent", "codex/spare", "--scope", "src", "--check", check)
	run := r.Settled(id, wire.RunDone, "land", "Landed on main: 1 file changed")

	r.same(testrig.Outcomes(run), []string{
		"build codex limit", "build codex/spare completed", "check failed", "build codex/spare completed",
		"check completed",
	})
	r.same(r.read(r.repo+"/src/tide.txt"), "flood\n")
	r.same(r.Git(r.repo, "rev-parse", "main~"), before)
	r.same(r.Git(r.repo, "status", "--porcelain"), "")
	r.same(r.Git(r.repo, "show", "--name-only", "--format=%s"), "Show the next high tide\n\nsrc/tide.txt")
	if err := model.Heard("Bearer second", "reached its limit", "the file is begun", "1 file changed"); err != nil {
		t.Error(err)
	}
	testrig.Eventually(t, func() error {
		// Each of five answers has 13 tokens.
		if total := r.Run("show", id).Spending[1]; total.Coverage != wire.Measured || total.Tokens.Total != 5*13 {
			return fmt.Errorf("the run's tokens are %s: %+v", total.Coverage, total.Tokens)
		}
		return nil
	})
	r.Archy("run", "prune")
	_, err := os.Stat(run.Charter.Worktree)
	if err == nil || r.Git(r.repo, "for-each-ref", "--format=%(refname)") != "refs/heads/main" {
		t.Error("the worktree or its refs are still there")
	}
	if diff := r.Archy("run", "diff", id); !strings.Contains(diff, "+flood") {
		t.Errorf("the change reads %q", diff)
	}
}

func TestTheHookDeniesAPatchAndTheAuditCatchesTheSameWriteByShell(t *testing.T) {
	r, model := withCodex(t)
	model.Act(func(_, prompt string) string {
		if strings.Contains(prompt, "by shell") {
			return testrig.Shell("echo x >outside.txt; " + submit)
		} else if strings.Contains(prompt, "Written outside") {
			return testrig.Shell(submit)
		}
		return patch("src/inside.txt", "x") + patch("outside.txt", "x")
	})
	before := r.trunk()
	id := r.start("--scope", "src", "--check", "true")
	run := r.Settled(id, wire.RunHeld, "build", "did not say that it was done")
	worktree := run.Charter.Worktree
	r.same(run.Attempts[0].HookCalls, 2)
	r.same(run.Attempts[0].Denied, []string{"outside.txt"})
	r.same(r.read(worktree+"/src/inside.txt"), "x\n")
	r.same(r.read(worktree+"/outside.txt"), "")

	r.Run("resume", id, "by shell")
	r.Settled(id, wire.RunHeld, "build", "Written outside the scope: outside.txt")
	r.refuses(4, "still there", "resume", id)
	run = r.Settled(id, wire.RunHeld, "build", "Written outside the scope: outside.txt")
	r.same(len(run.Attempts), 2)
	r.same(r.read(worktree+"/outside.txt"), "x\n")
	r.same(r.trunk(), before)

	release := model.Hold()
	r.Run("resume", id, "--discard")
	helper := r.Client()
	testrig.Eventually(t, func() error {
		chat, err := helper.Chat(t.Context(), wire.ChatRequest{Run: id, Search: "Written outside"})
		if err != nil || !chat.Working || chat.Closed == "" || len(chat.Messages) != 1 {
			return fmt.Errorf("the live attempt's conversation is %+v (%w)", chat, err)
		}
		return nil
	})
	release()
	r.Settled(id, wire.RunDone, "land", "Landed")
	r.same(r.Git(r.repo, "show", "--name-only", "--format="), "src/inside.txt")
}
