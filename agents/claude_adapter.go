package agents

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
)

// ClaudeName is Claude Code's program.
const ClaudeName = "claude"

type claudeAdapter struct{}

var claudeDescription = Description{
	Name:         ClaudeName,
	Title:        "Claude Code",
	Program:      ClaudeName,
	HomeVariable: "CLAUDE_CONFIG_DIR",
	HomeFolder:   ".claude",
	XDGFolder:    "claude",
	LogFolders:   []string{"projects"},
	StateFolder:  "sessions",
	Shared:       []string{"settings.json", "CLAUDE.md", "skills"},
	Bulk:         []string{`"role":"user"`, `"attachment":`},
	SignIn:       []string{"auth", "login"},
	Errands:      []string{"auth", "mcp", "doctor", "update", "--help", "--version"},
}

func (claudeAdapter) Describe() Description { return claudeDescription }

// ClaudeHooks are the events that we ask Claude Code for.
var ClaudeHooks = []string{"UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop", "StopFailure"}

func (claudeAdapter) Arguments(l Launch) (args []string) {
	if l.Hook != "" || l.RequestHook != "" {
		args = append(args, "--settings", claudeHookSettings(l))
	}
	if l.Trust {
		trustForClaude(l.Home, l.Dir)
	}
	if l.Resume != "" {
		return append(args, "--resume", l.Resume)
	}
	if l.Prompt != "" {
		return append(args, "--", l.Prompt)
	}
	return args
}

func (claudeAdapter) SessionCommand(program, _ string, args []string) []string {
	return append([]string{program}, args...)
}

func (claudeAdapter) PromptRoute(paths.Dirs, string) PromptRoute { return PromptOnInput }

// requestHookSeconds lets a request wait for weeks. In milliseconds it still fits a JavaScript timer.
const requestHookSeconds = 2_000_000

// claudeHookSettings returns, as JSON, the settings that have Claude Code call our hooks.
func claudeHookSettings(l Launch) string {
	hooks := map[string]any{}
	on := func(event string, handler map[string]any) {
		hooks[event] = []any{map[string]any{"hooks": []any{handler}}}
	}
	command := map[string]any{"type": "command", "command": l.Hook}
	if l.Hook != "" {
		for _, event := range ClaudeHooks {
			on(event, command)
		}
	}
	if l.RequestHook != "" {
		on(
			"PermissionRequest",
			map[string]any{"type": "command", "command": l.RequestHook, "timeout": requestHookSeconds},
		)
	}
	settings := map[string]any{"hooks": hooks}

	// Only a status line is told how much of the allowance is used. We never replace the owner's.
	ownersFiles := []string{
		l.Home + "/settings.json",
		l.Dir + "/.claude/settings.json",
		l.Dir + "/.claude/settings.local.json",
	}
	if l.Hook != "" && !slices.ContainsFunc(ownersFiles, hasStatusLine) {
		settings["statusLine"] = command
	}
	encoded, _ := json.Marshal(settings) // It holds only plain values.
	return string(encoded)
}

func hasStatusLine(file string) bool {
	settings, _ := os.ReadFile(file)
	return gjson.GetBytes(settings, "statusLine").Exists()
}

// trustForClaude records a folder as trusted, unless Claude Code already has a record of it.
// If that fails, Claude Code asks the owner.
func trustForClaude(home, dir string) {
	file := filepath.Join(home, ".claude.json")
	user, _ := os.UserHomeDir()
	if home == filepath.Join(user, claudeDescription.HomeFolder) {
		file = home + ".json"
	}
	file, _ = filepath.EvalSymlinks(file)
	stored, err := os.ReadFile(file)
	if err != nil {
		return
	}

	var state map[string]json.RawMessage
	if err := json.Unmarshal(stored, &state); err != nil || state == nil {
		return
	}
	projects := map[string]json.RawMessage{}
	if state["projects"] != nil {
		if err := json.Unmarshal(state["projects"], &projects); err != nil {
			return
		}
	}
	if projects == nil || projects[dir] != nil {
		return
	}

	projects[dir] = json.RawMessage(`{"hasTrustDialogAccepted":true}`)
	state["projects"], _ = json.Marshal(projects)
	stored, _ = json.MarshalIndent(state, "", "  ")
	_ = renameio.WriteFile(file, stored, 0o600)
}

var claudeStatuses = map[string]wire.Attention{"busy": wire.Working, "waiting": wire.NeedsYou, "idle": wire.Finished}

// Present reads the file that Claude Code keeps for each of its processes.
func (claudeAdapter) Present(home string, pids []int) ([]string, Signal) {
	for _, pid := range pids {
		file := filepath.Join(home, claudeDescription.StateFolder, fmt.Sprint(pid, ".json"))
		stored, _ := os.ReadFile(file)
		info, err := os.Stat(file)
		if err != nil {
			continue
		}
		conversation := gjson.GetBytes(stored, "sessionId").Str
		status := gjson.GetBytes(stored, "status").Str
		return []string{conversation}, Signal{Attention: claudeStatuses[status], At: info.ModTime()}
	}
	return nil, Signal{}
}

// ReadHook takes from the input of a hook or a status line only what the helper may know.
func ReadHook(input []byte) wire.AgentEvent {
	if name := gjson.GetBytes(input, "hook_event_name").Str; name != "" {
		return wire.AgentEvent{Name: name}
	}

	var found Findings
	for name, minutes := range map[string]int{"five_hour": 300, "seven_day": 10080} {
		window := gjson.GetBytes(input, "rate_limits."+name)
		used := window.Get("used_percentage")
		if used.Type != gjson.Number {
			continue
		}
		found.Read(wire.Window{
			Limit:      ClaudeName,
			Minutes:    minutes,
			Percent:    used.Num,
			ResetsAt:   time.Unix(window.Get("resets_at").Int(), 0),
			ObservedAt: time.Now(),
		})
	}
	return wire.AgentEvent{Name: "StatusLine", Windows: found.Windows}
}
