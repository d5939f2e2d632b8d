package claude

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	// pointer starts the composer's first row, and marks the chosen line of a dialog.
	pointer = "❯"
	// textColumn is where the composer's text begins.
	textColumn = 2
)

// composer is the box, between two rules, in which Claude Code takes a prompt.
type composer struct {
	shown    bool
	text     string // What is in view of it, without spaces, since its lines wrap.
	hasStash bool   // The owner has put a draft aside already.
}

// readComposer finds the composer on a screen. A dialog, a menu or another program has none.
func readComposer(styled []string, column int) composer {
	var rows []string
	var rules []int
	for i, row := range styled {
		rows = append(rows, ansi.Strip(row))
		if strings.HasPrefix(rows[i], "─") {
			rules = append(rules, i)
		}
	}
	if len(rules) < 2 {
		return composer{}
	}
	top, bottom := rules[len(rules)-2], rules[len(rules)-1]
	inside := rows[top+1 : bottom]
	isScrolled := strings.Contains(rows[top], "↑")
	if len(inside) == 0 || !strings.HasPrefix(inside[0], pointer) && !isScrolled {
		return composer{}
	}

	c := composer{shown: true, text: withoutSpaces(strings.TrimPrefix(strings.Join(inside, ""), pointer))}
	// An empty composer may hold a hint, which is dim, with the cursor at its start.
	isDim := strings.Contains(styled[top+1], "\x1b[2m") || strings.Contains(styled[top+1], "\x1b[0;2m")
	if isDim && column == textColumn {
		c.text = ""
	}
	c.hasStash = top > 0 && strings.Contains(rows[top-1], "stashed")
	return c
}

// endsWith reports whether the composer's text ends as a prompt does. It compares only a few
// ASCII characters, as a terminal may draw anything else in its own way.
func (c composer) endsWith(prompt string) bool {
	const compared = 12
	plain := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r <= ' ' || r > '~' {
				return -1
			}
			return r
		}, text)
	}
	shown, wanted := plain(c.text), plain(prompt)
	// A prompt of many short lines may have scrolled most of that out of view.
	size := min(compared, len(wanted), max(len(shown), 1))
	return c.text != "" && strings.HasSuffix(shown, wanted[len(wanted)-size:])
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// showsChoice reports whether a screen has a dialog's pointer on it. Unlike the composer's, that is indented.
func showsChoice(styled []string) bool {
	return slices.ContainsFunc(styled, func(row string) bool {
		row = ansi.Strip(row)
		return strings.HasPrefix(row, " ") && strings.HasPrefix(strings.TrimSpace(row), pointer+" ")
	})
}
