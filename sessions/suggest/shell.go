package suggest

import (
	"strings"

	"archipelago-terminal/api/wire"
)

// promptEnds are the usual last characters of a shell's prompt.
const promptEnds = "$#%>❯➜λ»"

// Shell is one that waits at its prompt.
type Shell struct {
	Dir, Home string
	History   []string // Newest first.
}

// Suggest finishes a line as the terminal shows it, with the prompt at its start.
func (s Shell) Suggest(line string) []wire.Suggestion {
	items := list{}
	command, prompted := afterPrompt(line)
	if prompted {
		items.addLines(command, s.History)
	}
	// The first word is a program, and no file of the folder is run by its bare name.
	before, word := lastWord(command)
	isArgument := strings.TrimSpace(before) != "" || strings.Contains(word, "/")
	if isArgument && !strings.ContainsAny(command, "'\"`") {
		items.addFiles(s.Dir, s.Home, unescape(word), escape)
	}
	return items
}

// afterPrompt returns the whole line, and false, if no prompt is found in it.
func afterPrompt(line string) (command string, found bool) {
	for i, r := range line {
		rest := line[i+len(string(r)):]
		if strings.ContainsRune(promptEnds, r) && strings.HasPrefix(rest, " ") {
			return strings.TrimLeft(rest, " "), true
		}
	}
	return line, false
}

// lastWord splits a command before the word that is being typed.
func lastWord(command string) (before, word string) {
	start := 0
	for i := 0; i < len(command); i++ {
		switch {
		case command[i] == '\\':
			i++
		case strings.IndexByte(" =<>|;&(", command[i]) >= 0:
			start = i + 1
		}
	}
	return command[:start], command[start:]
}

func unescape(word string) string {
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(word)
}

// escape keeps a file's name one word, in which a shell expands nothing.
func escape(name string) string {
	var escaped strings.Builder
	for _, r := range name {
		if strings.ContainsRune(" !\"#$%&'()*;<=>?[\\]^`{|}~", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
