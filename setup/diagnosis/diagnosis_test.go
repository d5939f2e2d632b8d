package diagnosis_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"archipelago-terminal/setup/diagnosis"
	"archipelago-terminal/test/testrig"
)

func TestTheAgentGetsTheReportThatWasShown(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	model := home.InstallCodex()
	home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	// The log is as long as a report can be, since a prompt must carry that much.
	log := strings.Repeat(strings.Repeat("filler ", 60)+"\n", 100) +
		"the tide table is locked; key sk-proj-0123456789abcdef\n"
	home.Write(home.ArchyHome+"/state/helper.log", log)

	var shown struct{ Report string }
	if err := json.Unmarshal([]byte(home.Archy("diagnose", "--json")), &shown); err != nil {
		t.Fatal(err)
	}
	const line = "the tide table is locked; key [removed]"
	if !strings.Contains(shown.Report, line) || !strings.Contains(shown.Report, "] tmux: ") {
		t.Errorf("the report is\n%s", shown.Report)
	}
	if sessions := home.Archy("session", "list", "--json"); strings.TrimSpace(sessions) != "[]" {
		t.Errorf("without a yes, the sessions are %s", sessions)
	}

	home.Archy("diagnose", "--yes", "no", "tides", "today")
	client := home.Client()
	sessions, err := client.Sessions(t.Context())
	if err != nil || len(sessions) != 1 {
		t.Fatalf("after a yes, the sessions are %+v (%v)", sessions, err)
	}
	testrig.Eventually(t, func() error {
		if err := model.Heard("no tides today", line, "] tmux: ", "archipelago/SKILL.md"); err != nil {
			screen, _ := client.Capture(t.Context(), sessions[0].ID)
			return fmt.Errorf("%w, and the terminal shows:\n%s", err, screen)
		}
		return nil
	})
	if model.Heard("0123456789abcdef") == nil {
		t.Error("the key reached the model")
	}
	if _, err := os.Stat(home.Dir + "/.agents/skills/archipelago/SKILL.md"); err != nil {
		t.Error(err)
	}
}

func TestSecretsAreRemovedBeforeAnythingIsCut(t *testing.T) {
	key := "-----BEGIN OPENSSH PRIVATE KEY-----\n" + strings.Repeat("hidden\n", 100) +
		"-----END OPENSSH PRIVATE KEY-----"
	lines := []string{
		key, "Cookie: session=hidden", "Authorization: Basic hidden", "password=hidden", "sftp://me:hidden@nas/x",
		"tried hidden tide", "pass\x1b[1mword: hidden", "the disk is slow",
	}
	report := diagnosis.Report([]diagnosis.Section{{Title: "Log", Lines: lines}, {Title: "Empty"}}, "hidden tide")
	if strings.Contains(report, "hidden") || !strings.HasSuffix(report, "the disk is slow") {
		t.Errorf("the report is\n%s", report)
	}
}
