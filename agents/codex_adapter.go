package agents

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type codexAdapter struct{}

var codexDescription = Description{
	Name: CodexName, Title: "Codex", Program: CodexName, HomeVariable: "CODEX_HOME", HomeFolder: ".codex",
	LogFolders: []string{"sessions", "archived_sessions"}, Shared: []string{"config.toml", "AGENTS.md", "hooks.json", "skills"},
	Bulk:   []string{`"response_item"`, `"item_completed"`, `"world_state"`, `"compacted"`, `"thread_settings_applied"`, `"task_started"`},
	SignIn: []string{"login", "--device-auth"}, Errands: []string{"login", "logout", "mcp", "completion", "doctor", "features", "help", "--help", "--version"},
}

func (codexAdapter) Describe() Description { return codexDescription }

// CodexHooks are the events that we ask Codex for. It has the owner review them before they run.
var CodexHooks = []string{"UserPromptSubmit", "PermissionRequest", "Stop"}

func (codexAdapter) Arguments(l Launch) (args []string) {
	for _, event := range CodexHooks {
		if l.Hook != "" {
			args = append(args, "-c", fmt.Sprintf(`hooks.%s=[{hooks=[{type="command",command=%q,timeout=5}]}]`, event, l.Hook))
		}
	}
	if l.Trust && !codexKnows(l.Home, l.Dir) {
		args = append(args, "-c", fmt.Sprintf(`projects={%q={trust_level="trusted"}}`, l.Dir))
	}
	if l.Resume != "" {
		// Without --cd, Codex offers the folder in its log first, which a restored home may not have.
		return append(args, "resume", "--cd", l.Dir, l.Resume)
	} else if l.Prompt != "" {
		return append(args, "--", l.Prompt)
	}
	return args
}

// codexKnows reports whether Codex has an answer for a folder or one above it. A file that cannot be read may hold a refusal.
func codexKnows(home, dir string) bool {
	var config struct{ Projects map[string]any }
	text, err := os.ReadFile(filepath.Join(home, "config.toml"))
	if !os.IsNotExist(err) && cmp.Or(err, toml.Unmarshal(text, &config)) != nil {
		return true
	}
	for ; config.Projects[dir] == nil; dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

// Present goes by the lock that Codex holds on each conversation that it writes.
func (codexAdapter) Present(_ string, pids []int) (conversations []string, _ Signal) {
	for _, pid := range pids {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			if file, _ := os.Readlink(descriptor); filepath.Base(filepath.Dir(file)) == "thread-writer-locks" {
				conversations = append(conversations, strings.TrimSuffix(filepath.Base(file), ".lock"))
			}
		}
	}
	return conversations, Signal{}
}
