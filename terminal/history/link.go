package history

import (
	"regexp"
	"strings"
)

var plainURL = regexp.MustCompile("(?i)\\b(?:https?://|mailto:)[^\\s<>\"'`│]+")

// LinkAt returns the target of the OSC 8 link or plain URL at p, or "".
func (d *Document) LinkAt(p Point) string {
	if p.Row < 0 || p.Row >= d.Len() || p.Col < 0 {
		return ""
	}
	line := d.Line(p.Row)
	if target := line.Extra(line.Cell(p.Col)).Link; target != "" {
		return target
	}
	first, last := d.logicalLine(p.Row)
	text := d.joined(first, last)
	for _, at := range plainURL.FindAllStringIndex(text, -1) {
		address := trimProse(text[at[0]:at[1]])
		span := d.Span(Match{first, last, at[0], at[0] + len(address)})
		if !p.Before(span.From) && p.Before(span.To) {
			return address
		}
	}
	return ""
}

// trimProse drops the punctuation and closing brackets of the sentence around an address.
func trimProse(address string) string {
	for {
		trimmed := strings.TrimRight(address, ".,;:!?")
		for _, pair := range []string{"()", "[]", "{}"} {
			if strings.Count(trimmed, pair[1:]) > strings.Count(trimmed, pair[:1]) {
				trimmed = strings.TrimSuffix(trimmed, pair[1:])
			}
		}
		if trimmed == address {
			return address
		}
		address = trimmed
	}
}
