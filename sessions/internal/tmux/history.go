package tmux

import (
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"archipelago-terminal/api/wire"
)

// capture describes a pane and runs capture-pane on it once for each set of flags, all at one instant.
func (s Server) capture(pane string, flagSets ...[]string) (Pane, []string, error) {
	selected, err := target(pane)
	if err != nil {
		return Pane{}, nil, err
	}
	divider := rand.Text()
	commands := []Command{slices.Concat([]string{"display-message", "-p"}, selected, []string{paneFormat})}
	for _, flags := range flagSets {
		capture := slices.Concat([]string{"capture-pane", "-p"}, selected, flags)
		commands = append(commands, Command{"display-message", "-p", divider}, capture)
	}
	output, err := s.Run(commands...)
	if err != nil {
		return Pane{}, nil, err
	}
	parts := strings.Split(output, divider+"\n")
	if len(parts) != len(flagSets)+1 {
		return Pane{}, nil, errNoPane
	}
	described, err := parsePane(parts[0])
	return described, parts[1:], err
}

// History returns all the text of a pane.
func (s Server) History(pane string) (wire.History, error) {
	return s.historyFrom(pane, "-")
}

// Recent is History for the active pane, with no more than so many rows above the screen.
// It also returns those rows with their escape sequences.
func (s Server) Recent(rows int) (history wire.History, styled string, err error) {
	start := strconv.Itoa(-rows)
	history, err = s.historyFrom("", start)
	if err != nil || history.Scrolled == 0 {
		return history, "", err
	}
	_, parts, err := s.capture("", []string{"-N", "-e", "-S", start, "-E", "-1"})
	if err != nil {
		return history, "", err
	}
	return history, strings.TrimSuffix(parts[0], "\n"), nil
}

// historyFrom takes the first row as capture-pane does.
func (s Server) historyFrom(pane, start string) (wire.History, error) {
	described, parts, err := s.capture(pane,
		[]string{"-N", "-S", start}, []string{"-J", "-S", start},
		[]string{"-N", "-a", "-q"}, []string{"-J", "-a", "-q"},
		[]string{"-N", "-e"})
	if err != nil {
		return wire.History{}, err
	}
	rows := markWraps(parts[0], parts[1])
	scrolled := min(described.HistorySize, max(len(rows)-described.Rows, 0))
	if described.Alternate {
		// tmux puts the alternate screen straight after the history, and keeps the primary one apart.
		rows = slices.Insert(rows, scrolled, markWraps(parts[2], parts[3])...)
	}
	screen := strings.TrimSuffix(parts[4], "\n")
	return wire.History{Pane: described.Pane, Rows: rows, Scrolled: scrolled, Screen: screen}, nil
}

// markWraps walks a capture of rows beside a capture of joined lines: a row is wrapped
// unless the joined one has a line end there. A row may have more trailing spaces than its line.
func markWraps(split, joined string) []wire.HistoryRow {
	rows := make([]wire.HistoryRow, 0, strings.Count(split, "\n"))
	lastInked := -1
	for line := range strings.Lines(split) {
		line = strings.TrimSuffix(line, "\n")
		n := len(line)
		if !strings.HasPrefix(joined, line) {
			for n = 0; n < len(joined) && line[n] == joined[n]; {
				n++
			}
		}
		var ended bool
		text := joined[:n]
		joined, ended = strings.CutPrefix(joined[n:], "\n")
		if n > 0 {
			lastInked = len(rows)
		} else if !ended {
			// An empty row cannot wrap, so it was the last text that wrapped, onto an empty row.
			ended = true
			if lastInked >= 0 {
				rows[lastInked].Wrapped = true
			}
		}
		rows = append(rows, wire.HistoryRow{Text: expandTabs(text), Wrapped: !ended})
	}
	for i, row := range rows {
		if !row.Wrapped {
			rows[i].Text = strings.TrimRight(row.Text, " ")
		}
	}
	return rows
}

// expandTabs gives the spaces that older versions capture where tmux 3.6 keeps a tab.
func expandTabs(row string) string {
	if !strings.Contains(row, "\t") {
		return row
	}
	var text strings.Builder
	column := 0
	for _, r := range row {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			text.WriteString(strings.Repeat(" ", 8-column%8))
			column = 0
			continue
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			column += 2
		default:
			column++
		}
		text.WriteRune(r)
	}
	return text.String()
}

// StyledRows captures some rows of an earlier History, with their escape sequences.
// Scrolled is how many rows of history the pane had at that time.
func (s Server) StyledRows(pane string, scrolled, first, count int) (string, error) {
	count = min(count, scrolled-first)
	if count <= 0 {
		return "", nil
	}
	// tmux numbers rows back from the screen, and new output moves them. So we guess how far they
	// have moved, and the capture itself tells us whether the guess was right.
	const guesses = 3
	var rows string
	for moved, n := 0, 0; n < guesses; n++ {
		top := first - scrolled - moved
		flags := []string{"-N", "-e", "-S", strconv.Itoa(top), "-E", strconv.Itoa(top + count - 1)}
		now, parts, err := s.capture(pane, flags)
		if err != nil {
			return "", err
		}
		rows = strings.TrimSuffix(parts[0], "\n")
		actual := now.HistorySize - scrolled
		if actual < 0 {
			actual += now.HistoryLimit / 10
		}
		if actual == moved {
			break
		}
		moved = actual
	}
	return rows, nil
}
