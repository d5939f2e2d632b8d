package setup_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

func (a *account) codexIs(state wire.AgentState) wire.Agent {
	a.t.Helper()
	status, err := a.helper().AgentStatus(a.t.Context())
	a.must(err)
	if status.State != state {
		a.t.Fatalf("Codex is %+v, want %s", status, state)
	}
	return status
}

func TestCodexSignsInThroughItsOwnCommands(t *testing.T) {
	a := newAccount(t)
	model := a.InstallCodex()
	same(t, a.codexIs(wire.AgentSignIn).Provider, "mock at 127.0.0.1:18080")
	a.runs("task", wire.Answers{"task": "app"}, wire.StepFailed, "not signed in")

	ticket := a.start("codex", wire.Answers{"method": "browser"})
	a.awaitProgress("codex", func(p wire.Progress) bool { return strings.Contains(p.Link, "/oauth/authorize") })
	a.must(a.helper().CancelStep(t.Context(), "codex"))
	a.ends("codex", ticket, wire.StepPending, "Cancelled")

	ticket = a.start("codex", wire.Answers{"method": "device"})
	a.awaitProgress("codex", func(p wire.Progress) bool {
		return p.Code == testrig.DeviceCode && strings.HasSuffix(p.Link, "/codex/device")
	})
	a.runs("workspace", nil, wire.StepDone, "") // It does not wait behind a person.
	model.Approved.Store(true)
	a.ends("codex", ticket, wire.StepDone, "ChatGPT")

	const key = "sk-fake-0123456789-secret"
	a.runs("codex", wire.Answers{"method": "key", "key": key}, wire.StepDone, "API key")
	_ = a.Command("doctor", "--report").Run() // It fails on a machine that is short of something.
	reports, _ := filepath.Glob(a.Dir + "/archy-report-*")
	same(t, len(reports), 1)
	for name, text := range snapshot(t, filepath.Dir(a.Dir)) {
		if strings.Contains(text, "-secret") != (name == "/home/.codex/auth.json") {
			t.Errorf("%s is the wrong place to find the key, or to miss it", name)
		}
	}

	a.Write(".codex/auth.json", "{")
	a.codexIs(wire.AgentBroken)
	same(t, a.step("codex").State, wire.StepPending)
}

func TestCodexRunsWithoutItsDaemonTypedOrLaunched(t *testing.T) {
	a := newAccount(t)
	a.InstallCodex()
	a.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"sk-fake-test"}`)
	same(t, a.step("task").State, wire.StepPending)
	a.Archy("agent", "--", "--dangerously-bypass-approvals-and-sandbox")
	a.Archy("session", "new", "--layout", "agent")
	a.Archy("session", "new", "--", "bash", "-lic", "codex --no-daemon --no-alt-screen")
	a.Archy("session", "new", "--", "sh", "-c", "codex --search")
	const (
		alone  = "-c check_for_update_on_startup=false --no-daemon"
		beside = "-c check_for_update_on_startup=false --remote"
		server = "app-server --listen"
	)
	want := []string{alone + " --no-alt-screen", alone + " --search", beside, beside, server, server}
	testrig.Eventually(t, func() error {
		var got []string
		for _, p := range a.Processes() {
			if parent, _ := proc.Read(p.Parent); p.Name == "codex" && parent.Name != "codex" {
				line := strings.Join(p.Args()[1:], " ")
				if strings.Contains(line, "--dangerously") {
					t.Fatalf("a prompt became a flag: %s", line)
				}
				flags, _, _ := strings.Cut(line, " unix://"+a.ArchyHome)
				got = append(got, flags)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			return fmt.Errorf("Codex runs with %q, want %q", got, want)
		}
		return nil
	})
	if _, err := os.Stat(a.Dir + "/.codex/packages"); err == nil {
		t.Error("Codex copied itself for its daemon")
	}
	// The launcher tells the helper before it starts Codex.
	same(t, a.step("task").State, wire.StepDone)
}

func TestOllamaIsUsedOnlyWithAModelThatItHas(t *testing.T) {
	a := newAccount(t)
	a.InstallCodex()
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"models":[{"name":"small:latest"}]}`)
	}))
	defer ollama.Close()
	a.Export("CODEX_OSS_BASE_URL", ollama.URL+"/v1")
	a.runs("codex", wire.Answers{"method": "ollama", "model": "huge"}, wire.StepFailed, "it has small:latest")
	a.runs("codex", wire.Answers{"method": "ollama"}, wire.StepDone, "Using small:latest")
	same(t, strings.HasPrefix(a.codexIs(wire.AgentReady).Provider, "Ollama"), true)
	ollama.Close()
	a.codexIs(wire.AgentBroken)
}
