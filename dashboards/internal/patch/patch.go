// Package patch cuts text and Git's patches into lines that are fit to be drawn.
package patch

import (
	"fmt"
	"strings"
)

// longestLine is where a line is cut, so that a minified file does not stall the window.
const longestLine = 600

// Lines returns a text's lines, as valid UTF-8 without tabs.
func Lines(text string) []string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	text = strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text)
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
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
			nameStart := max(strings.LastIndex(line, " b/")+len(" b/"), len("diff --git "))
			lines = append(lines, Line{'f', strings.Trim(line[nameStart:], `"`)})
		case strings.HasPrefix(line, "@@"):
			inHunk = true
			lines = append(lines, Line{'@', line})
		case inHunk && line != "":
			lines = append(lines, Line{line[0], line})
		case line != "" && !isRedundantHeader(line):
			lines = append(lines, Line{'@', line}) // A mode, a rename, or a binary file.
		}
	}
	return lines
}

// isRedundantHeader reports whether a header line only gives the blobs' ids or repeats the file's name.
func isRedundantHeader(line string) bool {
	return strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")
}
