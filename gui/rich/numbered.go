package rich

import (
	"fmt"
	"strconv"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// Numbered draws lines of a file, of which the first has the given number.
// The gutter has room for the number highest, so that all parts of one file line up.
func Numbered(first, highest int, lines ...wire.Line) *Text {
	digits := len(strconv.Itoa(highest))
	t := Code(lines...)
	t.gutter = digits + 1
	for i := range t.lines {
		t.lines[i].number = fmt.Sprintf(" %*d", digits, first+i)
	}
	return t
}

// Diff draws lines of a diff, each with its number and sign, and its changed words marked.
// The gutter has room for the number highest, so that all parts of one diff line up.
func Diff(highest int, lines ...wire.DiffLine) *Text {
	digits := len(strconv.Itoa(highest))
	t := Code(make([]wire.Line, len(lines))...)
	t.gutter = digits + 3
	for i, l := range lines {
		drawn := line{spans: l.Spans}
		switch l.Kind {
		case wire.AddedLine:
			drawn.number = gutterOf(l.New, digits) + " +"
			drawn.hue = kit.Colors.Success
		case wire.RemovedLine:
			drawn.number = gutterOf(l.Old, digits) + " −"
			drawn.hue = kit.Colors.Error
		case wire.GapLine:
			drawn.number = gutterOf(0, digits) + " …"
			drawn.spans = wire.Line{{Text: l.Spans.String(), Tone: wire.CommentTone}}
		case wire.SameLine:
			drawn.number = gutterOf(l.New, digits)
		}
		t.lines[i] = drawn
	}
	return t
}

// gutterOf leaves a blank for a line whose number is not known.
func gutterOf(number, digits int) string {
	if number == 0 {
		return fmt.Sprintf(" %*s", digits, "")
	}
	return fmt.Sprintf(" %*d", digits, number)
}

// Highest returns the highest line number in a diff.
func Highest(lines []wire.DiffLine) (highest int) {
	for _, l := range lines {
		highest = max(highest, l.Old, l.New)
	}
	return highest
}
