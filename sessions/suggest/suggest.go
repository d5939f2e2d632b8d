// Package suggest finishes what the owner is typing, from the shell's history, a folder's files and
// recent prompts. It only reads: nothing that is typed is kept.
package suggest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

const (
	maxItems = 8
	// Whole lines leave room for the words and files that come after them.
	maxLines = 3
	// A longer line could not be checked in the room that a suggestion has.
	maxLineBytes = 200
)

// list gathers suggestions, each once.
type list []wire.Suggestion

func (l *list) add(label, rest string) {
	known := slices.ContainsFunc(*l, func(s wire.Suggestion) bool { return s.Rest == rest })
	if !known && len(*l) < maxItems && rest != "" && plain(label) && plain(rest) {
		*l = append(*l, wire.Suggestion{Label: label, Rest: rest})
	}
}

// addLines offers the first lines that start with what has been typed.
func (l *list) addLines(typed string, lines []string) {
	limit := len(*l) + maxLines
	for _, line := range lines {
		rest, matches := strings.CutPrefix(line, typed)
		if matches && len(*l) < limit && len(line) <= maxLineBytes && !holdsSecret(line) {
			l.add(line, rest)
		}
	}
}

// plain refuses text that would do more than insert itself if it were typed, or that hides what it says.
func plain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// holdsSecret errs on the side of yes, since a suggestion is shown unasked on a screen that others may see.
func holdsSecret(line string) bool {
	if agents.Scrub(line) != line {
		return true
	}
	lower := strings.ToLower(line)
	signs := []string{"--pass", "--token", "--secret", "-key ", "sshpass", "chpasswd", "htpasswd", "password "}
	if slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) }) {
		return true
	}
	asksSudo := strings.Contains(line, "sudo -S")
	logsIn := strings.Contains(line, "curl") && (strings.Contains(line, " -u") || strings.Contains(line, " --user"))
	opensDatabase := (strings.Contains(line, "mysql") || strings.Contains(line, "mariadb")) &&
		strings.Contains(line, " -p")
	return asksSudo || logsIn || opensDatabase || strings.Contains(lower, "passphrase")
}
