package screen

import (
	"os"
	"strings"
	"testing"
)

// A recording is a program's output at 80x24, with pageEnd wherever it waited for a key.
const pageEnd = "\x1b_page\x1b\\"

// recordings gives, for each, a text that one of its pages shows.
var recordings = map[string]string{
	"tmux":                 "[0] 0:sh*",
	"neovim":               "new 中 line",
	"htop":                 "├─ sleep 99",
	"lazygit":              "Unstaged changes",
	"codex":                "hello 中文 🙂",
	"vttest-cursor":        "The screen should be cleared",
	"vttest-screen":        "Test of WRAP AROUND mode setting",
	"vttest-insert-delete": "Screen accordion test",
}

func readPages(t testing.TB, name string) []string {
	t.Helper()
	recording, err := os.ReadFile("testdata/" + name + ".rec")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(recording), pageEnd), pageEnd)
}
