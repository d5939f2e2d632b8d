package attempt

import (
	"fmt"
	"strings"

	"archipelago-terminal/internal/process/child"

	"archipelago-terminal/internal/pattern"
)

// A shell's statuses for a program that it cannot run, and for one that it cannot find.
const (
	statusCannotRun = 126
	statusNotFound  = 127
)

var (
	// shellMissed is how dash, Bash and env name a program that they cannot find.
	shellMissed = pattern.New(`(?m)([^\s:'‘’]+)['’]?: (?:(?:command )?not found|No such file or directory)$`)
	// toolMissed are the last words of programs that exit with a status of their own when they cannot find another.
	toolMissed = []pattern.Pattern{
		pattern.New(`(?m)([^\s:]+): (?:(?:command )?not found|No such file or directory)\n` +
			`(?:make.*\n)*make.*Error 127\n(?:make.*\n)*\z`),
		pattern.New(`(?m)^\S*python[\d.]*: No module named (pytest|tox|nox)\n\z`),
		pattern.New("(?m)^error: Failed to spawn: `([^`]+)`\n.*No such file.*\n\\z"),
	}
	versionMissed = pattern.New(`(?m)^mise ERROR +(.*)`)
	// machineFault is a failure to prepare that no change to the project would mend.
	machineFault = pattern.New(`(?i)ENOTFOUND|EAI_AGAIN|ECONNRE(FUSED|SET)|ETIMEDOUT|ENETUNREACH|ENOSPC` +
		`|\bE401\b|dial tcp|dns error|could(n't| not) resolve host|failure in name resolution` +
		`|no space left|certificate`)

	// toolchains has the name by which setup installs each program.
	toolchains = map[string]string{
		"node": "node", "npm": "node", "npx": "node", "go": "go", "cargo": "rust", "rustc": "rust",
		"python": "python", "python3": "python", "uv": "python", "bun": "bun", "deno": "deno",
		"ruby": "ruby", "bundle": "ruby", "php": "php", "mix": "elixir", "java": "java", "zig": "zig",
		"dotnet": "dotnet",
	}
)

// whyNotStarted returns the cause and the cure if a failed command never got as far as judging the project.
// The flag is the one that replaces the command.
func whyNotStarted(r *Result, flag string) string {
	replace := fmt.Sprintf("or resume with another %s.", flag)
	program := missingProgram(r)
	if toolchains[program] != "" {
		return fmt.Sprintf("%s was not found. Install it with `archy dev setup %s` and resume, %s",
			program, toolchains[program], replace)
	}
	if program != "" {
		return fmt.Sprintf("%s was not found. Install it, or have --prepare do so, and resume, %s", program, replace)
	}
	if complaint := versionMissed().FindStringSubmatch(r.Output); complaint != nil {
		return fmt.Sprintf("mise says: %s. Run `mise install` in the project and resume, %s",
			child.LastLine(complaint[1]), replace)
	}
	if r.ExitCode == statusCannotRun || r.ExitCode == statusNotFound {
		return fmt.Sprintf("it ended with status %d (%s). Mend that and resume, %s",
			r.ExitCode, child.LastLine(r.Output), replace)
	}
	return ""
}

func missingProgram(r *Result) string {
	if missed := shellMissed().FindAllStringSubmatch(r.Output, -1); missed != nil && r.ExitCode == statusNotFound {
		return missed[len(missed)-1][1]
	}
	for _, lastWords := range toolMissed {
		if match := lastWords().FindStringSubmatch(r.Output); match != nil {
			return match[1]
		}
	}
	return ""
}

// complaintOf returns the line that best says why a command failed. Package managers end with advice, so
// the first line that calls itself an error and says more than a code is better than the last.
func complaintOf(output string) string {
	for line := range strings.Lines(output) {
		if strings.Contains(strings.ToLower(line), "err") && len(strings.Fields(line)) > 4 {
			return child.LastLine(line)
		}
	}
	return child.LastLine(output)
}
