package markup

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"archipelago-terminal/api/wire"
)

// maxColouredRows bounds the work of one call. Later rows are whole and safe, but have no colours or marks.
const maxColouredRows = 2000

// Diff returns one file's unified diff ready to draw.
func Diff(fileName, hunks string) []wire.DiffLine {
	return ColourDiff(fileName, ParseDiff(hunks))
}

// Edit describes a change to a file, given as a unified diff.
func Edit(path, verb, hunks string) wire.FileEdit {
	return edit(path, verb, ParseDiff(hunks))
}

// Rewrite describes the change from one content of a file to another.
func Rewrite(path, before, after string) wire.FileEdit {
	return Edit(path, "Edit", string(diff.Diff("before", []byte(before), "after", []byte(after))))
}

// Addition describes the making of a file with some content.
func Addition(path, content string) wire.FileEdit {
	return edit(path, "Add", wholeFile(wire.AddedLine, content))
}

// Deletion describes the removal of a file that had some content.
func Deletion(path, content string) wire.FileEdit {
	return edit(path, "Delete", wholeFile(wire.RemovedLine, content))
}

func edit(path, verb string, rows []Row) wire.FileEdit {
	change := wire.FileEdit{Path: OneLine(path), Verb: OneLine(verb), Lines: ColourDiff(path, rows)}
	for _, row := range rows {
		switch row.Kind {
		case wire.AddedLine:
			change.Added++
		case wire.RemovedLine:
			change.Removed++
		}
	}
	return change
}

// ColourDiff returns a line to draw for each row, with its colours and with changed words marked.
// The rows may be any stretch of what ParseDiff returned.
func ColourDiff(fileName string, rows []Row) []wire.DiffLine {
	raw := make([]wire.Line, len(rows))
	for i, row := range rows {
		raw[i] = wire.Line{{Text: row.Text}}
	}
	coloured := rows[:min(len(rows), maxColouredRows)]
	colourSide(fileName, coloured, wire.RemovedLine, raw)
	colourSide(fileName, coloured, wire.AddedLine, raw)
	markChanges(coloured, raw)

	lines := make([]wire.DiffLine, len(rows))
	for i, row := range rows {
		spans := safeLine(raw[i], exact)
		if row.Unended && row.Kind != wire.SameLine {
			spans = append(spans, wire.Span{Text: " <no line break>", Tone: wire.HiddenTone})
		}
		lines[i] = wire.DiffLine{Kind: row.Kind, Old: row.Old, New: row.New, Spans: spans}
	}
	return lines
}

// colourSide colours the old file's rows or the new one's. Each hunk is lexed apart,
// so that a string or a comment which one leaves open does not run on into the next.
func colourSide(fileName string, rows []Row, changed wire.DiffKind, raw []wire.Line) {
	lexer := newColourer(fileName)
	for start := 0; start < len(rows); {
		var indexes []int
		var texts []string
		end := start
		for ; end < len(rows) && rows[end].Kind != wire.GapLine; end++ {
			if rows[end].Kind == changed || rows[end].Kind == wire.SameLine {
				indexes = append(indexes, end)
				texts = append(texts, rows[end].Text)
			}
		}
		// Unchanged rows take their colours from the new file.
		isChanged := func(row Row) bool { return row.Kind == changed }
		if len(texts) > 0 && (changed == wire.AddedLine || slices.ContainsFunc(rows[start:end], isChanged)) {
			lines := splitLines(lexer.colour(strings.Join(texts, "\n")))
			for i, index := range indexes {
				raw[index] = lines[i]
			}
		}
		start = end + 1
	}
}
