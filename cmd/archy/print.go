package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/terminal/screen"
)

// unknown stands in a table for what is not known, or does not apply.
const unknown = "-"

// print writes value as JSON if that was asked for, and otherwise the text.
func (a *app) print(value any, text string) error {
	if a.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	_, err := fmt.Println(text)
	return err
}

// table aligns rows by the cells that their text takes in a terminal.
func table(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = plain(row[i])
			widths[i] = max(widths[i], cells(row[i]))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row {
			lines[n] += cell + strings.Repeat(" ", widths[i]-cells(cell)+2)
		}
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return strings.Join(lines, "\n")
}

// plain quotes text that would otherwise control the terminal, as a folder's name can.
func plain(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// cells spares plain ASCII, which most of a long table is, the work of the screen model.
func cells(text string) int {
	if utf8.RuneCountInString(text) == len(text) {
		return len(text)
	}
	return screen.StringWidth(text)
}
