package agents

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/internal/pattern"
)

// Report is what an agent with no terminal has said of itself.
type Report struct {
	Conversation string   `json:"conversation"`
	Messages     []string `json:"messages"` // The last few.
	Error        string   `json:"error"`
	AtLimit      bool     `json:"at_limit"`
	SignedOut    bool     `json:"signed_out"`
}

func (r *Report) said(text string) string {
	story := Story{Messages: r.Messages}
	story.said("Agent", text)
	r.Messages = story.Messages
	return text
}

var (
	signedOut = pattern.New(`(?i)\b401\b|not (logged|signed) in|(log|sign) ?in again` +
		`|please run /?login|invalid api key`)
	codexLimit   = pattern.New(`(?i)hit your usage limit|quota exceeded`)
	genericLimit = pattern.New(`(?i)\b429\b|overloaded|\bquota\b|rate.?limit`)
)

// Failed takes the last words of an agent that exited with an error. Only those are matched,
// so an agent that merely talks about quotas is not taken to have hit its limit.
func (r *Report) Failed(words string) {
	if r.Error == "" {
		r.Error = Scrub(words)
	}
	r.SignedOut = r.SignedOut || !r.AtLimit && signedOut().MatchString(r.Error)
	r.AtLimit = r.AtLimit || genericLimit().MatchString(r.Error)
}

var bypasses = []string{
	"--dangerously-", "--allow-dangerously-", "danger-full-access", "bypassPermissions",
	"--full-auto", "--approve-for-me", "--always-approve", "--yolo",
}

// Bypass returns the first argument that would lift an agent's own guards, or "".
func Bypass(args []string) string {
	for _, arg := range args {
		if slices.ContainsFunc(bypasses, func(flag string) bool { return strings.Contains(arg, flag) }) {
			return arg
		}
	}
	return ""
}

// overriding are variables that would send an agent to another account or server than its login's.
var overriding = pattern.New(`^(ANTHROPIC_(API_KEY|AUTH_TOKEN|BASE_URL|CUSTOM_HEADERS)` +
	`|OPENAI_(API_KEY|BASE_URL|API_BASE)|CODEX_API_KEY|GEMINI_API_KEY` +
	`|GOOGLE_(API_KEY|CLOUD_PROJECT|GEMINI_BASE_URL|APPLICATION_CREDENTIALS)` +
	`|CLAUDECODE|CLAUDE_(CODE_\w*|EFFORT|PLUGIN_DATA))=`)

// CleanEnvironment returns the environment for work that nobody watches.
func CleanEnvironment(env []string) []string {
	kept := slices.DeleteFunc(slices.Clone(env), overriding().MatchString)
	return append(kept, "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS=0")
}

const gateSeconds = 10

// withModel returns the owner's flags, with a model in place of any that they name.
func withModel(flags []string, model string) (changed []string) {
	if model == "" {
		return flags
	}
	for i := 0; i < len(flags); i++ {
		if flags[i] == "--model" || flags[i] == "-m" {
			i++
		} else if !strings.HasPrefix(flags[i], "--model=") {
			changed = append(changed, flags[i])
		}
	}
	return append(changed, "--model="+model)
}

// Unattended keeps Codex's own sandbox on, which holds its commands to the worktree and the cache.
func (codexAdapter) Unattended(l Launch, flags []string) []string {
	args := []string{"exec", "--json", "-c", "check_for_update_on_startup=false"}
	args = append(args, withModel(flags, l.Model)...)
	args = append(args, "--cd", l.Dir, "-c", `default_permissions="archy-run"`, "-c", codexPermissions(l))
	if l.Hook != "" {
		args = append(args, "-c", codexGate(l.Hook))
	}
	return append(args, "-")
}

// codexPermissions let commands use the network, without which no test can listen on loopback.
// For that reason they may not read the credentials.
func codexPermissions(l Launch) string {
	rules := []string{fmt.Sprintf(`%q="deny"`, filepath.Join(l.Home, codexCredentials))}
	for _, folder := range append([]string{l.Cache}, l.Writable...) {
		rules = append(rules, fmt.Sprintf(`%q="write"`, folder))
	}
	return fmt.Sprintf(`permissions.archy-run={extends=":workspace",network={enabled=true},filesystem={%s}}`,
		strings.Join(rules, ","))
}

// codexGate trusts a hook for this launch alone, since `codex exec` silently skips one that nobody has reviewed.
func codexGate(command string) string {
	handler := map[string]any{"async": false, "command": command, "timeout": gateSeconds, "type": "command"}
	// Its keys are sorted, as Codex sorts them.
	hook, _ := json.Marshal(map[string]any{"event_name": "pre_tool_use", "hooks": []any{handler}})
	return fmt.Sprintf(`hooks={PreToolUse=[{hooks=[{type="command",command=%q,timeout=%d}]}],`+
		`state={"/<session-flags>/config.toml:pre_tool_use:0:0"={trusted_hash="sha256:%x"}}}`,
		command, gateSeconds, sha256.Sum256(hook))
}

func (codexAdapter) Narrate(raw []byte, r *Report) string {
	line := parse(raw)
	item := line.Get("item")
	switch line.Get("type").Str + " " + item.Get("type").Str {
	case "thread.started ":
		r.Conversation = text(line.Get("thread_id"))
	case "item.completed agent_message":
		return r.said(text(item.Get("text")))
	case "item.started command_execution":
		return "$ " + item.Get("command").Str
	case "item.completed command_execution":
		return item.Get("aggregated_output").Str
	case "item.completed file_change":
		return "Edited " + item.Get("changes.#.path").Raw
	case "error ":
		return line.Get("message").Str
	case "turn.failed ":
		r.Error = Scrub(text(line.Get("error.message")))
		r.AtLimit = codexLimit().MatchString(r.Error)
	}
	return ""
}

// Unattended allows every command, since nobody is there to approve one. The run's sandbox is what holds them.
func (claudeAdapter) Unattended(l Launch, flags []string) []string {
	args := slices.Concat(withModel(flags, l.Model), []string{
		"--print", "--output-format", "stream-json", "--verbose",
		"--allowedTools", "Bash", "--permission-mode", "acceptEdits",
	})
	settings := map[string]any{}
	if l.Hook != "" {
		handler := map[string]any{"type": "command", "command": l.Hook, "timeout": gateSeconds}
		gate := map[string]any{"hooks": []any{handler}}
		settings["hooks"] = map[string]any{"PreToolUse": []any{gate}}
	}
	if l.Wrapper != "" {
		// These settings outrank the project's own, which a command could write.
		settings["env"] = map[string]string{"CLAUDE_CODE_SHELL_PREFIX": l.Wrapper, "CLAUDE_CODE_SHELL": "/bin/bash"}
		settings["permissions"] = map[string]any{"deny": claudeLoginRules(l.Home)}
	}
	if len(settings) == 0 {
		return args
	}
	encoded, _ := json.Marshal(settings) // It holds only plain values.
	return append(args, "--settings", string(encoded))
}

// claudeLoginRules keep Claude Code's own file tools from its credentials. A full path starts with two slashes there.
func claudeLoginRules(home string) (rules []string) {
	for _, file := range []string{claudeCredentials, ClaudeStateFile} {
		path := "/" + filepath.Join(home, file)
		rules = append(rules, "Read("+path+")", "Edit("+path+")")
	}
	return rules
}

func (claudeAdapter) Narrate(raw []byte, r *Report) (words string) {
	switch line := parse(raw); line.Get("type").Str {
	case "system":
		r.Conversation = text(line.Get("session_id"))
	case "assistant":
		for _, block := range line.Get("message.content").Array() {
			if block.Get("type").Str == "tool_use" {
				subject := block.Get("input.command").Str + block.Get("input.file_path").Str
				words += block.Get("name").Str + " " + subject + "\n"
			} else {
				words += r.said(text(block.Get("text"))) + "\n"
			}
		}
	case "result":
		if line.Get("is_error").Bool() {
			r.Error = Scrub(text(line.Get("result")))
			r.AtLimit = line.Get("api_error").Str == "usage_limit_reached"
			r.SignedOut = line.Get("api_error_status").Int() == 401
		}
	}
	return words
}

// Unattended implements Adapter. The owner's command line must itself need no terminal.
func (c *Custom) Unattended(l Launch, flags []string) []string {
	return append(slices.Clone(flags), c.Arguments(l)...)
}

// TakesModel reports whether the owner's command line has a place for a model.
func (c *Custom) TakesModel() bool {
	return strings.Contains(strings.Join(slices.Concat(c.Command, c.Prompt), " "), "{model}")
}

// Narrate implements Adapter.
func (*Custom) Narrate(line []byte, r *Report) string { return r.said(string(line)) }

var patchedFile = pattern.New(`(?m)^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*?)\s*$`)

// Writes returns the files that a tool is about to write, given its hook's input. A shell command shows none.
func Writes(input []byte) (dir string, paths []string, understood bool) {
	call := parse(input)
	switch tool := call.Get("tool_input"); call.Get("tool_name").Str {
	case "":
		return "", nil, false
	case "apply_patch":
		for _, match := range patchedFile().FindAllStringSubmatch(tool.Get("command").Str, -1) {
			paths = append(paths, match[1])
		}
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		paths = []string{tool.Get("file_path").Str + tool.Get("notebook_path").Str}
	}
	return call.Get("cwd").Str, paths, gjson.ValidBytes(input)
}

// Denial is the reply by which a hook refuses a tool. Any other key in it would let the tool run.
func Denial(reason string) []byte {
	reply, _ := json.Marshal(map[string]any{"hookSpecificOutput": map[string]string{ // It holds only strings.
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
	}})
	return reply
}
