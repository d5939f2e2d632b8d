package codex

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A server keeps every conversation that its interface has opened, and does not say which one is on the screen.
// So we have Codex end its pane's title with that conversation's id. tmux hides this from the owner.

// titleIDLength is how much of the id a title has.
const titleIDLength = 29

// titleSetting returns the owner's choice of title, or else Codex's usual one, with the id added.
func titleSetting(home string) string {
	var config struct {
		TUI struct {
			Title *[]string `toml:"terminal_title"`
		}
	}
	text, _ := os.ReadFile(filepath.Join(home, "config.toml"))
	_ = toml.Unmarshal(text, &config) // Codex itself reports a file that cannot be read.

	parts := []string{"activity", "thread-name", "project"}
	if config.TUI.Title != nil {
		parts = *config.TUI.Title
	}
	if !slices.Contains(parts, "thread-id") {
		parts = append(parts, "thread-id")
	}
	list, _ := json.Marshal(parts) // A list of strings is the same in TOML.
	return "tui.terminal_title=" + string(list)
}

func titleNames(title, threadID string) bool {
	return strings.Contains(title, threadID[:min(len(threadID), titleIDLength)])
}
