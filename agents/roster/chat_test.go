package roster_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// startCodex types `codex` with some flags in the default workspace, and waits until it takes prompts.
func (d *desk) startCodex(flags string) string {
	d.t.Helper()
	session, err := d.client.Create(d.t.Context(), wire.NewSession{Program: []string{"bash", "-lic", "codex " + flags}})
	d.must(err)
	d.chat(session.ID, func(chat wire.Chat) bool { return chat.Closed == "" })
	return session.ID
}

// path returns a file of the default workspace.
func (d *desk) path(name string) string { return filepath.Join(d.Dir, "Work", name) }

func (d *desk) say(id, text string) {
	d.t.Helper()
	d.must(d.client.Say(d.t.Context(), id, wire.Prompt{Text: text}))
}

// chat waits until a session's conversation is as wanted.
func (d *desk) chat(id string, wanted func(wire.Chat) bool) (chat wire.Chat) {
	d.t.Helper()
	testrig.Eventually(d.t, func() (err error) {
		chat, err = d.client.Chat(d.t.Context(), wire.ChatRequest{Session: id})
		if err != nil || !wanted(chat) {
			screen, _ := d.client.Capture(d.t.Context(), id)
			return fmt.Errorf("the chat is %+v (%w), and the terminal shows:\n%s", chat, err, screen)
		}
		return nil
	})
	return chat
}

// showsLine waits until the list gives a session this last line.
func (d *desk) showsLine(id, want string) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		list, err := d.client.Sessions(d.t.Context())
		shows := func(s wire.Session) bool { return s.ID == id && s.LastLine == want }
		if !slices.ContainsFunc(list, shows) {
			return fmt.Errorf("the sessions are %+v (%w), want the last line %q", list, err, want)
		}
		return nil
	})
}

func endsWith(text string) func(wire.Chat) bool {
	return func(chat wire.Chat) bool {
		return len(chat.Messages) > 0 && strings.Contains(chat.Messages[len(chat.Messages)-1].Text, text)
	}
}

// finish waits for the end of the turn whose last words are the model's usual ones.
func (d *desk) finish(id string) wire.Chat {
	d.t.Helper()
	return d.chat(id, func(chat wire.Chat) bool { return !chat.Working && endsWith(testrig.ModelAnswer)(chat) })
}

// ask waits until the one request that waits holds some text.
func (d *desk) ask(text string) (ask wire.Ask) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		asks, err := d.client.Asks(d.t.Context())
		if err != nil || len(asks) != 1 || !strings.Contains(asks[0].Detail, text) {
			return fmt.Errorf("the requests are %+v (%w), want one with %q", asks, err, text)
		}
		ask = asks[0]
		return nil
	})
	return ask
}

func (d *desk) killHelper() { d.helperKiller()() }

// helperKiller returns a function that kills the helper that is running now, and waits until it has gone.
func (d *desk) helperKiller() func() {
	status, err := d.client.Status(d.t.Context())
	d.must(err)
	helper, _ := proc.Read(status.PID)
	return func() {
		helper.Signal(syscall.SIGKILL)
		_ = helper.Wait(d.t.Context()) // It fails only when the test is over.
	}
}

// exits runs a command that must end with a status, and returns what it printed.
func (d *desk) exits(status int, args ...string) string {
	d.t.Helper()
	command := d.Command(args...)
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		d.t.Fatalf("archy %q exited with %d, want %d: %s", args, got, status, output)
	}
	return string(output)
}

func (d *desk) wantFile(name, want string) {
	d.t.Helper()
	if got, _ := os.ReadFile(d.path(name)); string(got) != want {
		d.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func TestCodexsRequestsAreAnsweredFromOutsideAndItsTerminalAgrees(t *testing.T) {
	d := newDesk(t)
	d.model.On("first job", testrig.Escalate("echo 'one\u202e' > one.txt", "To count."))
	d.model.On("second job", testrig.Escalate("echo two > two.txt", "To count on."))
	d.model.On("a patch", testrig.Patch("*** Add File: tide.txt\n+in\n+out"))
	d.model.On("a colour", testrig.Question("Which colour?", "Blue", "Red"))
	id := d.startCodex("-s read-only -a on-request")
	viewer := d.view(id)

	d.say(id, "first job")
	first := d.ask("one.txt")
	if first.Detail != "echo 'one<U+202E>' > one.txt" || first.Reason != "To count." || first.Folder != d.path("") {
		t.Errorf("the card is %+v", first)
	}
	viewer.See("Yes, proceed")
	d.killHelper()
	if asks, err := d.client.Asks(t.Context()); err != nil || len(asks) != 1 || asks[0].ID != first.ID {
		t.Fatalf("a new helper's first answer is %+v (%v), want %s", asks, err, first.ID)
	}
	d.exits(2, "agent", "answer", first.ID, "perhaps")
	d.exits(2, "agent", "answer", first.ID, "--text", "yes")
	d.exits(3, "agent", "answer", "nonsense", "allow")
	d.Archy("agent", "answer", first.ID, "allow")
	d.finish(id)
	d.wantFile("one.txt", "one\u202e\n")

	d.say(id, "second job")
	second := d.ask("two.txt")
	d.chat(id, func(chat wire.Chat) bool { return chat.Messages[len(chat.Messages)-1].Status == "Waiting for you" })
	d.exits(4, "agent", "answer", first.ID, "allow")
	inside := []string{"sh", "-c", `"$ARCHY_PROGRAM" agent answer "$0" allow; echo "status $?"; sleep 600`, second.ID}
	other, err := d.client.Create(t.Context(), wire.NewSession{Program: inside})
	d.must(err)
	d.view(other.ID).See("that is in no session. status 1")
	d.Archy("agent", "answer", second.ID, "deny")
	d.finish(id)
	d.wantFile("two.txt", "")

	d.say(id, "a patch")
	d.ask("tide.txt")
	d.killHelper()
	patch := d.ask("tide.txt")
	if len(patch.Edits) != 1 || patch.Edits[0].Added != 2 || patch.Edits[0].Lines[1].Spans.String() != "out" {
		t.Errorf("the patch's card is %+v", patch)
	}
	d.Archy("agent", "answer", patch.ID, "allow")
	d.finish(id)
	d.wantFile("tide.txt", "in\nout\n")

	d.say(id, "a colour")
	d.finish(id)
	d.killHelper()
	colour := d.ask("Which colour?")
	d.Archy("agent", "answer", colour.ID, colour.Choices[1].ID)
	d.heard(`\"answer\":\"Red\"`)
	d.exits(4, "agent", "answer", colour.ID, "--text", "Green")
	d.finish(id)
	if asks := d.Archy("agent", "asks", "--json"); strings.TrimSpace(asks) != "[]" {
		t.Errorf("these still wait: %s", asks)
	}
	if shown := viewer.Text(); strings.Contains(shown, "Yes, proceed") {
		t.Errorf("the terminal still asks:\n%s", shown)
	}
}

func TestCodexIsPromptedSteeredAndStoppedAndCanBeReadAfterwards(t *testing.T) {
	d := newDesk(t)
	d.model.On("slowly", testrig.Step{Text: "Half **way**, and all the rest", Until: make(chan struct{})})
	id := d.startCodex("")
	viewer := d.view(id)
	d.exits(4, "agent", "stop", id)
	d.exits(3, "agent", "say", id, "--file", d.path("missing.png"), "look")

	picture, err := os.Create(d.path("pic ture.png"))
	d.must(err)
	d.must(errors.Join(png.Encode(picture, image.NewGray(image.Rect(0, 0, 8, 8))), picture.Close()))
	say := d.Command("agent", "say", id, "--file", picture.Name(), "-")
	say.Stdin = strings.NewReader("!touch ran\r\n/quit\r\nthird line\r\n")
	d.must(say.Run())
	d.heard(`!touch ran\n/quit\nthird line`, "data:image/png;base64,")
	d.finish(id)
	viewer.See("third line")
	d.noCommandLineHolds("third line")

	d.say(id, "slowly")
	d.chat(id, func(chat wire.Chat) bool { return chat.Working && endsWith("Half **way**")(chat) })
	d.say(id, "change course")
	d.finish(id)
	d.showsLine(id, testrig.ModelAnswer)
	viewer.See("change course")

	d.say(id, "slowly again")
	d.chat(id, endsWith("Half **way**"))
	d.showsLine(id, "Half way, a")
	d.Archy("agent", "stop", id)
	d.chat(id, func(chat wire.Chat) bool { return !chat.Working })
	viewer.See("interrupted")
	d.showsLine(id, "Stopped")

	d.Archy("session", "end", id, "--yes")
	d.showsLine(id, "Stopped")
	var log []struct {
		Turn             int
		Role, Kind, Text string
	}
	d.must(json.Unmarshal([]byte(d.Archy("agent", "log", id, "--json")), &log))
	var said []string
	for _, entry := range log {
		if entry.Role == "user" {
			said = append(said, fmt.Sprint(entry.Turn, " ", entry.Text))
		}
	}
	want := []string{"1 !touch ran\n/quit\nthird line", "2 slowly", "2 change course", "3 slowly again"}
	if !slices.Equal(said, want) {
		t.Errorf("the owner said %q, want %q", said, want)
	}
	if _, err := os.Stat(d.path("ran")); err == nil {
		t.Error("a prompt ran as a command")
	}
	d.exits(4, "agent", "say", id, "anyone there?")
}

func TestPromptsFollowTheConversationOnScreenAndNameAnUnnamedSession(t *testing.T) {
	d := newDesk(t)
	id := d.startCodex("")
	viewer := d.view(id)
	named := func(want string) {
		t.Helper()
		testrig.Eventually(t, func() error {
			if session, err := d.client.Session(t.Context(), id); err != nil || session.Name != want {
				return fmt.Errorf("the session is called %q (%w), want %q", session.Name, err, want)
			}
			return nil
		})
	}
	d.say(id, "Mend the feed")
	first := d.finish(id).Conversation
	named("Mend the feed")
	d.Archy("session", "rename", "Work", "mine") // Its first name still finds it.

	viewer.Command("/new")
	d.chat(id, func(chat wire.Chat) bool { return chat.Conversation != first && len(chat.Messages) == 0 })
	d.say(id, "Something else")
	d.finish(id)

	viewer.Command("/resume " + first)
	viewer.See("› Mend the feed")
	d.killHelper()
	d.chat(id, func(chat wire.Chat) bool { return chat.Conversation == first })
	d.say(id, "and the archive")
	viewer.See("and the archive")
	named("mine")
}

// codexProcesses returns the home's app-servers, and all of its processes that belong to Codex.
func (d *desk) codexProcesses() (servers, all []proc.Process) {
	for _, p := range d.Processes() {
		args := p.Args()
		if slices.Contains(args, "app-server") && p.Name == "codex" {
			servers = append(servers, p)
		}
		if strings.HasPrefix(p.Name, "codex") || slices.Contains(args, "app-server") {
			all = append(all, p)
		}
	}
	return servers, all
}

func TestAKilledServerOrInterfaceLeavesNoProcessAndNoCard(t *testing.T) {
	for _, victim := range []string{"app-server", "--remote"} {
		t.Run(victim, func(t *testing.T) {
			d := newDesk(t)
			d.model.On("a job", testrig.Escalate("touch ran", "Why not?"))
			id := d.startCodex("-a on-request; exec sleep 600")
			d.say(id, "a job")
			ask := d.ask("touch ran")

			servers, all := d.codexProcesses()
			if len(servers) != 1 {
				t.Fatalf("the servers are %v, want one", servers)
			}
			address := servers[0].Args()[3]
			socket, err := os.Readlink(strings.TrimPrefix(address, "unix://"))
			d.must(err)
			for _, p := range all {
				if p.Name == "codex" && slices.Contains(p.Args(), victim) {
					p.Signal(syscall.SIGKILL)
				}
			}

			testrig.Eventually(t, func() error {
				if _, left := d.codexProcesses(); len(left) > 0 {
					return fmt.Errorf("%q is still running", left[0].Args())
				}
				return nil
			})
			d.await(id, func(a wire.SessionAgent) bool { return !a.Running && a.Conversation != "" })
			d.exits(4, "agent", "answer", ask.ID, "allow")
			d.wantFile("ran", "")
			if _, err := os.Stat(socket); err == nil {
				t.Errorf("%s was left behind", socket)
			}
		})
	}
}

func TestWhatOnlyTheTerminalCanAnswerGetsACardThatSaysSo(t *testing.T) {
	d := newDesk(t)
	d.model.On("a job", testrig.Escalate("touch ran", "Why not?"))
	program := []string{"bash", "-lic", "codex --search -a on-request 'a job'"}
	session, err := d.client.Create(t.Context(), wire.NewSession{Program: program})
	d.must(err)

	ask := d.ask("terminal")
	if ask.Kind != wire.TerminalAsk || ask.Session != session.ID {
		t.Errorf("the card is %+v", ask)
	}
	d.exits(2, "agent", "answer", ask.ID, "allow")
	if refusal := d.exits(4, "agent", "say", session.ID, "hello"); !strings.Contains(refusal, "--search") {
		t.Errorf("the refusal is %q", refusal)
	}
	d.view(session.ID).Press("Yes, proceed", "y")
	d.finish(session.ID)
	d.must(exec.Command("test", "-e", d.path("ran")).Run())
}
