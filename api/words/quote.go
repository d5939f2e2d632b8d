package words

import (
	"strings"
	"unicode"
)

// Inert prepares text that the owner did not write for a prompt. It puts a backslash before an @ that
// starts a word, which an agent would take as an order to attach that file.
func Inert(text string) string {
	var inert strings.Builder
	inWord := false
	for _, r := range text {
		if r == '@' && !inWord {
			inert.WriteByte('\\')
		}
		inert.WriteRune(r)
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return inert.String()
}
