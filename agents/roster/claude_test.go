package roster_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// newClaudeDesk types `claude`, in the mode in which it asks about everything.
func newClaudeDesk(t *testing.T, prepare func(*desk)) (d *desk, id string) {
	d = newDesk(t)
	d.model = d.InstallClaude()
	prepare(d)
	program := []string{"bash", "-lic", "claude --permission-mode default; exec bash"}
	session, err := d.client.Create(t.Context(), wire.NewSession{Program: program})
	d.must(err)
	return d, session.ID
}

func (d *desk) trustForClaude() {
	const state = `{"hasCompletedOnboarding": true, "theme": "dark",
		"projects": {%q: {"hasTrustDialogAccepted": true}}}`
	d.Write(".claude.json", fmt.Sprintf(state, d.path("")))
}

func isOpen(chat wire.Chat) bool { return chat.Closed == "" }

// requestHooks returns the hooks that hold a request.
func (d *desk) requestHooks() (hooks []proc.Process) {
	for _, p := range d.Processes() {
		if args := p.Args(); len(args) == 3 && args[1] == "hook" && args[2] == "request" {
			hooks = append(hooks, p)
		}
	}
	return hooks
}

// finishClaude waits for the end of a turn, and of its hooks.
func (d *desk) finishClaude(id string) {
	d.t.Helper()
	d.finish(id)
	testrig.Eventually(d.t, func() error {
		if hooks := d.requestHooks(); len(hooks) > 0 {
			return fmt.Errorf("these hooks still wait: %v", hooks)
		}
		return nil
	})
}

// answerAsStranger sends the waiting hook a decision, as any process of the account could. It returns the reply.
func (d *desk) answerAsStranger() string {
	hook := d.requestHooks()[0]
	conn, err := net.Dial("unix", fmt.Sprintf("/proc/%d/cwd/request-%[1]d.sock", hook.PID))
	d.must(err)
	defer conn.Close()
	fmt.Fprintln(conn, `{"step":0,"decision":{"behavior":"allow"}}`)
	reply, _ := io.ReadAll(conn) // The hook hangs up.
	return string(reply)
}

func toolCall(name, input string, args ...any) testrig.Tool {
	call := testrig.Tool{Name: name}
	if err := json.Unmarshal(fmt.Appendf(nil, input, args...), &call.Input); err != nil {
		panic(err)
	}
	return call
}

func TestClaudeCodesRequestsAreAnsweredFromOutsideOnceTheOwnerAgrees(t *testing.T) {
	d, id := newClaudeDesk(t, func(d *desk) { d.Write("Work/tide.txt", "low\nebb\nlow\n") })
	viewer := d.view(id)
	d.ask("Open the terminal")
	d.exits(4, "agent", "say", id, "too soon")
	viewer.Choose("❯ No, exit", "❯ Yes, I trust this")
	d.chat(id, isOpen)
	d.showsLine(id, "")

	// A yes applies to the request that is already waiting, and a no takes it back.
	d.model.UseOn("first job", testrig.Bash("sh -c 'echo one' >one.txt"), testrig.Bash("sh -c 'echo two' >two.txt"))
	d.say(id, "first job")
	viewer.See("Do you want to proceed?")
	d.ask("Open the terminal")
	d.chat(id, func(chat wire.Chat) bool { return chat.Offer == wire.Hooks })
	d.must(d.client.Consent(t.Context(), wire.Hooks, true))
	first := d.ask("one.txt")
	d.showsLine(id, "$ sh -c 'echo one' >one.txt")
	d.must(d.client.Consent(t.Context(), wire.Hooks, false))
	d.exits(4, "agent", "answer", first.ID, "allow")
	d.must(d.client.Consent(t.Context(), wire.Hooks, true))

	if reply := d.answerAsStranger(); reply != "" {
		t.Errorf("the hook told a stranger: %s", reply)
	}
	d.exits(4, "agent", "say", id, "1")
	d.noCommandLineHolds("one.txt")
	d.killHelper()
	if asks, err := d.client.Asks(t.Context()); err != nil || len(asks) != 1 || asks[0].ID != first.ID {
		t.Fatalf("a new helper's first answer is %+v (%v), want %s", asks, err, first.ID)
	}
	d.Archy("agent", "answer", first.ID, "allow")
	second := d.ask("two.txt")
	d.exits(4, "agent", "answer", first.ID, "allow")
	d.Archy("agent", "answer", second.ID, "deny")
	d.finishClaude(id)
	d.wantFile("one.txt", "one\n")
	d.wantFile("two.txt", "")

	d.model.UseOn("edit please",
		toolCall("Read", `{"file_path": %q}`, d.path("tide.txt")),
		toolCall("Edit", `{"file_path": "tide.txt", "old_string": "ebb", "new_string": "flood"}`),
		toolCall("Write", `{"file_path": %q, "content": "new"}`, d.path("new.txt")),
		toolCall("AskUserQuestion", `{"questions": [
			{"question": "Which sizes?", "header": "Size", "multiSelect": true, "options": [%s, %s]},
			{"question": "Which colour?", "header": "Colour", "multiSelect": false, "options": [%[1]s, %s]}]}`,
			`{"label": "S", "description": "Small"}`, `{"label": "L", "description": "Large"}`))
	d.say(id, "edit please")
	edit := d.ask("tide.txt")
	if lines := edit.Edits[0].Lines; len(lines) != 4 || lines[2].New != 2 || lines[2].Spans.String() != "flood" {
		t.Errorf("the edit's card is %+v", edit)
	}
	d.Archy("agent", "answer", edit.ID, "edits")
	sizes := d.ask("Which sizes?")
	d.must(d.client.AnswerAsk(t.Context(), sizes.ID, wire.AskAnswer{Choices: []string{"2", "1"}}))
	d.killHelper()
	d.exits(4, "agent", "answer", sizes.ID, "1")
	d.Archy("agent", "answer", d.ask("Which colour?").ID, "--text", "Teal")
	d.heard(`\"Which sizes?\"=\"S, L\"`, `\"Which colour?\"=\"Teal\"`)
	d.finishClaude(id)
	d.wantFile("tide.txt", "low\nflood\nlow\n")
	d.wantFile("new.txt", "new")

	// These two dialogs are queued together, so Claude Code's status never shows that the first has closed.
	d.Write("a.txt", "a")
	d.Write("b.txt", "b")
	read := func(name string) testrig.Tool {
		return toolCall("Read", `{"file_path": %q}`, filepath.Join(d.Dir, name))
	}
	d.model.UseOn("two reads", read("a.txt"), read("b.txt"))
	d.say(id, "two reads")
	testrig.Eventually(t, func() error {
		if asks, err := d.client.Asks(t.Context()); len(asks) != 2 {
			return fmt.Errorf("the requests are %+v (%w), want both", asks, err)
		}
		return nil
	})
	viewer.Press("1 of 2", "\r")
	last := d.ask(".txt")
	d.Archy("agent", "answer", last.ID, "stop")
	d.chat(id, func(chat wire.Chat) bool { return !chat.Working })

	d.model.UseOn("tide please", testrig.Bash("npm run tide"), testrig.Bash("npm run tide"))
	d.say(id, "tide please")
	d.Archy("agent", "answer", d.ask("npm run tide").ID, "session")
	d.finishClaude(id)
	d.wantFile(".claude/settings.local.json", "")

	viewer.Type("/rename Tide tables")
	viewer.Press("❯\u00a0/rename Tide tables", "\r")
	testrig.Eventually(t, func() error {
		if session, err := d.client.Session(t.Context(), id); session.Name != "Tide tables" {
			return fmt.Errorf("the session is called %q (%w)", session.Name, err)
		}
		return nil
	})
}

func TestClaudeCodeIsPromptedSteeredAndStoppedWithoutHooks(t *testing.T) {
	d, id := newClaudeDesk(t, func(d *desk) {
		d.trustForClaude()
		d.must(d.client.Consent(t.Context(), wire.Hooks, false))
	})
	viewer := d.view(id)
	d.chat(id, isOpen)
	d.noCommandLineHolds("hook request")
	d.exits(4, "agent", "stop", id)
	for _, command := range []string{"!touch ran", " \n/clear", "exit"} {
		d.exits(2, "agent", "say", id, command)
	}

	picture, err := os.Create(d.path("pic ture.png"))
	d.must(err)
	d.must(errors.Join(png.Encode(picture, image.NewGray(image.Rect(0, 0, 8, 8))), picture.Close()))
	// An attachment lies outside the workspace, and must be read without a request.
	var photo bytes.Buffer
	d.must(jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 8, 8)), nil))
	attached, err := d.client.Upload(t.Context(), wire.Upload{Session: id, Path: "photo.jpg", Attachment: true}, &photo)
	d.must(err)
	viewer.Type("my own draft")
	viewer.See("my own draft")
	long := "Use logo.png\n!touch ran\n/clear\n\n" + strings.Repeat("é tide", 300) + "\nsee @pic \\"
	d.Archy("agent", "say", id, "--file", picture.Name(), "--file", attached.Path, "\x1b[201~\r"+long)
	long = "<U+001B>[201~<U+000D>" + long
	chat := d.finish(id)
	sent := chat.Messages[0]
	if sent.Text != long || !slices.Equal(sent.Files, []string{picture.Name(), attached.Path}) {
		t.Errorf("Claude Code was given %q with %q", sent.Text, sent.Files)
	}
	d.heard(`"media_type":"image/png"`, `"media_type":"image/jpeg"`, `!touch ran\n/clear`)
	if d.model.Heard("my own draft") == nil {
		t.Error("the model was given the draft")
	}
	viewer.See("❯\u00a0my own draft")

	d.model.UseOn("job please", testrig.Bash("touch ran"))
	release := sync.OnceFunc(d.model.Hold())
	defer release()
	d.say(id, "job please")
	d.heard("job please")
	d.say(id, "change course")
	d.chat(id, func(chat wire.Chat) bool { return chat.Working && endsWith("change course")(chat) })
	release()
	d.ask("Open the terminal")
	d.Archy("agent", "stop", id)
	d.heard("change course")
	d.finish(id)
	d.showsLine(id, testrig.ModelAnswer)

	release = sync.OnceFunc(d.model.Hold())
	defer release()
	d.say(id, "slowly")
	d.Archy("agent", "stop", id)
	d.chat(id, func(chat wire.Chat) bool { return !chat.Working })
	if _, err := os.Stat(d.path("ran")); err == nil {
		t.Error("a prompt ran a command, or approved one")
	}
}

// In each round the window's client, the command line and the terminal all answer one request, each after its
// own delay, while the helper is killed. A late answer from the round before joins in.
