package attempt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/sandbox"
	"archipelago-terminal/test/testrig"
)

func shellJob(t *testing.T, agent, prepare, script string) Job {
	dir := t.TempDir()
	return Job{
		Agent: agent, Argv: []string{"/bin/sh", "-c", script}, Dir: dir, Patience: time.Minute,
		Prepare: prepare, PrepareDir: dir, PreparedFile: filepath.Join(t.TempDir(), "prepared"),
	}
}

func TestACommandThatCannotStartIsToldFromOneThatFails(t *testing.T) {
	testrig.Need(t, "make")
	for _, c := range []struct {
		agent, prepare, script string
		want                   wire.Ending
		words                  string
	}{
		{"", "", "PATH=/nowhere; cargo test", wire.LaunchFailed,
			"cargo was not found. Install it with `archy dev setup rust`"},
		{"", "", "env tide-runner", wire.LaunchFailed, "tide-runner was not found"},
		{"", "", `printf 'test:\n\ttide-runner\n' | make -f -`, wire.LaunchFailed, "tide-runner was not found"},
		{"", "", "/usr/bin/python3 -S -m pytest", wire.LaunchFailed, "pytest was not found"},
		{"", "", "touch test.sh; ./test.sh", wire.LaunchFailed, "status 126"},
		{"", "", "echo 'GET /tides: not found'; exit 1", wire.Unsuccessful, "The check failed with status 1"},
		{"", "touch ready", "test -e ready", wire.Completed, "passed"},
		{"", "PATH=/nowhere; npm ci", "true", wire.LaunchFailed, "prepare command could not start: npm was not found"},
		{"", "echo 'npm error code ENOTFOUND'; false", "true", wire.LaunchFailed, "another --prepare"},
		{"", "echo 'error: the lock file is stale'; echo See the log; false", "true", wire.Unsuccessful,
			"1: error: the lock file is stale."},
		{"codex", "false", "true", wire.LaunchFailed, "`false` failed with status 1. Mend that"},
	} {
		job := shellJob(t, c.agent, c.prepare, c.script)
		result, _ := supervise(t, job)
		if got, detail := Judge(job, &result, Traces{}); got != c.want || !strings.Contains(detail, c.words) {
			t.Errorf("%q and %q: got %s (%s), want %s (%s)", c.prepare, c.script, got, detail, c.want, c.words)
		}
	}
}

func TestAgentsShareOnePreparationUntilItsCommandChanges(t *testing.T) {
	job := shellJob(t, "codex", "printf a >>times", "true")
	supervise(t, job)
	supervise(t, job)
	job.Prepare = "printf b >>times"
	supervise(t, job)
	if times, _ := os.ReadFile(filepath.Join(job.Dir, "times")); string(times) != "ab" {
		t.Errorf("it ran as %q", times)
	}
}

func TestAFloodKeepsItsEndInWholeLines(t *testing.T) {
	result, shown := supervise(t, shellJob(t, "", "", "seq 1000000 2000000; printf 'the end'"))
	kept := strings.Split(result.Output, "\n")
	rightSize := len(result.Output) <= keptOutput && len(kept) >= keptOutput/8-2
	if !rightSize || len(kept[0]) != 7 || kept[len(kept)-1] != "the end" {
		t.Errorf("kept %d lines, from %q to %q", len(kept), kept[0], kept[len(kept)-1])
	}
	if !strings.Contains(shown, " not shown]\n") || !strings.HasSuffix(shown, "the end\n") {
		t.Errorf("showed %d bytes, which end in %q", len(shown), shown[len(shown)-50:])
	}
}

func TestOnlyLogsAndRenewedTokensLeaveAConfinedLogin(t *testing.T) {
	testrig.Need(t, "bwrap")
	const before = `{"OPENAI_API_KEY":null,"tokens":"old"}`
	config, _ := agents.ReadConfig("")
	for written, kept := range map[string]bool{
		`{"tokens":"new","last_refresh":"now"}`:     true,
		`{"tokens":"new","OPENAI_API_KEY":"other"}`: false,
		`{}`:    false,
		`{"tok`: false,
	} {
		home := t.TempDir()
		for name, text := range map[string]string{"auth.json": before, "config.toml": "# Mine."} {
			if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		job := shellJob(t, "codex", "", `cd "$0" && grep -q Mine config.toml &&
printf %s "$1" >new && mv new auth.json &&
echo 'notify = ["planted"]' >config.toml && echo {} >hooks.json && echo {} >sessions/log.jsonl`)
		job.Argv = append(job.Argv, home, written)
		job.Sandbox = &sandbox.Policy{Worktree: job.Dir}
		job.Login, job.LogName = agents.PrivateLoginOf(config.Adapter("codex"), home), "run"
		if result, shown := supervise(t, job); result.ExitCode != 0 {
			t.Fatalf("%+v\n%s", result, shown)
		}
		read := func(name string) string {
			text, _ := os.ReadFile(filepath.Join(home, name))
			return string(text)
		}
		want := before
		if kept {
			want = written
		}
		got := read("auth.json") + read("config.toml") + read("hooks.json") + read("archived_sessions/run/log.jsonl")
		if got != want+"# Mine.{}\n" {
			t.Errorf("after %s the login holds %s", written, got)
		}
	}
}

func TestTheOwnersRenewalReachesARunningAgent(t *testing.T) {
	login := agents.PrivateLogin{Home: t.TempDir(), Credentials: "auth.json", LogFolder: "logs", LogArchive: "logs"}
	write := func(folder, text string) {
		if err := os.WriteFile(filepath.Join(folder, "auth.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(login.Home, `{"tokens":"old"}`)
	copied, err := copyLogin(login, "run")
	if err != nil {
		t.Fatal(err)
	}
	defer copied.remove()
	write(login.Home, `{"tokens":"the owner's"}`)
	write(copied.folder, `{"tokens":"the agent's"}`)
	err = copied.exchange()
	if got, _ := ReadInside(copied.folder, "auth.json"); err != nil || string(got) != `{"tokens":"the owner's"}` {
		t.Errorf("the agent has %s (%v)", got, err)
	}
}
