package testrig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// CodexReady is in Codex's output once it takes input; the composer is drawn earlier.
// tmux does not pass it on, so in a session wait for CodexReadyTitle instead.
const CodexReady = "\x1b]7501;state=idle"

// CodexReadyTitle is the title that Codex sets while it waits for a prompt.
const CodexReadyTitle = "Ready"

// CodexTUI is a signed-in Codex with a throwaway home, cut off from every network.
type CodexTUI struct {
	// Argv starts it on the caller's terminal, whatever the caller's directory and environment.
	Argv []string
	// Home is its CODEX_HOME.
	Home string
	// Workspace is the trusted folder that it works in.
	Workspace string
}

const codexAuth = `{"auth_mode":"apikey","OPENAI_API_KEY":"sk-fake-test"}`

// Nothing listens at base_url, so a submitted prompt is recorded and then fails.
const codexConfig = `model_provider = "mock"
check_for_update_on_startup = false
analytics = { enabled = false }
features = { daemon_auto_start = false, daemon_updates = false }
tui = { terminal_title = ["run-state"] }

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:18080/v1"
wire_api = "responses"
requires_openai_auth = true

[projects.%q]
trust_level = "trusted"
`

// isolate runs its arguments in a network namespace of their own, which has only a loopback.
// The script is fixed. It passes on just the variables that tell Codex which terminal it is in.
const isolate = `exec unshare --user --map-current-user --net env -i TERM="$TERM" \
${COLORTERM:+"COLORTERM=$COLORTERM"} ${TERM_PROGRAM:+"TERM_PROGRAM=$TERM_PROGRAM"} \
${TERM_PROGRAM_VERSION:+"TERM_PROGRAM_VERSION=$TERM_PROGRAM_VERSION"} \
${TMUX:+"TMUX=$TMUX"} ${TMUX_PANE:+"TMUX_PANE=$TMUX_PANE"} "$@"`

// NewCodexTUI prepares the real Codex TUI. The caller starts it, and ends it before the test does.
func NewCodexTUI(t testing.TB) CodexTUI {
	t.Helper()
	codex := Codex(t)
	probe := exec.Command(Need(t, "unshare"), "--user", "--map-current-user", "--net", "true")
	if out, err := probe.CombinedOutput(); err != nil {
		t.Skipf("this account cannot make the network namespace that Codex must run in: %v: %s", err, out)
	}

	root := t.TempDir()
	c := CodexTUI{Home: filepath.Join(root, ".codex"), Workspace: filepath.Join(root, "project")}
	// Codex distrusts a home inside the temporary directory, so it gets another one.
	temp := filepath.Join(root, "tmp")
	for _, dir := range []string{c.Home, c.Workspace, temp} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	files := map[string]string{"auth.json": codexAuth, "config.toml": fmt.Sprintf(codexConfig, c.Workspace)}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(c.Home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c.Argv = []string{
		"/bin/sh", "-c", isolate, "sh",
		"HOME=" + root, "CODEX_HOME=" + c.Home, "TMPDIR=" + temp, "PATH=/usr/bin:/bin", "LANG=C.UTF-8",
		"env", "--chdir", c.Workspace, codex, "--no-daemon",
	}
	return c
}
