package input

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"archipelago-terminal/terminal/screen"
)

// MaxPaste is the longest text, in bytes, that can be pasted.
const MaxPaste = 16 << 20

const pasteStart, pasteEnd = csi + "200~", csi + "201~"

// EncodePaste returns the bytes for pasted text. Each line break becomes CR, as if typed. Tabs
// stay and all other controls go, so the text can neither close the bracket nor press a key
// such as Ctrl+C. Bytes that are not UTF-8, which could be 8-bit controls, become U+FFFD.
//
// It returns nil if no text is left, and for text longer than [MaxPaste], which is never cut
// short; check the length first, to tell the user.
func EncodePaste(text string, modes screen.Modes) []byte {
	if len(text) > MaxPaste {
		return nil
	}
	out := make([]byte, 0, len(pasteStart)+len(text)+len(pasteEnd))
	if modes.BracketedPaste {
		out = append(out, pasteStart...)
	}
	empty := len(out)
	var previous rune
	for _, r := range strings.TrimPrefix(text, "\ufeff") {
		switch {
		case r == '\n' && previous == '\r':
		case r == '\n' || r == '\r':
			out = append(out, '\r')
		case r == '\t' || !unicode.IsControl(r):
			out = utf8.AppendRune(out, r)
		}
		previous = r
	}
	if len(out) == empty {
		return nil
	}
	if modes.BracketedPaste {
		out = append(out, pasteEnd...)
	}
	return out
}

// PasteNeedsConsent reports whether the program would take a line break in text for Enter,
// and so might run it.
func PasteNeedsConsent(text string, modes screen.Modes) bool {
	return !modes.BracketedPaste && strings.ContainsAny(text, "\r\n")
}
