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

	"archipelago-terminal/helper/wire"
)

// ClaudeName is Claude Code's program.
const ClaudeName = "claude"

type claudeAdapter struct{}

var claudeDescription = Description{
	Name: ClaudeName, Title: "Claude Code", Program: ClaudeName, HomeVariable: "CLAUDE_CONFIG_DIR", HomeFolder: ".claude",
	LogFolders: []string{"projects"}, StateFolder: "sessions", Shared: []string{"settings.json", "CLAUDE.md", "skills"},
	Bulk: []string{`"role":"user"`, `"attachment":`}, SignIn: []string{"auth", "login"}, Errands: []string{"auth", "mcp", "doctor", "update", "--help", "--version"},
}

func (claudeAdapter) Describe() Description { return claudeDescription }

// ClaudeHooks are the events that we ask Claude Code for.
var ClaudeHooks = []string{"UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop", "StopFailure"}

func (claudeAdapter) Arguments(l Launch) (args []string) {
	if l.Hook != "" {
		command, hooks := map[string]string{"type": "command", "command": l.Hook}, map[string]any{}
		for _, event := range ClaudeHooks {
			hooks[event] = []any{map[string]any{"hooks": []any{command}}}
		}
		settings := map[string]any{"hooks": hooks}
		if !slices.ContainsFunc([]string{l.Home + "/settings.json", l.Dir + "/.claude/settings.json", l.Dir + "/.claude/settings.local.json"}, hasStatusLine) {
			settings["statusLine"] = command // Only this is told the percentages.
		}
		encoded, _ := json.Marshal(settings) // It holds only strings.
		args = append(args, "--settings", string(encoded))
	}
	if l.Trust {
		trustForClaude(l.Home, l.Dir)
	}
	if l.Resume != "" {
		return append(args, "--resume", l.Resume)
	} else if l.Prompt != "" {
		return append(args, "--", l.Prompt)
	}
	return args
}

func hasStatusLine(file string) bool {
	settings, _ := os.ReadFile(file)
	return gjson.GetBytes(settings, "statusLine").Exists()
}

// trustForClaude adds a folder that Claude Code has never heard of to its own record. If it cannot, Claude Code asks.
func trustForClaude(home, dir string) {
	file := filepath.Join(home, ".claude.json")
	if user, _ := os.UserHomeDir(); home == filepath.Join(user, claudeDescription.HomeFolder) {
		file = home + ".json"
	}
	file, _ = filepath.EvalSymlinks(file)
	var state map[string]json.RawMessage
	projects := map[string]json.RawMessage{}
	stored, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(stored, &state) != nil || state == nil || state["projects"] != nil && json.Unmarshal(state["projects"], &projects) != nil {
		return
	}
	if projects != nil && projects[dir] == nil {
		projects[dir] = json.RawMessage(`{"hasTrustDialogAccepted":true}`)
		state["projects"], _ = json.Marshal(projects)
		stored, _ = json.MarshalIndent(state, "", "  ")
		_ = renameio.WriteFile(file, stored, 0o600)
	}
}

// Present reads the file that Claude Code keeps for each of its processes.
func (claudeAdapter) Present(home string, pids []int) ([]string, Signal) {
	for _, pid := range pids {
		file := filepath.Join(home, claudeDescription.StateFolder, fmt.Sprint(pid, ".json"))
		stored, _ := os.ReadFile(file)
		if info, err := os.Stat(file); err == nil {
			attention := map[string]wire.Attention{"busy": wire.Working, "waiting": wire.NeedsYou, "idle": wire.Finished}[gjson.GetBytes(stored, "status").Str]
			return []string{gjson.GetBytes(stored, "sessionId").Str}, Signal{Attention: attention, At: info.ModTime()}
		}
	}
	return nil, Signal{}
}

// ReadHook takes from a hook's or a status line's input all that the helper may know.
func ReadHook(input []byte) (event wire.AgentEvent) {
	if event.Name = gjson.GetBytes(input, "hook_event_name").Str; event.Name != "" {
		return event
	}
	var found Findings
	for name, minutes := range map[string]int{"five_hour": 300, "seven_day": 10080} {
		if window := gjson.GetBytes(input, "rate_limits."+name); window.Get("used_percentage").Type == gjson.Number {
			found.read(wire.Window{
				Limit: ClaudeName, Minutes: minutes, Percent: window.Get("used_percentage").Num, ResetsAt: time.Unix(window.Get("resets_at").Int(), 0), ObservedAt: time.Now(),
			})
		}
	}
	return wire.AgentEvent{Name: "StatusLine", Windows: found.Windows}
}
