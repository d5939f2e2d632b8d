package main

import (
	"fmt"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

const helpWidth = 79

// hanging is one labelled paragraph of a command's help.
func hanging(label, text string) string {
	const indent = 10
	return fmt.Sprintf("%-*s", indent, label) + fold(text, indent, helpWidth)
}

// fold wraps text that starts at a column, so that its later lines start there too.
func fold(text string, indent, width int) string {
	// A hyphen would be a place to break, which spoils flags and names.
	const hyphen = "\uE000"
	text = ansi.Wrap(strings.ReplaceAll(text, "-", hyphen), max(width-indent, 20), "")
	return strings.NewReplacer(hyphen, "-", "\n", "\n"+strings.Repeat(" ", indent)).Replace(text)
}

// wrapped is a table whose last column folds to fit a terminal.
func wrapped(rows [][]string) string {
	width, _, err := term.GetSize(syscall.Stdout)
	if err != nil || width == 0 {
		return table(rows)
	}
	heads := make([][]string, len(rows))
	for i, row := range rows {
		heads[i] = append(row[:len(row)-1:len(row)-1], "|")
	}
	lines := strings.Split(table(heads), "\n")
	for i, row := range rows {
		head := strings.TrimSuffix(lines[i], "|")
		lines[i] = strings.TrimRight(head+fold(plain(row[len(row)-1]), ansi.StringWidth(head), width-1), " ")
	}
	return strings.Join(lines, "\n")
}

// paragraph is prose, folded to fit a terminal.
func paragraph(text string) string { return wrapped([][]string{{text}}) }
