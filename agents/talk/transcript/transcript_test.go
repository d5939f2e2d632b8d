package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/fakelogs"
)

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func sample(t testing.TB, agent string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", agent+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func madeUp(t testing.TB, agent string, messages int) string {
	t.Helper()
	chat := fakelogs.Chat{
		Agent:     agent,
		Home:      t.TempDir(),
		ID:        "ab-1",
		Workspace: "/w",
		Messages:  messages,
		End:       time.Now(),
	}
	log, err := chat.Write()
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// readAll follows the pages to the start, and returns each message as a line.
func readAll(t testing.TB, agent, log string, request wire.ChatRequest) (lines []string) {
	t.Helper()
	for {
		messages, earlier, err := Page(agent, log, request)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range slices.Backward(messages) {
			line := fmt.Sprintf("%s %s %s %q", m.Turn, m.Role, m.Kind, m.Text)
			for _, edit := range m.Edits {
				line += fmt.Sprintf(" +%d-%d", edit.Added, edit.Removed)
			}
			rest := strings.Fields(m.Status + " " + m.Output + " " + strings.Join(m.Files, " "))
			lines = slices.Insert(lines, 0, strings.Join(append([]string{line}, rest...), " "))
		}
		if earlier == "" {
			return lines
		}
		request.Before = earlier
	}
}

var samples = map[string][]string{
	"codex": {
		`t1 user text "Fix the café's tides" /w/chart.png`,
		`t1 assistant plan "Why\n\n- [x] Read\n- [ ] **Don't guess**"`,
		`t1 assistant command "make test" Exit 2 failed`,
		`t1 assistant edit "Delete /w/a.txt\nMove /w/b.txt to /w/c.txt" +0-1 +1-1 Done`,
		`t1 assistant command "rm '<U+202E>x y'" Denied`,
		`t1 assistant notice "Stopped"`,
		`t2 user text "Blue"`,
		`t2 assistant text "It is **in**."`,
		`t2 assistant notice "Quota exceeded." Failed`,
	},
	"claude": {
		`t1 user text "Fix the café's tides" /w/my chart.png`,
		`t1 assistant command "make test" Exit 2 failed`,
		`t1 assistant edit "Edit /w/b.txt" +1-1 Done`,
		`t1 assistant edit "Add /w/new.txt" +2-0 Denied`,
		`t1 user text "Use UTC"`,
		`t1 assistant plan "- [x] Read"`,
		`t1 assistant tool "Size? S, L" Done`,
		`t1 assistant command "sleep 9" Not finished`,
		`t1 assistant notice "Stopped"`,
		`t2 user command "date" Friday`,
		`t2 user text "/model opus"`,
		`t2 assistant notice "You've hit your limit" Failed`,
		`t3 user text "Go on"`,
		`t3 assistant text "It is **in**."`,
		`t3 assistant tool "Read /w/b.txt" Running`,
		`t3 user text "And then stop" Queued`,
	},
}

func TestAConversationReadsTheSameInPagesOfAnySize(t *testing.T) {
	for agent, want := range samples {
		text := sample(t, agent)
		halfWritten := text + strings.SplitAfter(text, "\n")[2][:150]
		saved := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n\r\n")
		for _, text := range []string{text, halfWritten, saved} {
			log := write(t, filepath.Join(t.TempDir(), "log.jsonl"), text)
			for _, limit := range []int{0, 2, 3, 5} {
				if diff := cmp.Diff(want, readAll(t, agent, log, wire.ChatRequest{Limit: limit})); diff != "" {
					t.Fatalf("%s in pages of %d:\n%s", agent, limit, diff)
				}
			}
		}
	}
}

func TestSearchFindsWhatIsShownInAnyCase(t *testing.T) {
	for agent, all := range samples {
		log := filepath.Join("testdata", agent+".jsonl")
		for search, want := range map[string]int{"CAFÉ'S": 1, "neap": 1, "stopped": 1, "hidden": 0, "uuid": 0} {
			found := readAll(t, agent, log, wire.ChatRequest{Search: search, Limit: 1})
			if len(found) != want || want > 0 && !slices.Contains(all, found[0]) {
				t.Errorf("%s: %q finds %q", agent, search, found)
			}
		}
	}
}

func TestALongConversationLosesNoMessageBetweenPages(t *testing.T) {
	for agent := range samples {
		lines := readAll(t, agent, madeUp(t, agent, 1000), wire.ChatRequest{Limit: 77})
		if len(lines) != 1000 {
			t.Fatalf("%s: read %d messages of 1000", agent, len(lines))
		}
		for n, line := range lines {
			kind := []string{"user text", "assistant command", "assistant edit", "assistant text"}[n%4]
			if !strings.HasPrefix(line, fmt.Sprintf("turn-%d %s", n/4+1, kind)) ||
				strings.Contains(line, "Not finished") {
				t.Fatalf("%s: message %d is %s", agent, n, line)
			}
		}
	}
}

func codexSays(ordinal int, text string) string {
	const line = `{"ordinal":%d,"type":"event_msg","payload":{"type":"item_completed","turn_id":"t",` +
		`"item":{"type":"AgentMessage","id":"m%[1]d","content":[{"text":"%s"}]}}}` + "\n"
	return fmt.Sprintf(line, ordinal, text)
}

func TestAForkBeginsWithItsParentEvenOnceThatIsArchivedAndCompressed(t *testing.T) {
	home := t.TempDir()
	packer, _ := zstd.NewWriter(nil)
	packed := packer.EncodeAll([]byte(codexSays(1, "shared")+codexSays(2, "only the parent's")), nil)
	write(t, home+"/archived_sessions/rollout-1-aa.jsonl.zst", string(packed))
	meta := `{"type":"session_meta","payload":{"history_base":{"thread_id":"aa","end_ordinal_exclusive":2}}}` + "\n"
	fork := write(t, home+"/sessions/2026/01/02/rollout-2-bb.jsonl", meta+codexSays(3, "forked"))

	want := []string{`t assistant text "shared"`, `t assistant text "forked"`}
	if diff := cmp.Diff(want, readAll(t, "codex", fork, wire.ChatRequest{Limit: 1})); diff != "" {
		t.Error(diff)
	}
	if got := readAll(t, "codex", home+"/sessions/2026/01/01/rollout-1-aa.jsonl", wire.ChatRequest{}); len(got) != 2 {
		t.Errorf("by its first name, the parent has %q", got)
	}
}

func TestAHugeLineIsCutOrNamedAndTheRestIsRead(t *testing.T) {
	text := codexSays(1, "first") + codexSays(2, strings.Repeat("x", maxLineBytes*3/2)) +
		codexSays(3, strings.Repeat("y", 1<<20))
	messages, _, err := Page("codex", write(t, filepath.Join(t.TempDir(), "log.jsonl"), text), wire.ChatRequest{})
	if err != nil || len(messages) != 3 {
		t.Fatalf("got %d messages: %v", len(messages), err)
	}
	if messages[0].Text != "first" || messages[1].Text != tooLargeNotice ||
		!strings.Contains(messages[2].Text, "left out") {
		t.Errorf("got %.20q, %.50q and %.20q", messages[0].Text, messages[1].Text, messages[2].Text)
	}
}

func TestAPageThatWasNeverNamedIsRefused(t *testing.T) {
	for _, before := range []string{"x", "0.-4.0"} {
		if _, _, err := Page("codex", "testdata/codex.jsonl", wire.ChatRequest{Before: before}); err == nil {
			t.Errorf("%q was taken", before)
		}
	}
}

func TestALiveItemIsTheMessageThatTheLogWillHave(t *testing.T) {
	logged, _, _ := Page("codex", "testdata/codex.jsonl", wire.ChatRequest{})
	for index, item := range map[int]string{
		2: `{"type":"commandExecution","id":"e1","command":"/bin/bash -lc 'make test'","status":"failed",` +
			`"exitCode":2,"aggregatedOutput":"failed\n"}`,
		3: `{"type":"fileChange","id":"e2","status":"completed","changes":[` +
			`{"path":"/w/a.txt","kind":{"type":"delete"},"diff":"a\n"},{"path":"/w/b.txt",` +
			`"kind":{"type":"update","move_path":"/w/c.txt"},` +
			`"diff":"@@ -1 +1 @@\n-b\n+neap\n\n\nMoved to: /w/c.txt"}]}`,
		7: `{"type":"agentMessage","id":"m1","text":"It is **in**."}`,
	} {
		live, _ := CodexItem([]byte(item))
		live.Turn, live.At = logged[index].Turn, logged[index].At
		if diff := cmp.Diff(logged[index], live); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOnlyASystemShellIsTakenOffACommand(t *testing.T) {
	for line, want := range map[string]string{
		`/bin/bash -lc 'echo '"'"'a b'"'"`: `echo 'a b'`,
		`/bin/sh -c "echo \"\$x\" \n"`:     `echo "$x" \n`,
		`bash -lc ls`:                      `ls`,
		`./bash -lc ls`:                    "",
		`bash -lc ls;rm`:                   "",
		`bash -lc 'ls' 'x'`:                "",
		`bash -lc "$(rm x)"`:               "",
		`bash -lc 'ls`:                     "",
	} {
		if want == "" {
			want = line
		}
		if got := ShellCommand(line); got != want {
			t.Errorf("%s is shown as %s, want %s", line, got, want)
		}
	}
}

func TestTheOwnersTitleComesBeforeTheModels(t *testing.T) {
	home := t.TempDir()
	const models = `{"type":"ai-title","aiTitle":"Tide\ntables"}` + "\n"
	write(t, home+"/session_index.jsonl", `{"id":"aa","thread_name":"Neap"}`+"\n"+`{"id":"bb","thread_name":"B"}`+"\n")
	got := []string{
		Title("claude", home, write(t, home+"/a.jsonl", models)),
		Title("claude", home, write(t, home+"/b.jsonl", `{"type":"custom-title","customTitle":"Mine"}`+"\n"+models)),
		Title("claude", home, home+"/missing.jsonl"),
		Title("codex", home, "rollout-aa.jsonl"),
	}
	if diff := cmp.Diff([]string{"Tide tables", "Mine", "", "Neap"}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzPage(f *testing.F) {
	f.Add(sample(f, "codex"))
	f.Add(sample(f, "claude"))
	f.Fuzz(func(t *testing.T, text string) {
		log := write(t, filepath.Join(t.TempDir(), "log.jsonl"), text)
		for agent := range samples {
			messages, _, err := Page(agent, log, wire.ChatRequest{})
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range messages {
				if strings.ContainsAny(m.ID+m.Turn+m.Text+m.Output+strings.Join(m.Files, ""), "\x1b\r\u202e") {
					t.Errorf("%+v is not safe to draw", m)
				}
			}
		}
	})
}

// BenchmarkFirstPage empties the cache each time, so it measures opening a conversation.
func BenchmarkFirstPage(b *testing.B) {
	for _, agent := range []string{"codex", "claude"} {
		for _, messages := range []int{50, 5000} {
			b.Run(fmt.Sprint(agent, "/", messages), func(b *testing.B) {
				log := madeUp(b, agent, messages)
				for b.Loop() {
					rendered.newer, rendered.older = nil, nil
					if _, _, err := Page(agent, log, wire.ChatRequest{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
