package markup

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Excerpt returns the start of a text as one visible line of at most limit characters.
// Each run of white space becomes one space, and an ellipsis marks a cut.
func Excerpt(text string, limit int) string {
	// The first cut only bounds the work.
	start := fmt.Sprintf("%.*s", 16*limit, strings.TrimSpace(text))
	line := Visible(strings.Join(strings.Fields(start), " "))
	if utf8.RuneCountInString(line) <= limit {
		return line
	}
	return fmt.Sprintf("%.*s…", limit-1, line)
}
