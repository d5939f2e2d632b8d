package rich

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
)

// How many characters an excerpt shows before and after the words that were sought.
const excerptBefore, excerptAfter = 40, 100

// Excerpt returns the first place where text has some words, in any case, with those marked.
func Excerpt(text, words string) (excerpt wire.Line, found bool) {
	// Lowering each character by itself keeps their number, though not that of their bytes.
	lower := strings.Map(unicode.ToLower, text)
	at := strings.Index(lower, strings.Map(unicode.ToLower, words))
	if at < 0 {
		return nil, false
	}
	runes := []rune(strings.ReplaceAll(text, "\n", " "))
	start := utf8.RuneCountInString(lower[:at])
	end := start + utf8.RuneCountInString(words)

	before := string(runes[max(start-excerptBefore, 0):start])
	if start > excerptBefore {
		before = "…" + before
	}
	after := string(runes[end:min(end+excerptAfter, len(runes))])
	if end+excerptAfter < len(runes) {
		after += "…"
	}
	return wire.Line{{Text: before}, {Text: string(runes[start:end]), Marked: true}, {Text: after}}, true
}
