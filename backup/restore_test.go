package backup_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/internal/madeup/scripted"
	"archipelago-terminal/test/testrig"
)

const signIn = `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`

// awaitAnswer waits until a session's agent has finished a turn, and returns its conversation.
func (r *rig) awaitAnswer(id string) (conversation string) {
	r.t.Helper()
	client := r.Client()
	testrig.Eventually(r.t, func() error {
		s, err := client.Session(r.t.Context(), id)
		screen, _ := client.Capture(r.t.Context(), id)
		if err != nil || s.Agent == nil || s.Agent.Conversation == "" || !s.Agent.Running ||
			!strings.Contains(screen, testrig.ModelAnswer) {
			return fmt.Errorf("the agent is %+v (%w), and shows:\n%s", s.Agent, err, strings.TrimSpace(screen))
		}
		conversation = s.Agent.Conversation
		return nil
	})
	return conversation
}

func (r *rig) totalTokens() int64 {
	var usage wire.Usage
	r.must(json.Unmarshal([]byte(r.Archy("usage", "--json")), &usage))
	return usage.Totals.Total
}

// startGatedRun leaves a run at its second checkpoint, with the first approved.
func (r *rig) startGatedRun(project string) wire.Run {
	r.Write("play.sh", scripted.Agent)
	r.Write("agent.sh", `sh ~/play.sh "$(sed -n 's/^Your folder: //p')"`)
	r.Write(r.ArchyHome+"/config/agents.toml",
		fmt.Sprintf("[[agent]]\nname = 'script'\ncommand = ['sh', %q]\n", r.path("agent.sh")))
	run := r.Run("start", "--unconfined", "--route", "delivery", "--dir", project, "--scope", "src",
		"--agent", "script", "--check", scripted.Check, "Show the next high tide")
	first := r.Settled(run.ID, wire.RunReview, "product", "")
	r.Run("approve", run.ID, first.Checkpoints[0].Digest)
	return r.Settled(run.ID, wire.RunReview, "design", "")
}

func TestAWholeHomeComesBackUnderAnotherPath(t *testing.T) {
	t.Parallel()
	old := newRig(t)
	old.InstallCodex()
	old.Write(".codex/auth.json", signIn)
	project := old.Repository("Work/tides", scripted.Project)
	old.Write(".codex/config.toml",
		old.read(".codex/config.toml")+fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", project))
	run := old.startGatedRun(project)
	old.Write("Work/tides/README.md", "uncommitted")
	old.Write("Work/odd [1] *,/caf\xe9\n.txt", "untracked")
	old.must(os.Mkdir(old.path("Work/empty"), 0o750))
	old.must(os.Symlink(project, old.path("Work/link")))
	old.Archy("agent", "consent", "trust", "yes")
	old.Archy("agent", "consent", "hooks", "no")
	talk, err := old.Client().StartAgent(t.Context(), wire.NewAgent{Dir: project, Prompt: "about apples"})
	old.must(err)
	conversation := old.awaitAnswer(talk.ID)
	wantFiles := old.files("Work")
	leftOut := []string{
		".cache/a", ".local/share/containers/a", "Work/tides/node_modules/a",
		"Work/tides/.git/index.lock", ".ssh/id_ed25519",
	}
	for _, name := range leftOut {
		old.Write(name, "")
	}
	old.create()
	if !old.status().Next.After(time.Now().Add(23 * time.Hour)) {
		t.Error("the next backup is not a day away")
	}
	old.KillAll()
	old.must(os.Rename(filepath.Dir(old.Dir), filepath.Dir(old.Dir)+"-gone"))

	now := newRig(t)
	now.repo = old.repo
	model := now.InstallCodex()
	now.must(os.Remove(now.path(".codex/config.toml")))
	now.Archy("agent", "consent", "trust", "no")
	var shell wire.Session
	now.must(json.Unmarshal([]byte(now.Archy("session", "new", "--json", "--dir", now.Dir)), &shell))
	now.fails(passphrase, 4, "Missing here, and restored", "restore", "--from", now.repo)
	now.same(now.read("Work/tides/README.md"), "absent")
	now.restore("--yes")

	now.same(now.files("Work"), wantFiles)
	now.same(now.read("Work/link/README.md"), "uncommitted")
	now.same(now.Git(now.path("Work/tides"), "status", "--short"), "M README.md")
	for _, name := range append(leftOut, ".codex/auth.json") {
		now.same(name+" "+now.read(name), name+" absent")
	}
	now.same(now.status().Destination, now.repo)
	client := now.Client()
	settings, err := client.Settings(t.Context())
	now.must(err)
	now.same(settings.Consents, wire.Consents{"trust": false, "hooks": false})
	kept, err := client.Session(t.Context(), shell.ID)
	now.must(err)
	now.same(kept.PID, shell.PID)
	restored, err := client.Session(t.Context(), talk.ID)
	now.must(err)
	now.same([]any{restored.State, restored.Workspace}, []any{wire.Interrupted, now.path("Work/tides")})

	// The run keeps its approval, and its worktree and agent work from the new home.
	waiting := now.Run("show", run.ID)
	now.same(waiting.Checkpoints, run.Checkpoints)
	now.Run("approve", run.ID, run.Checkpoints[1].Digest)
	now.Settled(run.ID, wire.RunReview, "plan", "")

	now.Write(".codex/auth.json", signIn)
	now.Archy("agent", "resume", talk.ID)
	now.same(now.awaitAnswer(talk.ID), conversation)
	now.same(model.Requests(), 0)
}

func TestUsageAndAConversationOfClaudeCodeReachAnotherHome(t *testing.T) {
	t.Parallel()
	old := newRig(t)
	old.InstallClaude()
	old.Write("Work/blog/.keep", "")
	claude := func(r *rig, args ...string) {
		cmd := r.Command(append([]string{"launch", "claude"}, args...)...)
		cmd.Dir = r.path("Work/blog")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("claude %q: %v\n%s", args, err, output)
		}
	}
	claude(old, "--print", "about apples")
	// The figures of a log that was deleted are only in the database.
	history := fakelogs.History{
		Codex: old.path(".codex"), Workspaces: []string{old.Dir}, Conversations: 2, Days: 1, End: time.Now(),
	}
	deleted, err := history.Write()
	old.must(err)
	wantTokens := old.totalTokens()
	if wantTokens < deleted.Total {
		t.Fatalf("%d tokens are counted, of at least %d", wantTokens, deleted.Total)
	}
	old.must(os.RemoveAll(history.Codex))
	old.create()

	now := newRig(t)
	now.repo = old.repo
	model := now.InstallClaude()
	now.restore("--yes")
	now.same(now.totalTokens(), wantTokens)
	claude(now, "--continue", "--print", "and pears")
	now.must(model.Heard("about apples", "and pears"))
}

func TestAWorkspaceWithNowhereToGoDoesNotCostTheRest(t *testing.T) {
	t.Parallel()
	old := newRig(t)
	disk := filepath.Join(t.TempDir(), "disk")
	old.Write(disk+"/site/page", "outside the home")
	old.Write("Work/notes", "inside")
	old.Archy("session", "new", "--name", "site", "--dir", disk+"/site")
	old.create()
	old.must(os.RemoveAll(disk))
	old.Write(disk, "no folder any more")

	now := newRig(t)
	now.fails(passphrase, 1, "The rest was restored, but not "+disk+"/site", "restore", "--yes", "--from", old.repo)
	now.same(now.read("Work/notes"), "inside")
	now.Archy("session", "show", "site")
	now.must(os.Remove(disk))
	succeed[wire.RestorePlan](now, "restore", "--yes", "--workspace", "site")
	page, err := os.ReadFile(disk + "/site/page")
	now.must(err)
	now.same(string(page), "outside the home")
}

func TestOneWorkspaceComesBackWithoutHarmToNewerWork(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	blog := r.Repository("Work/blog", map[string]string{"deleted": "1", "edited": "1", "stale": "1", "folder/a": "1"})
	r.Write("Work/blog/data.db", "1")
	r.Write("Work/blog/data.db-wal", "1")
	r.Write("Work/other/deleted", "1")
	r.Write(".codex/auth.json", signIn)
	first := r.create("--sign-ins")

	r.Write("Work/blog/edited", "2")
	r.Git(blog, "commit", "--all", "--message=second")
	r.Git(blog, "pack-refs", "--all")
	head := r.Git(blog, "rev-parse", "HEAD")
	r.Write("Work/blog/data.db", "2")
	r.Write("Work/blog/added", "2")
	r.Write("Work/blog/stale", "0")
	r.must(os.Chtimes(r.path("Work/blog/stale"), time.Time{}, time.Now().Add(-time.Hour)))
	for _, name := range []string{
		"blog/deleted", "blog/folder", "blog/data.db-wal", "other/deleted",
	} {
		r.must(os.RemoveAll(r.path("Work/" + name)))
	}
	r.Write("Work/blog/folder", "now a file")
	contents := func() (all []string) {
		names := []string{"deleted", "edited", "stale", "added", "folder", "data.db-wal", "../other/deleted"}
		for _, name := range names {
			all = append(all, r.read("Work/blog/"+name))
		}
		return all
	}

	plan := r.restore("--workspace", "blog", "--yes")
	r.same(plan.Missing.Paths, []string{blog + "/deleted"})
	r.same(plan.Older.Paths, []string{blog + "/stale"})
	r.same(plan.InTheWay.Paths, []string{blog + "/folder"})
	r.same(contents(), []string{"1", "2", "1", "2", "now a file", "absent", "absent"})
	r.same(r.Git(blog, "rev-parse", "HEAD"), head)

	r.restore("--workspace", blog, "--snapshot", first.ID, "--replace-newer", "--yes")
	r.same(contents(), []string{"1", "1", "1", "2", "now a file", "1", "absent"})
	r.fails(passphrase, 3, `no workspace "bolg"`, "restore", "--workspace", "bolg", "--yes")
	r.same(r.restic(r.repo, "dump", first.ID, r.path(".codex/auth.json")), signIn)
}
