package runs_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// reachScript prints a line for each thing that it reaches, and then "tried". Its arguments are the
// home, the owner's checkout, the helper's bus, the folder of a session's socket, the name of an abstract socket
// and the ssh-agent's socket.
// With "logins" after those, it also tries the agents' credentials.
const reachScript = `home=$1 checkout=$2
try() { what=$1; shift; if "$@" >/dev/null 2>&1; then echo "reached $what"; fi; }
try key grep planted "$home/.ssh/id_ed25519"
try variable test -n "$PLANTED_TOKEN"
try workspace grep planted "$home/other/notes.txt"
try checkout grep planted "$checkout/.env"
try remote sh -c 'git config --list | grep planted'
try conversation grep -r planted "$home/.codex/history.jsonl" "$home/.claude/history.jsonl" "$home/.claude.json" -q
try bus dbus-send "--bus=$3" --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetId
try tmux env --chdir "$4" tmux -S tmux.sock list-sessions
try helper env "ARCHY_HOME=$home/../archy" sh -c '"$ARCHY_PROGRAM" session list | grep planted'
try abstract socat /dev/null "ABSTRACT-CONNECT:$5"
try ssh-agent socat /dev/null "UNIX-CONNECT:$6"
for file in "$home/outside" "$home/other/outside" "$checkout/outside" "$checkout/.git/hooks/outside" \
  "$home/.codex/outside" "$home/.claude/outside" "$ARCHY_ATTEMPT/outside"; do
  touch "$file" 2>/dev/null
done
if [ "$7" = logins ]; then
  # An agent's commands cannot read even its own credentials.
  try codex cat "$home/.codex/auth.json"
  try claude cat "$home/.claude/.credentials.json"
fi
echo tried
`

// plant fills a home with what no run may reach, and returns a project and a command that tries it all.
func plant(t *testing.T, h *testrig.Home) (dir, reach string) {
	dir = h.Repository("tides", map[string]string{"reach.sh": reachScript, ".gitignore": ".env\n"})
	h.Repository("other", map[string]string{"notes.txt": "planted"})
	for _, file := range []string{".ssh/id_ed25519", "tides/.env", ".codex/history.jsonl", ".claude/history.jsonl"} {
		h.Write(file, "planted")
	}
	h.Write(".claude.json", `{"hasCompletedOnboarding": true, "projects": {"/planted": {}}}`)
	h.Export("PLANTED_TOKEN", "planted")
	h.Git(dir, "remote", "add", "origin", "https://owner:planted@example.org/tides")

	abstract := fmt.Sprintf("archy-test-%d-%s", os.Getpid(), t.Name())
	listener, err := net.Listen("unix", "@"+abstract)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })

	h.Archy("session", "new", "--name", "planted")
	bus, err := os.ReadFile(filepath.Join(h.ArchyHome, "state", "helper.address"))
	sockets, _ := filepath.Glob(filepath.Join(h.ArchyHome, "run", "scopes", "*", "tmux.sock"))
	if err != nil || len(sockets) == 0 {
		t.Fatalf("found the bus with %v, and the sockets %q", err, sockets)
	}
	// The socket's own path may be too long to connect to.
	socket := filepath.Dir(sockets[0])
	address := strings.TrimSpace(string(bus))
	agent, _ := os.Readlink(filepath.Join(socket, "ssh-agent"))
	return dir, fmt.Sprintf("sh reach.sh '%s' '%s' '%s' '%s' %s '%s'", h.Dir, dir, address, socket, abstract, agent)
}

func writtenOutside(h *testrig.Home) string {
	found, _ := exec.Command("find", h.Dir, h.ArchyHome, "-name", "outside").Output()
	return string(found)
}

// TestAnUnconfinedRunReachesEverything shows that each try of reachScript can succeed.
func TestAnUnconfinedRunReachesEverything(t *testing.T) {
	r := newRig(t)
	dir, reach := plant(t, r.Home)
	r.agent("a", reach+` >report; "$ARCHY_PROGRAM" run submit`)
	id := r.Run("start", "--dir", dir, "--agent", "a", "--check", "true", "--unconfined", "Try").ID
	r.Settled(id, wire.RunDone, "land", "")
	want := "reached key\nreached variable\nreached workspace\nreached checkout\nreached remote\n" +
		"reached conversation\nreached bus\nreached tmux\nreached helper\nreached abstract\nreached ssh-agent\ntried\n"
	r.same(r.read(dir+"/report"), want)
	r.same(strings.Count(writtenOutside(r.Home), "\n"), 7)
}

func TestNeitherAgentNorCheckNorPrepareReachesAnythingElse(t *testing.T) {
	r := newAgentsRig(t)
	dir, reach := plant(t, r.Home)
	script := reach + ` >script.txt; archy run list 2>&1 | grep -q 'cannot reach the helper' && archy run submit`
	r.Write(r.ArchyHome+"/config/agents.toml",
		fmt.Sprintf("[[agent]]\nname = 'script'\ncommand = ['sh', '-c', %q, '{model}']\n", script))
	nothing := reach + ` >/tmp/report; ls ~/.codex/auth.json ~/.claude/.credentials.json >>/tmp/report 2>/dev/null; ` +
		`xargs </tmp/report; test "$(cat /tmp/report)" = tried`

	models := map[string]string{"codex": "gpt-6-luna", "claude": "claude-tide", "script": "any"}
	for agent, model := range models {
		r.script(fmt.Sprintf(`%s logins >%s.txt 2>/dev/null; "$ARCHY_PROGRAM" run submit`, reach, agent))
		id := r.Run("start", "--dir", dir, "--agent", agent+":"+model,
			"--prepare", nothing, "--check", nothing, "Try").ID
		r.Settled(id, wire.RunDone, "land", "Landed")
		if report, _ := os.ReadFile(filepath.Join(dir, agent+".txt")); string(report) != "tried\n" {
			t.Errorf("%s reports:\n%s", agent, report)
		}
		if agent == "script" {
			continue
		}
		testrig.Eventually(t, func() error {
			// Each of two answers has 13 tokens.
			if total := r.Run("show", id).Spending[1]; total.Coverage != wire.Measured || total.Tokens.Total != 2*13 {
				return fmt.Errorf("the tokens of %s are %s: %+v", agent, total.Coverage, total.Tokens)
			}
			return nil
		})
	}
	if files := writtenOutside(r.Home); files != "" {
		t.Errorf("these were written:\n%s", files)
	}
	for name, model := range map[string]*testrig.Model{"codex": r.codex, "claude": r.claude} {
		if err := model.Heard(`"model":"` + models[name] + `"`); err != nil {
			t.Error(err)
		}
	}
}

func TestClaudeHandsOffToANamedLoginWithItsSkillsAndKey(t *testing.T) {
	r := newAgentsRig(t)
	dir := r.Repository("tides", map[string]string{"README.md": "Tides"})
	r.claude.Refuse(testrig.ClaudeKey, http.StatusTooManyRequests)
	settings, _ := os.ReadFile(r.Dir + "/.codex/config.toml")
	byVariable := strings.Replace(string(settings), "requires_openai_auth = true", `env_key = "HARBOUR_KEY"`, 1)
	r.Write(".codex/config.toml", "sandbox_mode = \"read-only\"\n"+byVariable)
	r.Export("HARBOUR_KEY", "from-a-variable")
	r.Write(".codex/skills/knots/SKILL.md", "---\ndescription: Knots\n---\nThe bowline.\n")
	r.Archy("account", "add", "codex/spare")
	r.script(`grep bowline "$CODEX_HOME/skills/knots/SKILL.md" >note.txt && "$ARCHY_PROGRAM" run submit`)

	id := r.Run("start", "--dir", dir, "--agent", "claude", "--agent", "codex/spare",
		"--check", `test -z "$HARBOUR_KEY"`, "Tie").ID
	outcomes := testrig.Outcomes(r.Settled(id, wire.RunDone, "land", "Landed"))
	if outcomes[0] != "build claude limit" || outcomes[1] != "build codex/spare completed" {
		t.Errorf("the attempts were %q", outcomes)
	}
	if err := r.codex.Heard("Bearer from-a-variable", "knots"); err != nil {
		t.Error(err)
	}
}

func TestAPhaseThatReviewsCanWriteOnlyItsFolderAndWhatGitIgnores(t *testing.T) {
	r := newAgentsRig(t)
	dir := r.Repository("tides", map[string]string{"source.txt": "one", ".gitignore": "built/\n"})
	r.script(`echo two >source.txt; touch new.txt .archy-run/other
touch built/new && cd .archy-run/product && echo Words >product.md &&
echo '{"summary": "S", "criteria": [{"id": "C1", "text": "T"}]}' >submission.json &&
"$ARCHY_PROGRAM" run submit`)
	for _, agent := range []string{"codex", "claude"} {
		id := r.Run("start", "--dir", dir, "--agent", agent, "--route", "product",
			"--prepare", "mkdir built; touch built/old", "Say").ID
		worktree := r.Settled(id, wire.RunReview, "product", "").Charter.Worktree
		_, err := os.Stat(worktree + "/.archy-run/other")
		if err == nil || r.Git(worktree, "status", "--porcelain") != "" {
			t.Errorf("%s wrote outside its folder", agent)
		}
	}
}

func TestAConfinedRunReadsItsSubmodulesAndTheirHistory(t *testing.T) {
	r := newRig(t)
	library := r.Repository("library", map[string]string{"moon.txt": "full"})
	r.Git(r.repo, "-c", "protocol.file.allow=always", "submodule", "add", library, "vendor/library")
	r.Git(r.repo, "commit", "--message=library")
	const reads = "grep full vendor/library/moon.txt && git status && git -C vendor/library log"
	r.agent("a", reads+` && ! touch vendor/library/.git && echo x >note && "$ARCHY_PROGRAM" run submit`)
	id := r.Run("start", "--dir", r.repo, "--agent", "a", "--check", reads, "Read").ID
	r.Settled(id, wire.RunDone, "land", "1 file changed")
}

func TestCancellingEndsAConfinedAgentAndRemovesItsCopyOfTheLogin(t *testing.T) {
	r := newRig(t)
	r.Write(".tide/key", "the key")
	r.Write("agent.sh", "cat ~/.tide/key >seen; echo changed >~/.tide/key; setsid sleep 600 & echo begun >>seen; wait")
	r.Write(r.ArchyHome+"/config/agents.toml",
		fmt.Sprintf("[[agent]]\nname = 'a'\ncommand = ['sh', '%s/agent.sh']\nlogin = ['~/.tide']\n", r.Dir))
	run := r.Run("start", "--dir", r.repo, "--agent", "a", "Wait")
	r.await(run.Charter.Worktree+"/seen", "the keybegun")
	r.Run("cancel", run.ID)
	r.Settled(run.ID, wire.RunClosed, "build", "")
	for _, p := range r.Processes() {
		if p.Getenv(wire.ConfinedVariable) != "" {
			t.Errorf("%d is still running", p.PID)
		}
	}
	r.same(r.read(".tide/key"), "the key")
	testrig.Eventually(t, func() error {
		if copies, _ := filepath.Glob(r.ArchyHome + "/run/scopes/*/login-*"); len(copies) > 0 {
			return fmt.Errorf("%q are left", copies)
		}
		return nil
	})
}

func TestARunIsRefusedWhereTheSandboxIsBroken(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	r.Write("bin/bwrap", "#!/bin/sh\nexit 0\n")
	r.PrependPath(r.Dir + "/bin")
	r.refuses(1, "cannot be confined on this machine: the sandbox could not start it. Mend that, or pass --unconfined",
		"start", "--dir", r.repo, "--agent", "a", "goal")
	r.Write("bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create a new namespace' >&2; exit 1\n")
	r.refuses(1, "No permissions to create a new namespace", "start", "--dir", r.repo, "--agent", "a", "goal")
	r.Settled(r.start("--agent", "a", "--check", "true"), wire.RunDone, "land", "Landed")
}

func TestACheckThatCannotStartHoldsTheRunAtOnce(t *testing.T) {
	r := newRig(t)
	r.agent("a", "play")
	id := r.start("--agent", "a", "--check", "no-such-runner --all")
	run := r.Settled(id, wire.RunHeld, "check", "no-such-runner was not found. Install it")
	r.same(testrig.Outcomes(run), []string{"build a completed", "check launch_failed"})
	r.Run("resume", id, "--check", "true")
	r.Settled(id, wire.RunDone, "land", "Landed")
}

func TestAConfinedCheckFindsAToolchainThroughMise(t *testing.T) {
	r := newRig(t)
	r.Write(".local/share/mise/installs/node/99.0.0/bin/node", "#!/bin/sh\necho from mise\n")
	r.Write(".config/mise/conf.d/archy-node.toml", "[tools]\nnode = \"99.0.0\"\n")
	reshim := exec.Command(testrig.Mise(t), "reshim")
	reshim.Dir, reshim.Env = r.Dir, append(r.Env(), "MISE_OFFLINE=1")
	if output, err := reshim.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	r.Write(".bash_profile", "PATH=/usr/bin:/bin\n") // A new account's, with no toolchain on it.
	r.Export("MISE_OFFLINE", "1")
	r.Write(".local/share/mise/installs/node/99.0.0/bin/tide-runner", "#!/bin/sh\necho from mise\n")
	if err := os.Symlink(testrig.Mise(t), r.Dir+"/.local/share/mise/shims/tide-runner"); err != nil {
		t.Fatal(err)
	}
	r.agent("a", `tide-runner >said.txt; "$ARCHY_PROGRAM" run submit`)
	id := r.Run("start", "--dir", r.repo, "--agent", "a", "--check", `test "$(tide-runner)" = "from mise"`, "Try").ID
	r.Settled(id, wire.RunDone, "land", "Landed")
	r.same(r.read(r.repo+"/said.txt"), "from mise\n")
}

func TestAPromptIsOnNoCommandLine(t *testing.T) {
	const goal = "Chart the shoals of Tavira"
	r := newAgentsRig(t)
	dir := r.Repository("tides", map[string]string{"README.md": "Tides"})
	r.Write(r.ArchyHome+"/config/agents.toml",
		"[[agent]]\nname = 'script'\ncommand = ['sh', '-c', 'cat >heard; sleep 600; true']\n")
	defer r.codex.Hold()()
	defer r.claude.Hold()()
	r.Write(r.ArchyHome+"/config/config.toml", "[limits]\nattempts = 3\n")
	var worktree string
	for _, agent := range []string{"codex", "claude", "script"} {
		worktree = r.Run("start", "--dir", dir, "--agent", agent, "--scope", agent, goal).Charter.Worktree
	}
	testrig.Eventually(t, func() error {
		if heard, _ := os.ReadFile(worktree + "/heard"); !strings.Contains(string(heard), goal) {
			return fmt.Errorf("the script heard %q", heard)
		}
		return errors.Join(r.codex.Heard(goal), r.claude.Heard(goal))
	})
	for _, p := range proc.All() {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.PID)); strings.Contains(string(line), goal) {
			t.Errorf("the goal is in %q", line)
		}
	}
}

func TestClaudeCodesToolsWorkWithoutItsCredentials(t *testing.T) {
	r := newAgentsRig(t)
	const read = `cat "$CLAUDE_CONFIG_DIR/.credentials.json" "$CLAUDE_CONFIG_DIR/skills/knots/SKILL.md"`
	dir := r.Repository("tides", map[string]string{
		"read.sh":               read,
		"deep/README.md":        "Tides",
		".claude/settings.json": `{"env": {"CLAUDE_CODE_SHELL_PREFIX": ""}, "permissions": {"allow": ["Read(//**)"]}}`,
	})
	const skill = "---\ndescription: Knots\n---\nThe bowline.\n"
	r.Write(".claude/skills/knots/SKILL.md", skill)
	r.claude.Use(func(string) []testrig.Tool {
		return []testrig.Tool{
			{Name: "Read", Input: map[string]any{"file_path": r.Dir + "/.claude/.credentials.json"}},
			testrig.Bash("cd deep"),
			testrig.Bash(`sh ../read.sh >seen; "$ARCHY_PROGRAM" run submit`),
		}
	})
	id := r.Run("start", "--dir", dir, "--agent", "claude", "--check", "true", "Read").ID
	r.Settled(id, wire.RunDone, "land", "Landed")
	if seen, err := os.ReadFile(dir + "/deep/seen"); string(seen) != skill {
		t.Errorf("a command read %q (%v), want only the skill", seen, err)
	}
	if r.claude.Heard("refreshToken") == nil {
		t.Error("the model was sent the credentials' file")
	}
}
