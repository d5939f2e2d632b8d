// Package patch cuts text and Git's patches into lines that are fit to be drawn.
package patch

import (
	"fmt"
	"strings"
)

// longestLine spares the window a minified file.
const longestLine = 600

// Lines returns a text's lines, as valid UTF-8 without tabs.
func Lines(text string) []string {
	lines := strings.Split(strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(strings.ToValidUTF8(text, "\uFFFD")), "\n"), "\n")
	for i, line := range lines {
		if cut := fmt.Sprintf("%.*s", longestLine, line); cut != line {
			lines[i] = cut + "… (the line goes on)"
		}
	}
	return lines
}

// Line is a line of a patch, with its sign: f for a file's name, and otherwise Git's own.
type Line struct {
	Sign byte
	Text string
}

// Parse leaves out the headers that say nothing to a reviewer.
func Parse(patch string) (lines []Line) {
	inHunk := false
	for _, line := range Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHunk = false
			lines = append(lines, Line{'f', strings.Trim(line[max(strings.LastIndex(line, " b/")+len(" b/"), len("diff --git ")):], `"`)})
		case strings.HasPrefix(line, "@@"):
			inHunk, lines = true, append(lines, Line{'@', line})
		case inHunk && line != "":
			lines = append(lines, Line{line[0], line})
		case line != "" && !strings.HasPrefix(line, "index ") && !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ "):
			lines = append(lines, Line{'@', line}) // A mode, a rename, or a binary file.
		}
	}
	return lines
}
