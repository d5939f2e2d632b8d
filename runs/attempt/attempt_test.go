package attempt

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

func supervise(t *testing.T, job Job) (Result, string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "attempt")
	config, _ := agents.ReadConfig("")
	var shown strings.Builder
	if err := job.Write(dir); err != nil {
		t.Fatal(err)
	} else if err := Supervise(dir, config, &shown); err != nil {
		t.Fatal(err)
	} else if Supervise(dir, config, io.Discard) == nil {
		t.Error("a job was run twice")
	}
	return *ReadResult(dir), shown.String()
}

func TestEachEndOfAnAgentHasItsOutcome(t *testing.T) {
	const failed = `echo '{"type":"turn.failed","error":{"message":"%s"}}'; exit 1`
	const (
		talksOfLimits = `echo '{"type":"item.completed","item":{"type":"agent_message",` +
			`"text":"Done. I hit your usage limit code, a 429."}}'`
		claudeFailed = `echo '{"type":"result","subtype":"success","is_error":true,%s}'`
	)
	for _, c := range []struct {
		agent, script string
		traces        Traces
		want          wire.Ending
	}{
		{"codex", "true", Traces{Done: true}, wire.Completed},
		{"codex", "true", Traces{Done: true, Fault: io.EOF}, wire.Incomplete},
		{"codex", "true", Traces{Changed: true}, wire.Incomplete},
		{"codex", "true", Traces{Question: "Which?"}, wire.Asked},
		{"codex", talksOfLimits, Traces{}, wire.NoProgress},
		{"codex", fmt.Sprintf(failed, "You’ve hit your usage limit."), Traces{Done: true}, wire.AtLimit},
		{"codex", fmt.Sprintf(failed, "unexpected status 401 Unauthorized"), Traces{}, wire.AuthFailed},
		{"codex", fmt.Sprintf(failed, "stream closed"), Traces{Done: true}, wire.Unsuccessful},
		{"codex", "echo 'unexpected argument' >&2; exit 2", Traces{}, wire.LaunchFailed},
		{"claude", fmt.Sprintf(claudeFailed, `"api_error":"usage_limit_reached"`) + "; exit 1", Traces{}, wire.AtLimit},
		{"claude", fmt.Sprintf(claudeFailed, `"api_error_status":401`), Traces{Done: true}, wire.AuthFailed},
	} {
		job := Job{Agent: c.agent, Argv: []string{"sh", "-c", c.script}, Patience: time.Minute}
		result, _ := supervise(t, job)
		if got, detail := Judge(job, &result, c.traces); got != c.want {
			t.Errorf("%s with %+v: got %s (%s), want %s", c.script, c.traces, got, detail, c.want)
		}
	}
}

func TestTheTimerKillsAStalledProgramAndItsChildren(t *testing.T) {
	job := Job{Argv: []string{"sh", "-c", "trap '' TERM; sleep 100 & echo $!; wait"}, Patience: 1500 * time.Millisecond}
	result, shown := supervise(t, job)
	pid, err := strconv.Atoi(strings.TrimSpace(result.Output))
	outcome, _ := Judge(job, &result, Traces{})
	if outcome != wire.Stalled || err != nil || !strings.Contains(shown, "will be stopped at 1.5s") {
		t.Fatalf("got %s, %v after:\n%s", outcome, err, shown)
	}
	testrig.Eventually(t, func() error {
		if _, alive := proc.Read(pid); alive {
			return fmt.Errorf("%d is alive", pid)
		}
		return nil
	})
}

func TestAProgramGetsNoOverridingKeyAndItsOutputKeepsNoSecret(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "first")
	t.Setenv("CLAUDE_CODE_X", "second")
	const script = `printf '<%s> \033]0;title\007sk-abcdefgh1234\n' "$OPENAI_API_KEY$CLAUDE_CODE_X" >&2`
	result, shown := supervise(t, Job{Argv: []string{"sh", "-c", script}, Patience: time.Minute})
	if result.Output != "<> [removed]\n" || strings.Contains(shown, "\033]") {
		t.Errorf("kept %q, and showed %q", result.Output, shown)
	}
}

func TestTheGateDeniesWritesOutsideTheScopeAndWhatItCannotRead(t *testing.T) {
	worktree, dir := t.TempDir(), filepath.Join(t.TempDir(), "attempt")
	t.Setenv(wire.RunVariable, dir)
	job := Job{Worktree: worktree, Folder: ".archy-run/build", Paths: []string{"src"}}
	if job.Write(dir) != nil || os.Mkdir(worktree+"/src", 0o700) != nil || os.Symlink("..", worktree+"/src/up") != nil {
		t.Fatal("cannot prepare")
	}
	patch := func(lines string) string {
		return fmt.Sprintf(`{"cwd":%q,"tool_name":"apply_patch","tool_input":{"command":%q}}`, worktree, lines)
	}
	write := func(file string) string {
		return fmt.Sprintf(`{"tool_name":"Write","tool_input":{"file_path":%q}}`, worktree+file)
	}
	for input, denied := range map[string]bool{
		patch("*** Add File: src/new/a b.go\r\n+*** Add File: x"): false,
		write("/.archy-run/build/DONE"):                           false,
		`{"tool_name":"Bash"}`:                                    false,
		patch("*** Update File: src/a\n*** Move to: b"):           true,
		patch("*** Delete File: src/../b"):                        true,
		patch("*** Add File: src/up/c"):                           true,
		write("/.archy-run/plan/plan.md"):                         true,
		write("/../elsewhere"):                                    true,
		`{"tool_name":`:                                           true,
	} {
		if reply := Gate([]byte(input)); strings.Contains(string(reply), `"deny"`) != denied {
			t.Errorf("%s: got %s", input, reply)
		}
	}
	if calls, denied := Gated(dir); calls != 8 || len(denied) != 4 {
		t.Errorf("recorded %d calls, and denials of %q", calls, denied)
	}
}

func TestTheTimeOfAPauseIsNotCounted(t *testing.T) {
	t.Parallel()
	h := testrig.NewHome(t)
	// The script's parent is the supervisor, which it stops for longer than the limit.
	const script = "kill -STOP $PPID; sleep 3.2; kill -CONT $PPID; sleep 0.1"
	job := Job{Argv: []string{"sh", "-c", script}, Patience: 3 * time.Second}
	dir := filepath.Join(t.TempDir(), "attempt")
	if err := job.Write(dir); err != nil {
		t.Fatal(err)
	}
	h.Archy("helper", "attempt", dir)
	if outcome, detail := Judge(job, ReadResult(dir), Traces{}); outcome != wire.Completed {
		t.Errorf("got %s: %s", outcome, detail)
	}
}
