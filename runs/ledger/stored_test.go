package ledger

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// known returns the parts of a JSON value that another has too. Later versions may add fields.
func known(now, then any) any {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		kept := map[string]any{}
		for name, value := range then {
			kept[name] = known(fields[name], value)
		}
		return kept
	case []any:
		if items, _ := now.([]any); len(items) == len(then) && items != nil {
			for i := range items {
				items[i] = known(items[i], then[i])
			}
		}
	}
	return now
}

func storedLines(t *testing.T, file string) []string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// Each ledger of testdata/v1 was written by the first release, beside what its `run show --json` printed.
func TestLedgersOfTheFirstReleaseReadAsTheyDid(t *testing.T) {
	files, _ := filepath.Glob("testdata/v1/*.jsonl")
	kinds := map[string]bool{}
	for _, file := range files {
		lines := storedLines(t, file)
		r, err := Replay(lines)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		var now, then any
		shown, _ := json.Marshal(r.Run)
		printed, _ := os.ReadFile(strings.TrimSuffix(file, "l"))
		if json.Unmarshal(shown, &now) != nil || json.Unmarshal(printed, &then) != nil {
			t.Fatalf("%s has no report", file)
		}
		if diff := cmp.Diff(then, known(now, then)); diff != "" {
			t.Errorf("%s (-then +now):\n%s", file, diff)
		}
		for _, line := range lines {
			var stored struct{ Kind string }
			if json.Unmarshal([]byte(line), &stored) == nil {
				kinds[stored.Kind] = true
			}
		}
	}
	if len(kinds) != 18 {
		t.Errorf("the ledgers hold only these kinds of event: %v", kinds)
	}
}

func TestAPassAmongTheAgentsOwnFilesIsNotTrustedAtLanding(t *testing.T) {
	lines := storedLines(t, "testdata/v1/task.jsonl")
	for n, line := range lines {
		if !strings.Contains(line, `"synced"`) {
			continue
		}
		r, _ := Replay(lines[:n+1])
		if diff := cmp.Diff([]Step{{Do: RunCheck}}, Next(r)); diff != "" {
			t.Error(diff)
		}
		return
	}
	t.Error("the ledger has no landing")
}

func TestALedgerOfALaterVersionIsNotMisread(t *testing.T) {
	lines := storedLines(t, "testdata/v1/task.jsonl")
	r, err := Replay([]string{lines[0], `{"v":3,"kind":"pruned"}`})
	if r.Revision != 1 || err == nil || !strings.Contains(err.Error(), "a later Archipelago Terminal") {
		t.Errorf("got revision %d and %v", r.Revision, err)
	}
}
