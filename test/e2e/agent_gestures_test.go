package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// longPrompt is taller than the window, so that its first line scrolls out of view.
func longPrompt() string {
	prompt := "the first line"
	for n := range 40 {
		prompt += fmt.Sprintf("\nline %d", n)
	}
	return prompt
}

// swipe draws a finger over some rows, downwards if they are positive, from the middle of the terminal.
func (d *desk) swipe(screen inspect.Terminal, rows int) {
	from := screen.Cell(20, screen.Grid.Y/2)
	d.Pan(from, rows*screen.Cells.Dy()/screen.Grid.Y)
}

// submit types a prompt. An agent takes an Enter amid fast typing for part of a paste.
func (d *desk) submit(prompt string) {
	d.Type(prompt)
	d.Read(prompt)
	time.Sleep(400 * time.Millisecond)
	d.Key("Return")
}

// scrollOverAnApproval swipes and turns the wheel towards the later choices.
func (d *desk) scrollOverAnApproval(screen inspect.Terminal, secondChoice string) {
	at := screen.Cell(screen.Locate(secondChoice))
	d.swipe(screen, -1)
	d.Pan(at, -2*screen.Cells.Dy()/screen.Grid.Y)
	d.click(at, 5, 1)
	time.Sleep(time.Second) // Nothing is to happen, so there is nothing to wait for.
}

func TestASwipeScrollsCodexAndNeverChangesAChoice(t *testing.T) {
	withEveryTmux(t, func(d *desk) {
		d.home.InstallCodex()
		d.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"sk-fake-test"}`)
		trust := fmt.Sprintf(`projects={%q={trust_level="trusted"}}`, d.home.Dir)
		d.create(wire.NewSession{Name: "codex", Dir: d.home.Dir, Program: []string{
			d.path("../agents/codex"), "--no-daemon", "-c", trust, "-a", "on-request", longPrompt(),
		}})
		d.open("--session", "codex", "--size", "900x700")
		screen := d.Read(testrig.ModelAnswer)
		if strings.Contains(screen.Text, "line 5\n") {
			d.t.Fatalf("there is nothing to scroll to:\n%s", screen.Text)
		}
		d.swipe(screen, 15)
		d.Read("line 5\n")
		d.Read("Ask Codex") // The composer is still empty.
		d.Screenshot("scrolled")

		d.submit("please escalate")
		d.scrollOverAnApproval(d.Read("2. Yes, and don't ask again"), "2. Yes")
		d.Read("› 1. Yes, proceed")
	})
}

func TestClaudeCodeTakesShiftEnterAndASwipeNeverChangesAChoice(t *testing.T) {
	withEveryTmux(t, func(d *desk) {
		model := d.home.InstallClaude()
		model.Use(func(string) []testrig.Tool { return []testrig.Tool{testrig.Bash("touch made")} })
		d.home.Write(".claude.json", fmt.Sprintf(
			`{"hasCompletedOnboarding": true, "theme": "dark", "projects": {%q: {"hasTrustDialogAccepted": true}}}`,
			d.home.Dir))
		d.create(wire.NewSession{Name: "claude", Dir: d.home.Dir, Program: []string{
			d.path("../agents/claude"), "--permission-mode", "default", "--settings", `{"tui": "fullscreen"}`,
		}})
		d.open("--session", "claude", "--size", "900x700")
		d.Read("❯")
		d.Type("ebb")
		d.Read("ebb")
		d.Key("shift+Return")
		d.submit("flood")
		testrig.Eventually(d.t, func() error { return model.Heard(`ebb\nflood`) })

		d.scrollOverAnApproval(d.Read("2. Yes"), "2. Yes")
		if text := d.Look().Terminal.Text; !strings.Contains(text, "❯ 1. Yes") {
			d.t.Errorf("the choice has moved:\n%s", text)
		}
	})
}

func TestASwipeScrollsAPager(t *testing.T) {
	d := newDesk(t)
	testrig.Need(t, "less")
	d.create(wire.NewSession{Name: "pager", Program: []string{"bash", "-c", "seq -f 'row %g.' 500 | LESS= less"}})
	d.open("--session", "pager")
	screen := d.Read("row 1.")
	d.swipe(screen, -8)
	d.Read(fmt.Sprintf("row %d.", screen.Grid.Y+5))
}
