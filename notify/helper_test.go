package notify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func TestTheHelperTellsOfARequestATurnsEndAndALimit(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	model := home.InstallCodex()
	home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"key"}`)
	model.On("secret plan", testrig.Escalate("touch secret-file", "A secret reason."))
	ntfy := testrig.ServeNtfy(t)
	home.Archy("notify", "enable", ntfy.URL+"/tides", "--long", "0s")
	helper := home.Client()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(helper.Looking(t.Context(), wire.Looking{Viewer: "phone", Gateway: "https://node.test:8444"}))

	session, err := helper.StartAgent(t.Context(), wire.NewAgent{Prompt: "the secret plan"})
	must(err)
	link := ntfy.Await(t, "Codex asks to run a command.").Click
	home.Archy("helper", "stop")
	home.Archy("notify", "test")
	home.Archy("agent", "answer", strings.TrimPrefix(link, "https://node.test:8444/#/ask/"), "allow")
	ntfy.Await(t, "Codex has finished.")
	model.Refuse("key", 429)
	home.Archy("agent", "say", session.ID, "once more")
	ntfy.Await(t, "Codex has used up its allowance.")

	if all := ntfy.Received(); len(all) != 4 || strings.Contains(fmt.Sprint(all), "secret") {
		t.Errorf("the phone has %+v", all)
	}
}

func TestAProgramsOwnNoticeArrivesFromAnyPane(t *testing.T) {
	testrig.OnEveryTmux(t, func(t *testing.T, tmux string) {
		t.Parallel()
		home := testrig.NewHome(t)
		bin := t.TempDir()
		if err := os.Symlink(tmux, filepath.Join(bin, "tmux")); err != nil {
			t.Fatal(err)
		}
		home.PrependPath(bin)
		ntfy := testrig.ServeNtfy(t)
		home.Archy("notify", "enable", ntfy.URL+"/tides", "--details")
		const script = `printf '\033]9;4;1;50\a\033]9;Built\a'; until [ -e ~/split ]; do sleep 0.05; done
			tmux split-window 'while printf "\033]777;notify;Tests;41 passed\033\\\\"; do sleep 0.2; done'; sleep 600`
		home.Archy("session", "new", "--name", "blog", "--", "sh", "-c", script)
		ntfy.Await(t, "blog: Built")
		home.Write("split", "")
		ntfy.Await(t, "blog: Tests: 41 passed")
		if shown := home.Archy("session", "show", "blog", "--json"); !strings.Contains(shown, `"recording": ""`) {
			t.Errorf("the session counts as recorded: %s", shown)
		}
	})
}
