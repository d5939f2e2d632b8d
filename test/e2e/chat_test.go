package e2e

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/test/testrig"
)

// talkSizes are the sizes at which each story is told, both to one agent. A round's words and files
// carry its letter, so that nothing left by the first can pass for the second.
var talkSizes = []struct {
	letter string
	size   image.Point
}{{"j", image.Pt(800, 480)}, {"k", image.Pt(390, 844)}}

// talk is a kiosk with one session, in which a real agent runs.
type talk struct {
	*desk
	model   *testrig.Model
	session string
	// dialog is in the agent's own terminal while that asks for an approval.
	dialog string
}

func (d *desk) openTalk(model *testrig.Model, command, dialog string) *talk {
	session := d.create(wire.NewSession{Name: "blog", Program: []string{"bash", "-lic", command}})
	k := &talk{desk: d, model: model, session: session.ID, dialog: dialog}
	d.openKiosk()
	d.Type(passphrase + "\n")
	k.waitForChat(func(chat wire.Chat) bool { return chat.Closed == "" })
	d.See("Session “blog”")
	return k
}

func (k *talk) waitForChat(wanted func(wire.Chat) bool) {
	k.t.Helper()
	testrig.Eventually(k.t, func() error {
		chat, err := k.helper().Chat(k.t.Context(), wire.ChatRequest{Session: k.session})
		if err == nil && !wanted(chat) {
			screen, _ := k.helper().Capture(k.t.Context(), k.session)
			return fmt.Errorf("the chat is %+v, and the terminal shows:\n%s", chat, screen)
		}
		return err
	})
}

// terminalShows waits until the agent's own screen does, or does not, have some text.
func (k *talk) terminalShows(text string, wanted bool) {
	k.t.Helper()
	testrig.Eventually(k.t, func() error {
		screen, err := k.helper().Capture(k.t.Context(), k.session)
		if err == nil && strings.Contains(screen, text) != wanted {
			return fmt.Errorf("the terminal has %q: %t, want %t:\n%s", text, !wanted, wanted, screen)
		}
		return err
	})
}

// prompt starts a turn from outside the window, as if the owner had left it running.
func (k *talk) prompt(text string) {
	k.t.Helper()
	k.waitForChat(func(chat wire.Chat) bool { return chat.Closed == "" && !chat.Working })
	k.must(k.helper().Say(k.t.Context(), k.session, wire.Prompt{Text: text}))
}

// decide reads all of some text on a card, answers it, and waits until the turn has ended.
func (k *talk) decide(text, choice string) {
	k.t.Helper()
	k.Wait(func(view inspect.Window) error {
		for _, item := range view.Items {
			if item.Front && item.Kind == inspect.Label && item.Name == text && item.Bounds.In(item.View) {
				return nil
			}
		}
		return fmt.Errorf("%q is not wholly in view", text)
	})
	k.Find(choice)
	k.Screenshot(fmt.Sprint("card-", k.Look().Size.X, "-", strings.Fields(text)[0], "-", choice))
	k.Tap(choice)
	k.SeeNo("Deny")
	k.terminalShows(k.dialog, false)
	k.waitForChat(lastSaid(testrig.ModelAnswer))
}

// lastSaid is true of a chat whose turn has ended with some words.
func lastSaid(text string) func(wire.Chat) bool {
	return func(chat wire.Chat) bool {
		return !chat.Working && len(chat.Messages) > 0 && chat.Messages[len(chat.Messages)-1].Text == text
	}
}

func (k *talk) heard(text string) {
	k.t.Helper()
	testrig.Eventually(k.t, func() error { return k.model.Heard(text) })
}

func allowedCommand(letter string) string {
	return "printf '%s\\n' 'a line that is too long for a phone to show without wrapping it' > allowed-" + letter
}

func deniedCommand(letter string) string { return "echo no > denied-" + letter }

// answerRequests goes from another screen, by way of Home, to Chat, and answers a request on each.
func (k *talk) answerRequests(letter string) {
	k.Tap("Runs")
	k.prompt("allow-job-" + letter)
	k.terminalShows(k.dialog, true)
	k.Tap("1 needs you")
	k.decide(allowedCommand(letter), "Allow")
	k.waitForFile("Work/allowed-"+letter, containing("too long for a phone"))

	k.Tap("Home")
	k.prompt("deny-job-" + letter)
	k.terminalShows(k.dialog, true)
	k.decide(deniedCommand(letter), "Deny")
	if _, err := os.Stat(k.path("Work/denied-" + letter)); err == nil {
		k.t.Error("the command that was denied has run")
	}

	k.Tap("Resume")
	k.waitForSelected("Chat", true)
	k.prompt("patch-job-" + letter)
	k.decide("high\nlow", "Allow")
	k.waitForFile("Work/tides-"+letter, is("high\nlow\n"))

	k.prompt("ask-job-" + letter)
	k.decide("Which harbour?", "Sagres "+letter)
}

// sendThreeLines writes the first and the last line, and then taps the first to put the other after it.
func (k *talk) sendThreeLines(letter string) {
	k.waitForChat(lastSaid(testrig.ModelAnswer))
	// On a phone the prompt moves down when Stop goes, which is also when the last reply gets its button.
	k.Wait(func(view inspect.Window) error {
		if !strings.Contains(strings.Join(view.Names(), "|"), "|Copy reply|Copy||Add to the prompt|Prompt|Send") {
			return errors.New("the window does not show the end of the turn")
		}
		return nil
	})
	k.Tap("Prompt")
	oneLine := k.Look().Control("Prompt").Bounds.Dy()
	k.Spell("a" + letter + "\nc")
	k.Wait(func(view inspect.Window) error {
		field := view.Control("Prompt")
		if field.Value != "a"+letter+"\nc" || field.Bounds.Dy() < oneLine+10 {
			return fmt.Errorf("the prompt has not grown to two lines: %+v", field)
		}
		return nil
	})
	k.must(k.TouchWhere(func(view inspect.Window) (image.Point, error) {
		field := view.Control("Prompt").Bounds
		return image.Pt(field.Max.X-30, field.Min.Y+20), nil
	}))
	k.Spell("\nb")
	k.Screenshot(fmt.Sprint("writing-", k.Look().Size.X))
	k.Tap("Send")
	k.heard("a" + letter + `\nb\nc`)
	k.See("a" + letter + "\nb\nc")
	k.SeeNo("Hide keyboard")
}

// steer sends two letters into the turn that is running.
func (k *talk) steer(letter string) {
	k.Find("Stop")
	k.Tap("Prompt")
	k.Spell("q" + letter)
	k.Tap("Send")
	k.terminalShows("q"+letter, true)
	k.SeeNo("Hide keyboard")
}

// stop ends the turn, and goes back to Home.
func (k *talk) stop() {
	k.Screenshot(fmt.Sprint("working-", k.Look().Size.X))
	k.Tap("Stop")
	k.SeeNo("is working")
	k.waitForChat(func(chat wire.Chat) bool { return !chat.Working })
	if session := k.sessions()[0]; session.State != wire.Detached {
		k.t.Errorf("the session is %s, though its terminal was never shown", session.State)
	}
	k.Tap("Back, and keep it running")
}

func TestAFingerAloneAnswersSteersAndStopsCodex(t *testing.T) {
	d := newDesk(t)
	model := d.home.InstallCodex()
	d.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	k := d.openTalk(model, "codex -s read-only -a on-request", "Yes, proceed")

	for _, round := range talkSizes {
		letter := round.letter
		never := make(chan struct{})
		model.On("allow-job-"+letter, testrig.Escalate(allowedCommand(letter), "It writes outside the sandbox."))
		model.On("deny-job-"+letter, testrig.Escalate(deniedCommand(letter), "It writes outside the sandbox."))
		model.On("patch-job-"+letter, testrig.Patch("*** Add File: tides-"+letter+"\n+high\n+low"))
		model.On("ask-job-"+letter, testrig.Question("Which harbour?", "Lagos "+letter, "Sagres "+letter))
		model.On(`a`+letter+`\nb`, testrig.Step{Text: "The **first** half, and then the second", Until: never})
		model.On("q"+letter, testrig.Step{Text: "Turning round " + letter + " and never arriving", Until: never})

		d.Resize(round.size)
		k.answerRequests(letter)
		k.heard(`\"answer\":\"Sagres ` + letter)
		k.sendThreeLines(letter)
		d.See("The first half")
		k.steer(letter)
		d.See("Turning round " + letter)
		k.stop()
		k.terminalShows("interrupted", true)
		k.waitForChat(lastSaid("Stopped"))
	}
	k.keepDraft("qk")
}

// keepDraft begins a prompt from a recent one. That must outlive the window and the helper, but not the session.
func (k *talk) keepDraft(recent string) {
	k.Tap("Resume")
	k.Tap("Add to the prompt")
	k.Tap(recent)
	stored := filepath.Join(k.home.ArchyHome, "state", "drafts", "session-"+k.session+".json")
	testrig.Eventually(k.t, func() error {
		_, err := os.Stat(stored)
		return err
	})
	k.Kill()
	k.must(k.helper().Stop(k.t.Context()))
	if draft, err := k.helper().Draft(k.t.Context(), "blog"); err != nil || draft.Text != recent {
		k.t.Errorf("the draft is %q (%v)", draft, err)
	}

	k.home.Archy("session", "end", "blog", "--yes")
	k.home.Archy("session", "forget", "blog")
	if _, err := os.Stat(stored); err == nil {
		k.t.Error("the draft has outlived its session")
	}
}

func TestAFingerAloneAnswersSteersAndStopsClaudeCode(t *testing.T) {
	d := newDesk(t)
	model := d.home.InstallClaude()
	const state = `{"hasCompletedOnboarding": true, "theme": "dark",
		"projects": {%q: {"hasTrustDialogAccepted": true}}}`
	d.home.Write(".claude.json", fmt.Sprintf(state, d.path("Work")))
	k := d.openTalk(model, "claude --permission-mode default", "Do you want to")
	d.Tap("Resume")
	d.Tap("Chat")
	d.See("Answer Claude Code from here?")
	d.Tap("Yes")
	d.SeeNo("from here?")
	d.Tap("Back, and keep it running")

	for _, round := range talkSizes {
		letter := round.letter
		tides := map[string]any{"file_path": d.path("Work/tides-" + letter), "content": "high\nlow\n"}
		question := map[string]any{
			"question": "Which harbour?", "header": "Harbour", "multiSelect": false,
			"options": []map[string]string{
				{"label": "Lagos " + letter, "description": "East"},
				{"label": "Sagres " + letter, "description": "West"},
			},
		}
		asking := testrig.Tool{Name: "AskUserQuestion", Input: map[string]any{"questions": []any{question}}}
		model.UseOn("allow-job-"+letter, testrig.Bash(allowedCommand(letter)))
		model.UseOn("deny-job-"+letter, testrig.Bash(deniedCommand(letter)))
		model.UseOn("patch-job-"+letter, testrig.Tool{Name: "Write", Input: tides})
		model.UseOn("ask-job-"+letter, asking)

		d.Resize(round.size)
		k.answerRequests(letter)
		k.heard(`\"Which harbour?\"=\"Sagres ` + letter)
		k.waitForChat(lastSaid(testrig.ModelAnswer))

		// Claude Code takes up a prompt that steers it once the model has answered the last.
		release := k.holdModel()
		k.sendThreeLines(letter)
		k.steer(letter)
		d.See("Queued")
		release()
		k.heard(`"q` + letter)
		k.waitForChat(lastSaid(testrig.ModelAnswer))

		release = k.holdModel()
		k.prompt("slow-job-" + letter)
		k.heard("slow-job-" + letter)
		k.stop()
		k.terminalShows("esc to interrupt", false)
		release()
	}
}

func (k *talk) holdModel() (release func()) {
	release = sync.OnceFunc(k.model.Hold())
	k.t.Cleanup(release)
	return release
}
