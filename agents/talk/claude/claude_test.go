package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
)

func cardFor(folder, tool, input, suggestions string) card {
	const form = `{"cwd":%q,"tool_name":%q,"tool_input":%s,"permission_suggestions":[%s]}`
	return newCard(1, request{Input: fmt.Appendf(nil, form, folder, tool, input, suggestions)})
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestACardShowsAllThatIsAskedOrLeavesItToTheTerminal(t *testing.T) {
	folder := t.TempDir()
	write(t, folder+"/a.txt", "x\ny\nx\n")
	write(t, folder+"/dos.txt", "x\r\ny\r\n")
	write(t, folder+"/big.txt", strings.Repeat("x", talk.MaxAskBytes+1))
	const terminal = "It is asking something in its terminal"
	for _, c := range []struct{ tool, input, want string }{
		{"Bash", `{"command":"ls\u202e"}`, "Run this command? ls<U+202E>"},
		{"Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`, "Run this command outside its sandbox? ls"},
		{"Bash", `{"command":"ls","as":"root"}`, `Use Bash? { "command": "ls", "as": "root" }`},
		{"Bash", `{"command":"` + strings.Repeat("x", talk.MaxAskBytes) + `"}`, terminal},
		{"ExitPlanMode", `{}`, "It has a plan for you to approve"},
		{"Write", `{"file_path":"new.txt","content":"n"}`, "Create this file? +n"},
		{"Write", `{"file_path":"a.txt","content":"y\n"}`, "Change this file? -x y -x"},
		{"Write", `{"file_path":"big.txt","content":""}`, terminal},
		{"Write", `{"file_path":"/dev/zero","content":""}`, terminal},
		{"Edit", `{"file_path":"a.txt","old_string":"y","new_string":""}`, "Change this file? x -y x"},
		{"Edit", `{"file_path":"dos.txt","old_string":"x\ny","new_string":"x\nz"}`, "Change this file? x -y +z"},
		{"Edit", `{"file_path":"a.txt","old_string":"“q”","new_string":"r"}`, "Change this file? -“q” +r"},
		{"Edit", `{"file_path":"a.txt","old_string":"q","new_string":"r","replace_all":true}`, terminal},
		{
			"MultiEdit", `{"file_path":"a.txt","edits":[{"old_string":"x","new_string":"z","replace_all":true}]}`,
			"Change this file? -x +z y -x +z",
		},
	} {
		ask := cardFor(folder, c.tool, c.input, "").ask
		got := ask.Title
		for _, line := range ask.Lines {
			got += " " + strings.TrimSpace(line.String())
		}
		for _, edit := range ask.Edits {
			for _, line := range edit.Lines {
				got += " " + map[wire.DiffKind]string{wire.AddedLine: "+", wire.RemovedLine: "-"}[line.Kind]
				got += line.Spans.String()
			}
		}
		if got != c.want || (ask.Kind == wire.TerminalAsk) != (len(ask.Choices) == 0) {
			t.Errorf("%s %.80s is shown as %q with %d choices, want %q", c.tool, c.input, got, len(ask.Choices), c.want)
		}
	}
}

func TestALastingChoiceAllowsWhatItSaysAndOnlyForTheSession(t *testing.T) {
	c := cardFor("/w", "Bash", `{"command":"npm test"}`, `{"type":"setMode","mode":"bypassPermissions"},
		{"type":"addRules","behavior":"allow","destination":"userSettings","other":1,
		 "rules":[{"toolName":"Bash","ruleContent":"npm test *"}]}`)
	want := []wire.AskChoice{{
		ID: "session", Label: "Allow for this session", Lasting: true,
		Detail: "Claude Code uses Bash on “npm test *” without asking, until it quits.",
	}}
	if diff := cmp.Diff(want, c.ask.Choices[3:]); diff != "" {
		t.Error(diff)
	}
	told, _ := c.instruction(wire.AskAnswer{Choices: []string{"session"}})
	const decision = `{"behavior":"allow","updatedPermissions":[{"behavior":"allow","destination":"session",` +
		`"rules":[{"ruleContent":"npm test *","toolName":"Bash"}],"type":"addRules"}]}`
	if string(told.Decision) != decision {
		t.Errorf("Claude Code is told %s", told.Decision)
	}
}

func TestTheLogSaysWhoDecidedThisCallAndNotAnEarlierOneLikeIt(t *testing.T) {
	const (
		call = `{"type":"assistant","timestamp":"2026-01-01T00:00:0%[1]dZ","message":{"content":[` +
			`{"type":"tool_use","id":"c%[1]d","name":"Edit","input":{"file_path":"a.txt"}}]}}` + "\n"
		result = `{"type":"user","timestamp":"2026-01-01T00:00:0%dZ",%s"message":{"content":[` +
			`{"type":"tool_result","tool_use_id":"c%d"}]}}` + "\n"
		started = `{"type":"call-started","timestamp":"2026-01-01T00:00:06Z",` +
			`"name":"Edit","input":{"file_path":%q}}` + "\n"
	)
	earlier := fmt.Sprintf(call, 1) + fmt.Sprintf(result, 2, "", 1) + fmt.Sprintf(call, 3)
	for later, want := range map[string]string{
		"":                            "{false false false}",
		fmt.Sprintf(started, "b.txt"): "{false false false}",
		fmt.Sprintf(started, "a.txt"): "{true true false}",
		fmt.Sprintf(result, 6, `"permissionDecision":{"source":"user_temporary"},`, 3):           "{true true true}",
		fmt.Sprintf(result, 6, `"toolDenialKind":"permission-rule",`, 3):                         "{true false false}",
		fmt.Sprintf(result, 6, `"toolDenialKind":"user-rejected","toolDenialByPerson":true,`, 3): "{true false true}",
	} {
		log := filepath.Join(t.TempDir(), "log.jsonl")
		write(t, log, earlier+later)
		const input = `{"transcript_path":%q,"tool_name":"Edit",` +
			`"tool_input":{"file_path":"/w/a.txt","replace_all":false}}`
		held := request{Input: fmt.Appendf(nil, input, log), Began: time.Date(2026, 1, 1, 0, 0, 4, 0, time.UTC)}
		if got := fmt.Sprint(held.verdict()); got != want {
			t.Errorf("after %s the verdict is %s, want %s", later, got, want)
		}
	}
}

func TestOnlyTheLocksHolderIsTheHelper(t *testing.T) {
	lock := flock.New(filepath.Join(t.TempDir(), "helper.lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	if !holdsLock(os.Getpid(), lock.Path()) || holdsLock(os.Getppid(), lock.Path()) {
		t.Error("the holder was refused, or another process was taken for it")
	}
	lock.Close()
	if holdsLock(os.Getpid(), lock.Path()) {
		t.Error("a process that has let go is still taken for the holder")
	}
}

func TestTheComposerIsToldFromDialogsAndHints(t *testing.T) {
	for _, c := range []struct {
		screen string
		column int
		want   composer
	}{
		{"❯ earlier\n───\n❯\u00a0\n───\n  hints", 2, composer{shown: true}},
		{"───\n❯\u00a0\x1b[7mP\x1b[0;2mress up\n───", 2, composer{shown: true}},
		{"───\n❯\u00a0my\n  draft\n───", 2, composer{shown: true, text: "mydraft"}},
		{"  draft stashed\n─── Name ─\n❯\u00a0/a \x1b[2mhint\n───", 5, composer{true, "/ahint", true}},
		{"─── ↑ 9 more ─\n  end\n───", 5, composer{shown: true, text: "end"}},
		{"───\n Proceed?\n ❯ 1. Yes\n───", 1, composer{}},
		{"───\n!\u00a0ls\n───", 4, composer{}},
		{"$ ", 2, composer{}},
	} {
		if got := readComposer(strings.Split(c.screen, "\n"), c.column); got != c.want {
			t.Errorf("%q is read as %+v, want %+v", c.screen, got, c.want)
		}
	}
}

func FuzzPromptsAreTypedAsSmallHarmlessPieces(f *testing.F) {
	f.Add("a.PNG\n\n\n\n\x1b[201~\r" + strings.Repeat("é", 600))
	f.Add("\u00a0\t!ls")
	f.Fuzz(func(t *testing.T, prompt string) {
		text, err := typed(wire.Prompt{Text: prompt})
		if err != nil {
			return
		}
		cut := pieces(text)
		if strings.Join(cut, "") != text || strings.ContainsAny(text[:1], "!/") {
			t.Errorf("%q is typed as %q", prompt, cut)
		}
		for _, piece := range cut {
			isSmall := len(piece) < maxPieceBytes+utf8.UTFMax && strings.Count(piece, "\n") <= maxPieceLineBreaks
			if !isSmall || strings.ContainsAny(piece, "\x1b\r") || strings.Contains(strings.ToLower(piece), ".png") {
				t.Errorf("%q is pasted", piece)
			}
		}
	})
}

func FuzzCard(f *testing.F) {
	f.Add("AskUserQuestion", `{"questions":[{"question":"Q\u001b","options":[{"label":"a"}]}]}`, "")
	f.Add("Bash", `{"command":"ls"}`, `{"type":"addDirectories","directories":["/\u202e"]}`)
	f.Fuzz(func(t *testing.T, tool, input, suggestions string) {
		c := cardFor("/nonexistent", tool, input, suggestions)
		if !json.Valid(c.request.Input) {
			return
		}
		shown := c.ask.Title + c.ask.Detail + c.ask.Reason
		for _, choice := range c.ask.Choices {
			c.instruction(wire.AskAnswer{Choices: []string{choice.ID}})
			shown += choice.Label + choice.Detail
		}
		if strings.ContainsAny(shown, "\x1b\r\u202e") {
			t.Errorf("the card shows %q", shown)
		}
	})
}

func TestADenialThatTheLogDoesNotShowIsNoSuccess(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log.jsonl")
	write(t, log, "")
	held := request{Input: fmt.Appendf(nil, `{"transcript_path":%q,"tool_name":"Bash","tool_input":{}}`, log)}
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	if err := confirm(impatient, held, false); !errors.Is(err, errDenialUnconfirmed) {
		t.Errorf("a denial gave %v", err)
	}
	// A call that was allowed leaves no trace while it runs.
	if err := confirm(impatient, held, true); err != nil {
		t.Errorf("an allowance gave %v", err)
	}
}
