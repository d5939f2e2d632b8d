//go:build soak

package soak

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// conversation is the real Codex, which asks to add one numbered line to a file in each turn. So a request
// that was lost, or an answer that counted twice, shows in that file. Each request waits through a kill.
type conversation struct {
	t       *testing.T
	home    *testrig.Home
	client  *client.Client
	model   *testrig.Model
	session wire.Session

	turns int
	want  string // What the file should hold.
}

func startConversation(t *testing.T, home *testrig.Home) *conversation {
	c := &conversation{t: t, home: home, model: home.InstallCodex(), client: home.Client()}
	home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	project := home.Repository("logbook", map[string]string{"entries": "", ".gitignore": "upload\n"})
	settings, err := os.ReadFile(filepath.Join(home.Dir, ".codex/config.toml"))
	must(t, err)
	home.Write(".codex/config.toml", fmt.Sprintf("%s\n[projects.%q]\ntrust_level = 'trusted'\n", settings, project))

	program := []string{"bash", "-lic", "codex -s read-only -a on-request"}
	c.session, err = c.client.Create(t.Context(), wire.NewSession{Name: "logbook", Dir: project, Program: program})
	must(t, err)
	return c
}

// ask starts a turn, and leaves its request waiting.
func (c *conversation) ask() {
	c.awaitRest()
	c.turns++
	prompt := fmt.Sprintf("Write entry %d.", c.turns)
	c.model.On(prompt, testrig.Escalate(fmt.Sprintf("echo %d >>entries", c.turns), "It writes a file."))
	must(c.t, c.client.Say(c.t.Context(), c.session.ID, wire.Prompt{Text: prompt}))
	c.awaitRequest()
}

// answer denies every fourth request. It allows the others, and then undoes and redoes their turn.
func (c *conversation) answer() {
	before := c.want
	choice := "deny"
	if c.turns%4 != 0 {
		choice = "allow"
		c.want += fmt.Sprintln(c.turns)
	}
	id := c.awaitRequest()
	must(c.t, c.client.AnswerAsk(c.t.Context(), id, wire.AskAnswer{Choices: []string{choice}}))
	again := c.client.AnswerAsk(c.t.Context(), id, wire.AskAnswer{Choices: []string{"allow"}})
	if wire.KindOf(again) != wire.Conflict {
		c.t.Fatalf("a second answer in turn %d gave %v", c.turns, again)
	}
	c.awaitRest()
	c.wantEntries("the answer", c.want)

	if choice == "allow" {
		c.undo(false)
		c.wantEntries("the undo", before)
		c.undo(true)
		c.wantEntries("the redo", c.want)
	}
	c.upload()
}

func (c *conversation) awaitRequest() (id string) {
	testrig.Eventually(c.t, func() error {
		asks, err := c.client.Asks(c.t.Context())
		if err != nil || len(asks) != 1 || !strings.Contains(asks[0].Detail, fmt.Sprintf("echo %d >>", c.turns)) {
			return fmt.Errorf("in turn %d the requests are %+v (%w)", c.turns, asks, err)
		}
		id = asks[0].ID
		return nil
	})
	return id
}

// awaitRest waits until the turn has ended, and its last snapshot has been taken.
func (c *conversation) awaitRest() {
	testrig.Eventually(c.t, func() error {
		chat, err := c.client.Chat(c.t.Context(), wire.ChatRequest{Session: c.session.ID})
		if err != nil || chat.Closed != "" || chat.Working {
			return fmt.Errorf("the chat is working: %t, and closed for %q (%w)", chat.Working, chat.Closed, err)
		}
		change, err := c.client.Change(c.t.Context(), wire.ChangeRequest{Subject: wire.Subject{Session: c.session.ID}})
		if err == nil && change.Working {
			return fmt.Errorf("turn %d is still open", c.turns)
		}
		return err
	})
}

func (c *conversation) undo(redo bool) {
	_, err := c.client.Undo(c.t.Context(), wire.UndoRequest{Session: c.session.ID, Redo: redo})
	must(c.t, err)
}

func (c *conversation) wantEntries(after, want string) {
	got, err := os.ReadFile(filepath.Join(c.session.Workspace, "entries"))
	if string(got) != want {
		c.t.Fatalf("after %s in turn %d the file holds %q (%v), want %q", after, c.turns, got, err, want)
	}
}

func (c *conversation) upload() {
	contents := bytes.Repeat([]byte(rand.Text()), 40_000)
	request := wire.Upload{Session: c.session.ID, Path: "upload", Replace: true}
	_, err := c.client.Upload(c.t.Context(), request, bytes.NewReader(contents))
	must(c.t, err)
	if stored, _ := os.ReadFile(filepath.Join(c.session.Workspace, "upload")); !bytes.Equal(stored, contents) {
		c.t.Fatalf("an upload of %d bytes left %d others", len(contents), len(stored))
	}
}

// check wants the agent that began the conversation, and nothing in the workspace but its edits.
func (c *conversation) check() {
	now, err := c.client.Session(c.t.Context(), c.session.ID)
	must(c.t, err)
	if now.PID == nil || *now.PID != *c.session.PID {
		c.t.Errorf("the conversation began as %+v, and is %+v", c.session, now)
	}
	if left := c.home.Git(c.session.Workspace, "status", "--porcelain"); strings.TrimSpace(left) != "M entries" {
		c.t.Errorf("Git finds %q in its workspace", left)
	}
}
