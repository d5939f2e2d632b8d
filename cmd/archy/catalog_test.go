package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/test/testrig"
)

// commandsUnder asks the real program's help, and returns the commands that do something.
func commandsUnder(home *testrig.Home, path ...string) (found []string) {
	help := home.Archy(append(path, "--help")...)
	_, listing, isGroup := strings.Cut(help, "Available Commands:\n")
	if !isGroup || strings.Contains(help, "\nReads: ") {
		found = []string{strings.Join(path, " ")}
	}
	listing, _, _ = strings.Cut(listing, "\n\n")
	for line := range strings.Lines(listing) {
		if name := strings.Fields(line)[0]; name != "help" && !slices.Contains(path, "completion") {
			found = append(found, commandsUnder(home, append(slices.Clone(path), name)...)...)
		}
	}
	return found
}

func TestTheCatalogAndTheCommandsAgree(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	var entries []listed
	if err := json.Unmarshal([]byte(home.Archy("commands", "--json")), &entries); err != nil {
		t.Fatal(err)
	}
	var described []string
	for _, e := range entries {
		described = append(described, e.Name)
		lacksUndo := e.Undo == "" && !strings.HasPrefix(e.Changes, "Nothing")
		if e.Summary == "" || e.Reads == "" || lacksUndo || e.Available != (e.Machine == "any") ||
			!slices.Contains([]string{"none", "grant", "operator", "root"}, e.Privilege) {
			t.Errorf("the entry is incomplete: %+v", e)
		}
	}
	if diff := cmp.Diff(described, commandsUnder(home)); diff != "" {
		t.Errorf("(-catalog +program):\n%s", diff)
	}
}
