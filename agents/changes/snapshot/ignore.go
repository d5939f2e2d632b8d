package snapshot

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// rule is one line of a .gitignore file.
type rule struct {
	base        string   // The folder that it applies below, with a final slash.
	name        string   // The pattern for a name at any depth, if the line has no slash.
	segments    []string // Otherwise the patterns for each step down from base.
	negated     bool
	foldersOnly bool
}

// rules are in order of strength, so the last that matches decides.
type rules []rule

// with returns the rules, and after them those of a file that applies below a folder.
func (r rules) with(folder string, file []byte) rules {
	r = slices.Clip(r)
	for line := range strings.Lines(strings.TrimPrefix(string(file), "\uFEFF")) {
		line = trimSpaces(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		next := rule{base: byteWise(folder) + "/"}
		line, next.negated = strings.CutPrefix(line, "!")
		line, next.foldersOnly = strings.CutSuffix(line, "/")
		line = byteWise(gitClasses().Replace(line))
		if strings.Contains(line, "/") {
			next.segments = strings.Split(strings.TrimPrefix(line, "/"), "/")
		} else {
			next.name = line
		}
		r = append(r, next)
	}
	return r
}

// trimSpaces removes the spaces at the end of a line, but not one that a backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if trimmed != line && strings.HasSuffix(trimmed, `\`) {
		return trimmed + " "
	}
	return trimmed
}

// gitClasses rewrites Git's character classes as path.Match has them.
var gitClasses = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		`\\`, `\\`, `\[`, `\[`, `\-`, `\-`, "[!", "[^", "[]", `[\]`, "[-", `[\-`, "-]", `\-]`,
		"[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "a-zA-Z",
		"[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t\r\n", "[:blank:]", " \t",
	)
})

// byteWise makes each byte of a text a character, since for Git a "?" matches one byte.
func byteWise(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	runes := make([]rune, len(text))
	for i := range len(text) {
		runes[i] = rune(text[i])
	}
	return string(runes)
}

// ignore reports whether the rules ignore an absolute path, given that they ignore no folder above it.
func (r rules) ignore(file string, isFolder bool) bool {
	file = byteWise(file)
	name := path.Base(file)
	for _, next := range slices.Backward(r) {
		if next.foldersOnly && !isFolder {
			continue
		}
		if next.segments == nil && matchName(next.name, name) {
			return !next.negated
		}
		if next.segments != nil && matchPath(next.segments, strings.TrimPrefix(file, next.base)) {
			return !next.negated
		}
	}
	return false
}

func matchName(pattern, name string) bool {
	matches, _ := path.Match(pattern, name) // As in Git, a malformed pattern matches nothing.
	return matches
}

func matchPath(segments []string, rest string) bool {
	if len(segments) == 0 || rest == "" {
		return len(segments) == 0 && rest == ""
	}
	name, below, _ := strings.Cut(rest, "/")
	if segments[0] != "**" {
		return matchName(segments[0], name) && matchPath(segments[1:], below)
	}
	return len(segments) == 1 || matchPath(segments[1:], rest) || matchPath(segments, below)
}
