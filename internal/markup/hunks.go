package markup

import (
	"strconv"
	"strings"

	"archipelago-terminal/api/wire"
)

// Row is a line of a diff as it was parsed. Its text is raw, and ColourDiff makes it safe to draw.
type Row struct {
	Kind     wire.DiffKind
	Old, New int    // Its numbers before and after the change, or 0.
	Text     string // Without its sign. For a gap, the heading of the hunk that follows.
	// Unended means that the file ends here, with no line break.
	Unended bool
}

// ParseDiff reads one file's unified diff, with or without its headers. A gap stands between two hunks.
// Carriage returns at the ends of lines are dropped, unless only some lines have one.
func ParseDiff(hunks string) []Row {
	rows := make([]Row, 0, strings.Count(hunks, "\n"))
	var before, after side
	inHeaders := true
	for line := range strings.Lines(hunks) {
		line = strings.TrimSuffix(line, "\n")
		// Inside a hunk, "--- x" is the removed line "-- x".
		counted := before.left > 0 || after.left > 0
		switch {
		case strings.HasPrefix(line, "@@"):
			var heading string
			before, after, heading = parseHunkHeader(line)
			inHeaders = false
			if len(rows) > 0 {
				rows = append(rows, Row{Kind: wire.GapLine, Text: heading})
			}
		case strings.HasPrefix(line, "diff "):
			inHeaders = true
		case inHeaders:
		case strings.HasPrefix(line, "+"):
			rows = append(rows, Row{Kind: wire.AddedLine, New: after.take(), Text: line[1:]})
		case strings.HasPrefix(line, "-"):
			rows = append(rows, Row{Kind: wire.RemovedLine, Old: before.take(), Text: line[1:]})
		case strings.HasPrefix(line, " "), line == "" && counted:
			text := strings.TrimPrefix(line, " ")
			rows = append(rows, Row{Kind: wire.SameLine, Old: before.take(), New: after.take(), Text: text})
		case strings.HasPrefix(line, `\`) && len(rows) > 0:
			rows[len(rows)-1].Unended = true
		}
	}
	dropCommonReturns(rows)
	return rows
}

// side counts through a hunk's lines in the old file or the new one.
type side struct {
	next int // The next line's number, or 0 if the header gave none.
	left int
}

func (s *side) take() int {
	number := s.next
	if number > 0 {
		s.next++
	}
	s.left--
	return number
}

// parseHunkHeader reads a line such as "@@ -3,7 +3,8 @@ func main() {".
func parseHunkHeader(line string) (before, after side, heading string) {
	ranges, heading, _ := strings.Cut(strings.TrimLeft(line, "@"), "@@")
	for _, field := range strings.Fields(ranges) {
		switch field[0] {
		case '-':
			before = parseRange(field[1:])
		case '+':
			after = parseRange(field[1:])
		}
	}
	return before, after, strings.TrimSpace(heading)
}

func parseRange(field string) side {
	start, count, hasCount := strings.Cut(field, ",")
	if !hasCount {
		count = "1"
	}
	next, _ := strconv.ParseUint(start, 10, 30)
	left, _ := strconv.ParseUint(count, 10, 30)
	return side{next: int(next), left: int(left)}
}

// dropCommonReturns lets a file with CRLF read like any other, while a change of line ends still shows.
func dropCommonReturns(rows []Row) {
	for _, row := range rows {
		if row.Kind != wire.GapLine && !row.Unended && !strings.HasSuffix(row.Text, "\r") {
			return
		}
	}
	for i := range rows {
		rows[i].Text = strings.TrimSuffix(rows[i].Text, "\r")
	}
}

// wholeFile returns the rows that add or remove all of a file.
func wholeFile(kind wire.DiffKind, content string) (rows []Row) {
	for line := range strings.Lines(content) {
		text, ended := strings.CutSuffix(line, "\n")
		row := Row{Kind: kind, Text: text, Unended: !ended}
		if kind == wire.AddedLine {
			row.New = len(rows) + 1
		} else {
			row.Old = len(rows) + 1
		}
		rows = append(rows, row)
	}
	dropCommonReturns(rows)
	for i := range rows {
		rows[i].Unended = false // It is only worth saying where the other side differs.
	}
	return rows
}
