package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// The columns of sessionRow that a narrow terminal changes.
const (
	idColumn        = 0
	nameColumn      = 1
	stateColumn     = 2
	commandColumn   = 3
	usedColumn      = 6
	workspaceColumn = 7
)

const (
	shortID      = 6  // Any unique prefix selects a session.
	leastCommand = 16 // Enough for "codex: needs you".
	leastText    = 14 // No text is cut to fewer cells than this.
)

var sessionHeadings = []string{"ID", "Name", "State", "Command", "CPU", "Memory", "Used", "Workspace"}

func sessionRow(s wire.Session) []string {
	home, _ := os.UserHomeDir()
	cpu, memory := unknown, unknown
	workspace := plain(words.Path(s.Workspace, home))
	if s.CPUPercent != nil {
		cpu = fmt.Sprintf("%.0f%%", *s.CPUPercent)
	}
	if s.MemoryBytes != nil {
		memory = words.Bytes(*s.MemoryBytes)
	}
	if s.WorkspaceMissing {
		workspace += " (missing)"
	}
	command := cmp.Or(words.SessionCommandColumn(s), unknown)
	used := words.Ago(s.LastUsed(), time.Now())
	return []string{s.ID, s.Name, words.SessionStateColumn(s), command, cpu, memory, used, workspace}
}

// printSession prints what is known of one session, a fact to a line.
func (a *app) printSession(s wire.Session) error {
	var facts [][]string
	for i, value := range sessionRow(s) {
		if value != unknown || i == nameColumn {
			facts = append(facts, []string{sessionHeadings[i], value})
		}
	}
	if advice := words.Agent(s, time.Now()); advice != "" {
		facts = append(facts, []string{"Agent", advice})
	}
	if s.Pinned {
		facts = append(facts, []string{"Pinned", "yes"})
	}
	if s.Recording != "" {
		facts = append(facts, []string{"Recording", s.Recording})
	}
	return a.print(s, table(facts))
}

// sessionTable lists sessions. Only for a terminal is anything shortened.
func sessionTable(sessions []wire.Session) string {
	rows := [][]string{strings.Fields(strings.ToUpper(strings.Join(sessionHeadings, " ")))}
	var legend []string
	for _, s := range sessions {
		row := sessionRow(s)
		mark := func(applies bool, sign, meaning string) {
			if applies {
				row[stateColumn] += sign
				legend = append(legend, sign+" "+meaning)
			}
		}
		mark(s.Pinned, "*", "pinned")
		mark(s.Recording != "", "+", "recording")
		rows = append(rows, row)
	}
	if cols, _, _ := term.GetSize(int(os.Stdout.Fd())); cols > 0 {
		fit(rows, cols)
	}
	slices.Sort(legend)
	return strings.TrimSpace(table(rows) + "\n\n" + strings.Join(slices.Compact(legend), "  "))
}

// fit gives up as little as it can to bring a table of sessions within cols:
// first the ends of ids, then long text, and last the time of use.
func fit(rows [][]string, cols int) {
	fits := func() bool {
		lines := strings.Split(table(rows), "\n")
		return !slices.ContainsFunc(lines, func(line string) bool { return cells(line) > cols })
	}
	if fits() {
		return
	}
	for _, row := range rows[1:] {
		row[idColumn] = row[idColumn][:shortID]
	}
	whole := slices.Clone(rows)
	for _, keepUsed := range []bool{true, false} {
		for most := cols; most >= leastText; most-- {
			for i := range rows {
				row := slices.Clone(whole[i])
				row[nameColumn] = shorten(row[nameColumn], most, most/3)
				row[commandColumn] = shorten(row[commandColumn], max(most*2/3, leastCommand), 0)
				row[workspaceColumn] = shorten(row[workspaceColumn], most, most-1)
				rows[i] = row
				if !keepUsed {
					rows[i] = slices.Delete(row, usedColumn, usedColumn+1)
				}
			}
			if fits() {
				return
			}
		}
	}
}

// shorten brings text within most cells, and keeps up to tail of those from its end.
func shorten(text string, most, tail int) string {
	if cells(text) <= most {
		return text
	}
	runes := []rune(text)
	start, end := 0, len(runes)
	for cells(string(runes[end-1:])) <= tail {
		end--
	}
	for cells(string(runes[:start+1])+string(runes[end:])) < most {
		start++
	}
	return string(runes[:start]) + "…" + string(runes[end:])
}
