package sessions

import (
	"slices"
	"strings"
	"unicode"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
	"archipelago-terminal/sessions/internal/tmux"
)

// lastLineOf returns the last line of output in the active pane. An agent has none, and neither has
// a program that fills the screen, since their last line is only a status bar.
func lastLineOf(snapshot tmux.Snapshot) string {
	active := slices.IndexFunc(snapshot.Panes, func(p tmux.Pane) bool { return p.Active })
	if active < 0 {
		return ""
	}
	pane := snapshot.Panes[active]
	if pane.Alternate || holdsAgent(pane) {
		return ""
	}
	atPrompt := pane.CursorCol > 0 && isInteractiveShell(inFront(pane.PID))
	return lastLine(snapshot.Tail, atPrompt)
}

// lastLine picks the last of some lines that says something. With atPrompt, the final one
// is known to be a shell's prompt, with anything that has been typed at it.
func lastLine(lines []string, atPrompt bool) string {
	isUpperHalf := false
	for i, line := range slices.Backward(lines) {
		isPrompt := atPrompt && i == len(lines)-1 || isBarePrompt(line)
		if !isPrompt && !isUpperHalf && strings.ContainsFunc(line, isWordCharacter) {
			return markup.Excerpt(line, wire.MaxLastLine)
		}
		isUpperHalf = isPrompt && isLowerHalf(line)
	}
	return ""
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isBarePrompt recognises the usual prompts by their last character, also those of another machine's shell.
func isBarePrompt(line string) bool {
	endsWith := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.HasSuffix(line, sign) })
	}
	namesAccount := strings.Contains(line, "@") && !strings.Contains(line, "<")
	return endsWith("$", "❯", " >", " #") || namesAccount && endsWith("#", ">", "%")
}

// isLowerHalf reports whether a prompt begins on the line above, as Starship's and Powerlevel10k's do.
func isLowerHalf(prompt string) bool {
	return strings.IndexAny(prompt, "❯╰└") == 0
}
