package agents

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"archipelago-terminal/internal/files/paths"
)

type codexAdapter struct{}

var codexDescription = Description{
	Name:         CodexName,
	Title:        "Codex",
	Program:      CodexName,
	Offered:      true,
	LocalModels:  true,
	HomeVariable: "CODEX_HOME",
	HomeFolder:   ".codex",
	LogFolders:   []string{"sessions", "archived_sessions"},
	Shared:       []string{"config.toml", "AGENTS.md", "hooks.json", "skills"},
	Bulk: []string{
		`"response_item"`, `"item_completed"`, `"world_state"`, `"compacted"`,
		`"thread_settings_applied"`, `"task_started"`,
	},
	SignIn:       []string{"login", "--device-auth"},
	Errands:      []string{"login", "logout", "mcp", "completion", "doctor", "features", "help", "--help", "--version"},
	Guarded:      []string{".git", ".agents", ".codex", ".aws"},
	UserSkills:   ".agents/skills",
	SystemSkills: "/etc/codex/skills",
}

func (codexAdapter) Describe() Description { return codexDescription }

// CodexHooks are the events that we ask Codex for. It has the owner review them before they run.
var CodexHooks = []string{"UserPromptSubmit", "PermissionRequest", "Stop"}

func (codexAdapter) Arguments(l Launch) (args []string) {
	if l.Hook != "" {
		for _, event := range CodexHooks {
			hook := fmt.Sprintf(`hooks.%s=[{hooks=[{type="command",command=%q,timeout=5}]}]`, event, l.Hook)
			args = append(args, "-c", hook)
		}
	}
	if l.Trust && !codexKnows(l.Home, l.Dir) {
		args = append(args, CodexTrustFlags(l.Dir)...)
	}
	if l.Resume != "" {
		// Without --cd, Codex offers the folder in its log first, which a restored home may not have.
		return append(args, "resume", "--cd", l.Dir, l.Resume)
	}
	if l.Prompt != "" {
		return append(args, "--", l.Prompt)
	}
	return args
}

// CodexTrustFlags have one launch of Codex trust a folder.
func CodexTrustFlags(dir string) []string {
	return []string{"-c", fmt.Sprintf(`projects={%q={trust_level="trusted"}}`, dir)}
}

func (codexAdapter) SessionCommand(program, localModel string, args []string) []string {
	return Codex{Path: program, LocalModel: localModel}.Command(args...)
}

// PromptRoute has the prompt typed, unless this Codex is too old to say when it is ready for that.
func (codexAdapter) PromptRoute(dirs paths.Dirs, program string) PromptRoute {
	if reportsReadiness(Codex{Path: program}.Version(context.Background(), dirs)) {
		return PromptTyped
	}
	return PromptByPointer
}

// codexKnows reports whether the owner has told Codex whether to trust a folder, or one above it.
// A config file that cannot be read may hold a refusal, so it counts as an answer.
func codexKnows(home, dir string) bool {
	text, err := os.ReadFile(filepath.Join(home, "config.toml"))
	if err != nil {
		return !os.IsNotExist(err)
	}
	var config struct{ Projects map[string]any }
	if err := toml.Unmarshal(text, &config); err != nil {
		return true
	}
	for ; config.Projects[dir] == nil; dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

// Present finds the conversations by the lock file that Codex holds open for each.
func (codexAdapter) Present(_ string, pids []int) (conversations []string, _ Signal) {
	for _, pid := range pids {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			file, _ := os.Readlink(descriptor)
			if filepath.Base(filepath.Dir(file)) == "thread-writer-locks" {
				conversations = append(conversations, strings.TrimSuffix(filepath.Base(file), ".lock"))
			}
		}
	}
	return conversations, Signal{}
}
