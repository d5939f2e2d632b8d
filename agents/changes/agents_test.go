package changes_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// agentsEdit is what the model has the agent run.
const agentsEdit = "sed -i 's/low/high/' tide.txt && echo gull > bird.txt && rm old.txt"

// harbour is a repository with the owner's uncommitted work in it, and a real agent.
type harbour struct {
	*testrig.Home
	t       *testing.T
	client  *client.Client
	model   *testrig.Model
	dir     string
	session string
}

func newHarbour(t *testing.T) *harbour {
	testrig.Slow(t)
	t.Parallel()
	h := &harbour{Home: testrig.NewHome(t), t: t}
	h.dir = h.Repository("harbour", map[string]string{"tide.txt": "low\n1\n2\n3\n", "old.txt": "old\n"})
	h.Write("harbour/notes.txt", "mine\n")
	return h
}

func (h *harbour) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// start returns the agent's terminal.
func (h *harbour) start(command string) *testrig.Viewer {
	h.client = h.Client()
	request := wire.NewSession{Dir: h.dir, Program: []string{"bash", "-lic", command}}
	session, err := h.client.Create(h.t.Context(), request)
	h.must(err)
	h.session = session.ID
	options := client.AttachOptions{Cols: 80, Rows: 24, Term: "xterm-256color"}
	attachment, err := h.client.Attach(h.t.Context(), h.session, options)
	h.must(err)
	h.t.Cleanup(func() { attachment.Close() })
	return testrig.NewViewer(h.t, attachment)
}

func (h *harbour) agent(args ...string) string {
	h.t.Helper()
	return h.Archy(append([]string{"agent"}, args...)...)
}

func (h *harbour) exits(status int, args ...string) {
	h.t.Helper()
	command := h.Command(append([]string{"agent"}, args...)...)
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		h.t.Fatalf("archy agent %q exited with %d, want %d: %s", args, got, status, output)
	}
}

func (h *harbour) heard(texts ...string) {
	h.t.Helper()
	testrig.Eventually(h.t, func() error { return h.model.Heard(texts...) })
}

// awaitTurn waits until a turn has been recorded, or with working until it has begun.
func (h *harbour) awaitTurn(number int, working bool) {
	h.t.Helper()
	testrig.Eventually(h.t, func() error {
		request := wire.ChangeRequest{Subject: wire.Subject{Session: h.session}, Turn: number}
		change, err := h.client.Change(h.t.Context(), request)
		if err != nil || change.Working != working {
			screen, _ := h.client.Capture(h.t.Context(), h.session)
			return fmt.Errorf("turn %d is %+v (%w), and the terminal shows:\n%s", number, change, err, screen)
		}
		return nil
	})
}

func (h *harbour) awaitReady() {
	h.t.Helper()
	testrig.Eventually(h.t, func() error {
		chat, err := h.client.Chat(h.t.Context(), wire.ChatRequest{Session: h.session})
		if err != nil || chat.Closed != "" {
			return fmt.Errorf("the agent takes no prompt: %s (%w)", chat.Closed, err)
		}
		return nil
	})
}

func (h *harbour) wantFiles(want string) {
	h.t.Helper()
	paths, _ := filepath.Glob(h.dir + "/*.txt")
	var got []string
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		got = append(got, strings.Fields(string(text))...)
	}
	if strings.Join(got, " ") != want {
		h.t.Fatalf("the files hold %q, want %q", got, want)
	}
}

// typePrompt sends one from the agent's own terminal.
func (h *harbour) typePrompt(terminal *testrig.Viewer, prompt string) {
	h.t.Helper()
	terminal.Type(prompt)
	terminal.See(prompt)
	// An Enter that follows text too closely is taken for part of a paste. One more does no harm.
	next := time.Now()
	testrig.Eventually(h.t, func() error {
		err := h.model.Heard(prompt)
		if err != nil && time.Now().After(next) {
			terminal.Type("\r")
			next = time.Now().Add(500 * time.Millisecond)
		}
		return err
	})
}

// review goes on from a first turn that made agentsEdit, as the owner would on the command line.
func (h *harbour) review(terminal *testrig.Viewer) {
	var change struct {
		Summary, Warning string
		Files            []struct{ Verb, Path, Diff string }
		Turns            []wire.Turn
	}
	h.must(json.Unmarshal([]byte(h.agent("changes", h.session, "--json")), &change))
	if change.Summary != "3 files, +2 -2" || change.Warning != "" || change.Turns[0].Prompt != "raise the tide" ||
		!strings.HasPrefix(change.Files[2].Diff, "    1 -low\n    1 +high\n") {
		h.t.Fatalf("the change is %+v", change)
	}
	if session, _ := h.client.Session(h.t.Context(), h.session); session.Agent.ChangedFiles != 3 {
		h.t.Errorf("the session's agent is %+v", session.Agent)
	}

	h.agent("comment", "add", h.session, "tide.txt:1", "Too", "high.")
	h.agent("comment", "add", h.session, "bird.txt:1", "Make it a tern.")
	h.Archy("helper", "stop")
	h.awaitReady()
	h.agent("comment", "send", h.session)
	h.heard(`1. tide.txt:1\n> high\n\nToo high.\n\n2. bird.txt:1\n> gull\n\nMake it a tern.`)
	h.awaitTurn(2, false)
	h.exits(3, "comment", "send", h.session)

	h.Write("harbour/tide.txt", "high\n1\n2\n3\nmine\n")
	h.exits(4, "undo", h.session)
	h.wantFiles("gull mine high 1 2 3 mine")
	h.agent("undo", h.session, "--yes")
	h.wantFiles("mine old low 1 2 3 mine")
	h.typePrompt(terminal, "what now")
	h.heard("what now", "The user undid your edits of turn 1, in these files: bird.txt, old.txt, tide.txt.")
	h.awaitTurn(3, false)

	h.agent("redo", h.session, "--yes")
	h.wantFiles("gull mine high 1 2 3 mine")
	h.agent("commit", h.session, "--yes")
	got := h.Git(h.dir, "log", "-1", "--format=%s") + "\n" + h.Git(h.dir, "status", "--short")
	if got != "Raise the tide\nM tide.txt\n?? notes.txt" {
		h.t.Errorf("after the commit Git has\n%s", got)
	}

	h.Archy("session", "end", h.session, "--yes")
	h.Archy("session", "forget", h.session)
	testrig.Eventually(h.t, func() error {
		left, _ := filepath.Glob(h.ArchyHome + "/state/changes/*/*/*/*")
		if len(left) > 0 {
			return fmt.Errorf("Forget left %q", left)
		}
		return nil
	})
}

func (h *harbour) installCodex() {
	h.model = h.InstallCodex()
	h.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	config, _ := os.ReadFile(h.Dir + "/.codex/config.toml")
	h.Write(".codex/config.toml", fmt.Sprintf("%s[projects.%q]\ntrust_level = 'trusted'\n", config, h.dir))
}

func TestCodexsTurnIsReviewedAndUndone(t *testing.T) {
	h := newHarbour(t)
	h.installCodex()
	proceed := make(chan struct{})
	h.model.On("raise the tide", testrig.Step{Script: testrig.LongShell(agentsEdit), Until: proceed})
	terminal := h.start("codex -s workspace-write")
	h.awaitReady()

	h.typePrompt(terminal, "raise the tide")
	h.awaitTurn(1, true)
	h.exits(4, "undo", h.session, "--yes")
	close(proceed)
	h.awaitTurn(1, false)
	h.review(terminal)
}

func TestWhatTheOwnerSavesWhileCodexThinksIsNotUndone(t *testing.T) {
	h := newHarbour(t)
	h.installCodex()
	proceed := make(chan struct{})
	h.model.On("raise the tide",
		testrig.Step{Script: testrig.LongShell(agentsEdit)},
		testrig.Step{Text: "Thinking it over.", Until: proceed},
	)
	h.start("codex -s workspace-write")
	h.awaitReady()
	h.agent("say", h.session, "raise the tide")
	h.heard(`"Script completed\n`)
	time.Sleep(1100 * time.Millisecond) // A save within a second of a call counts as the agent's.
	h.Write("harbour/notes.txt", "later\n")
	close(proceed)
	h.awaitTurn(1, false)

	h.agent("undo", h.session, "--yes")
	h.wantFiles("later old low 1 2 3")
}

func TestClaudeCodesTurnIsReviewedAndUndone(t *testing.T) {
	h := newHarbour(t)
	h.model = h.InstallClaude()
	const state = `{"hasCompletedOnboarding": true, "theme": "dark",
		"projects": {%q: {"hasTrustDialogAccepted": true}}}`
	h.Write(".claude.json", fmt.Sprintf(state, h.dir))
	h.model.Use(func(string) []testrig.Tool { return []testrig.Tool{testrig.Bash(agentsEdit)} })
	h.agent("consent", "hooks", "yes")
	terminal := h.start("claude --permission-mode default --allowedTools Bash")
	h.awaitReady()

	h.agent("say", h.session, "raise the tide")
	h.awaitTurn(1, false)
	h.review(terminal)
}
