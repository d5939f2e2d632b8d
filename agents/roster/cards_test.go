package roster_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestARepositoryIsTrustedInTheTerminalAndThenLastingChoicesAndListsOfQuestionsWork(t *testing.T) {
	d := newDesk(t)
	d.Write("Work/.keep", "")
	d.must(exec.Command("git", "init", "--quiet", d.path("")).Run())
	d.model.On("scribble", testrig.Step{Script: testrig.Shell("touch scribbled")})
	d.model.On("twice", testrig.Escalate("touch first", "Once."), testrig.Escalate("touch first second", "Again."))
	d.model.On("interview", testrig.Step{Tool: "request_user_input", Arguments: `{"questions":[
		{"id":"size","header":"Size","question":"Which size?","options":[
			{"label":"Small","description":"Fits."},{"label":"Large","description":"Roomy."}]},
		{"id":"name","header":"Name","question":"Which name?","options":[
			{"label":"Tern","description":"A bird."},{"label":"Cove","description":"A place."}]}]}`})
	program := []string{"bash", "-lic", "codex --enable default_mode_request_user_input"}
	session, err := d.client.Create(t.Context(), wire.NewSession{Program: program})
	d.must(err)

	if trust := d.ask("terminal"); trust.Kind != wire.TerminalAsk {
		t.Errorf("the card is %+v", trust)
	}
	d.exits(4, "agent", "say", session.ID, "too soon")
	viewer := d.view(session.ID)
	viewer.Press("Trust and continue", "\r")
	d.chat(session.ID, func(chat wire.Chat) bool { return chat.Closed == "" })

	// As with Codex alone, the trust counts from the first conversation.
	d.say(session.ID, "scribble")
	d.finish(session.ID)
	if _, err := os.Stat(d.path("scribbled")); err != nil {
		t.Errorf("the sandbox is still read-only: %v", err)
	}

	d.say(session.ID, "twice")
	command := d.ask("touch first")
	i := slices.IndexFunc(command.Choices, func(choice wire.AskChoice) bool { return choice.Lasting })
	if i < 2 || !strings.Contains(command.Choices[i].Detail, "starts with “touch first”") {
		t.Fatalf("the choices are %+v", command.Choices)
	}
	d.Archy("agent", "answer", command.ID, command.Choices[i].ID)
	d.finish(session.ID)
	if _, err := os.Stat(d.path("second")); err != nil {
		t.Errorf("the second command did not run unasked: %v", err)
	}

	d.say(session.ID, "interview")
	size := d.ask("Which size?")
	viewer.See("Which size?")
	d.Archy("agent", "answer", size.ID, "2")
	d.exits(4, "agent", "answer", size.ID, "1")
	d.Archy("agent", "answer", d.ask("Which name?").ID, "--text", "Skerry")
	d.heard(`[\"Large\"]`, `[\"Skerry\"]`)
	d.finish(session.ID)
}

func TestWhatAKilledSandboxLeftMakesNoProjectOfAFolder(t *testing.T) {
	d := newDesk(t)
	d.must(os.MkdirAll(d.path(".git"), 0o700))
	d.must(os.MkdirAll(d.path(".codex"), 0o700))
	d.model.On("scribble", testrig.Step{Script: testrig.Shell("touch scribbled")})
	d.finish(d.start("scribble"))
	if _, err := os.Stat(d.path("scribbled")); err != nil {
		t.Errorf("the sandbox is read-only: %v", err)
	}
}

func TestAnotherVersionOfCodexRunsAloneAndSaysSo(t *testing.T) {
	d := newDesk(t)
	d.Write("new/codex", `#!/bin/sh
case $1 in --version) echo codex-cli 0.200.0; exit;; login) exit;; esac
echo "started with $*"; exec sleep 600`)
	d.PrependPath(filepath.Join(d.Dir, "new"))
	id := d.start("")
	d.view(id).See("started with -c check_for_update_on_startup=false --no-daemon")
	d.chat(id, func(chat wire.Chat) bool { return strings.Contains(chat.Closed, "another version") })
}

func TestACodexThatIsASessionsProgramTakesPrompts(t *testing.T) {
	d := newDesk(t)
	// The profile leaves our link first on PATH, as a node's does.
	d.Write(".bash_profile", "")
	session, err := d.client.Create(t.Context(), wire.NewSession{Program: []string{"codex"}})
	d.must(err)
	d.chat(session.ID, func(chat wire.Chat) bool { return chat.Closed == "" })
	d.say(session.ID, "hello")
	d.finish(session.ID)
}

func TestACodexThatPassedNoLauncherSaysSoWhateverItsPrompt(t *testing.T) {
	d := newDesk(t)
	agent := filepath.Join(filepath.Dir(d.Dir), "agents", "codex")
	session, err := d.client.Create(t.Context(), wire.NewSession{Program: []string{agent, "launch"}})
	d.must(err)
	d.chat(session.ID, func(chat wire.Chat) bool { return strings.Contains(chat.Closed, "was not started by") })
}

func TestCodexsGaugesAreRefreshedWithoutATurn(t *testing.T) {
	d := newDesk(t)
	if refusal := d.exits(1, "usage", "--refresh"); !strings.Contains(refusal, "signed in with ChatGPT") {
		t.Errorf("with a key, the refusal is %q", refusal)
	}

	const claims = `{"https://api.openai.com/auth":{"chatgpt_plan_type":"plus","chatgpt_account_id":"a"}}`
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".c2ln"
	d.Write(".codex/auth.json", fmt.Sprintf(`{"auth_mode":"chatgpt","last_refresh":"2099-01-01T00:00:00Z",
		"tokens":{"id_token":%q,"access_token":%[1]q,"refresh_token":"fake","account_id":"a"}}`, token))
	config, _ := os.ReadFile(d.Dir + "/.codex/config.toml")
	d.Write(".codex/config.toml", "chatgpt_base_url = 'http://127.0.0.1:18080/backend-api'\n"+string(config))
	d.model.Percent.Store(37)
	d.Archy("usage", "--refresh")

	usage, err := d.client.Usage(t.Context(), wire.UsageRequest{})
	d.must(err)
	if windows := usage.Accounts[0].Windows; len(windows) != 1 || windows[0].Percent != 37 || d.model.Requests() != 0 {
		t.Errorf("the windows are %+v, after %d requests to the model", windows, d.model.Requests())
	}
}
