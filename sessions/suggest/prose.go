package suggest

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/api/wire"
)

// A word is finished once this much of it is typed, and only if that saves a few keys.
const wordFrom, leastSaved = 2, 2

// Prose finishes a prompt from recent ones, newest first, and from the files in a folder, which may be "".
func Prose(before string, recent []string, dir string) []wire.Suggestion {
	items := list{}
	items.addLines(before, recent)

	word := before[strings.LastIndexAny(before, " \n(\"'`@")+1:]
	if utf8.RuneCountInString(word) < wordFrom {
		return items
	}
	if dir != "" {
		items.addFiles(dir, "", word, func(name string) string { return name })
	}
	for _, prompt := range slices.DeleteFunc(slices.Clone(recent), holdsSecret) {
		items.addWords(word, prompt)
	}
	return items
}

// addWords offers those of a text's words that start with the typed one, in either case.
func (l *list) addWords(typed, text string) {
	length := utf8.RuneCountInString(typed)
	for field := range strings.FieldsSeq(text) {
		word := []rune(strings.TrimFunc(field, unicode.IsPunct))
		// A word with digits or symbols in it could be a key.
		if len(word) < length+leastSaved ||
			slices.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			continue
		}
		if rest := string(word[length:]); strings.EqualFold(string(word[:length]), typed) {
			l.add(typed+rest, rest+" ")
		}
	}
}
