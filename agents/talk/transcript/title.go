package transcript

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents"
	"archipelago-terminal/internal/markup"
)

const (
	// titleReach bounds the search. Claude Code writes its title again and again, so one is near the end.
	titleReach    = 256 << 10
	maxTitleRunes = 200
)

// Title returns the name that the agent or the owner gave a conversation, or "". home is the agent's config folder.
func Title(agent, home, logFile string) string {
	var title string
	switch agent {
	case agents.ClaudeName:
		title = claudeTitle(logFile)
	case agents.CodexName:
		title = codexTitle(home, logFile)
	}
	return markup.Visible(fmt.Sprintf("%.*s", maxTitleRunes, strings.Join(strings.Fields(title), " ")))
}

// claudeTitle prefers the owner's title to the model's.
func claudeTitle(logFile string) (title string) {
	eachLateLine(logFile, titleReach, func(line logLine) bool {
		switch gjson.Get(line.head(), "type").Str {
		case "custom-title":
			title = gjson.Get(line.text, "customTitle").Str
			return false
		case "ai-title":
			if title == "" {
				title = gjson.Get(line.text, "aiTitle").Str
			}
		}
		return true
	})
	return title
}

func codexTitle(home, logFile string) (title string) {
	eachLateLine(filepath.Join(home, "session_index.jsonl"), titleReach, func(line logLine) bool {
		id := gjson.Get(line.text, "id").Str
		if id != "" && strings.Contains(filepath.Base(logFile), id) {
			title = gjson.Get(line.text, "thread_name").Str
		}
		return title == ""
	})
	return title
}
