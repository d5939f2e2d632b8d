// Package markup makes untrusted text ready to draw: Markdown, code, a command's output and diffs.
// What it returns holds no control or direction characters, and nothing that acts or loads by itself.
package markup

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"archipelago-terminal/api/wire"
)

const (
	// MaxTextBytes bounds a message. The middle of a longer one is left out.
	MaxTextBytes = 512 << 10
	// MaxOutputBytes does the same for a command's output.
	MaxOutputBytes = 16 << 10

	tabWidth = 4
	// maxMarks bounds the accents on one letter, since a tall stack of them covers the lines around it.
	maxMarks = 6
)

// strictness says how much of what cannot be seen is spelled out.
type strictness int

const (
	// prose keeps what ordinary writing needs, such as the joiners of an emoji or of Persian.
	prose strictness = iota
	// exact spells out everything, for text that the owner is asked to approve.
	exact
)

// Visible spells out control, direction and zero-width characters, as in "<U+202E>". It keeps line breaks
// and tabs, and the joiners of emoji and of other scripts. Text that is to be approved needs Spelled.
func Visible(text string) string {
	return reveal(strings.ReplaceAll(text, "\r\n", "\n"), prose)
}

// Spelled is Visible without its exceptions: it also spells out joiners, odd spaces and every carriage return.
func Spelled(text string) string {
	return reveal(text, exact)
}

// OneLine is Spelled for a name or a path, in which a line break or a tab is spelled out too.
func OneLine(text string) string {
	return strings.NewReplacer("\n", "<U+000A>", "\t", "<U+0009>").Replace(Spelled(text))
}

// Output returns what a command printed, without escape sequences. A line that was drawn
// several times, such as a progress bar, is given as it was left.
func Output(text string) string {
	// The first cut only bounds the work, and is wide enough to fall inside the second.
	whole := len(text)
	text = cutMiddle(text, 16*MaxOutputBytes, whole)
	dropped := whole - len(text)
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		// Stripping by line keeps an unfinished sequence from swallowing the rest.
		line = strings.TrimRight(ansi.Strip(line), "\r")
		lines = append(lines, line[strings.LastIndexByte(line, '\r')+1:])
	}
	text = strings.TrimRight(strings.Join(lines, "\n"), "\n")
	return Visible(cutMiddle(text, MaxOutputBytes, len(text)+dropped))
}

// Shortened returns text with its middle left out, if it is longer than MaxTextBytes.
func Shortened(text string) string {
	return cutMiddle(text, MaxTextBytes, len(text))
}

// cutMiddle keeps at most limit bytes of a text, and says how much of its whole size is missing.
func cutMiddle(text string, limit, whole int) string {
	if len(text) <= limit {
		return text
	}
	const roomForNote = 64
	half := (limit - roomForNote) / 2
	head, tail := text[:half], text[len(text)-half:]
	if end := strings.LastIndexByte(head, '\n'); end > half/2 {
		head = head[:end]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < half/2 {
		tail = tail[start+1:]
	}
	missing := humanize.Bytes(uint64(whole - len(head) - len(tail)))
	return strings.ToValidUTF8(head, "") + "\n… " + missing + " left out …\n" + strings.ToValidUTF8(tail, "")
}

func reveal(text string, mode strictness) string {
	var shown strings.Builder
	split(text, mode, func(piece string, _ bool) { shown.WriteString(piece) })
	return shown.String()
}

// split passes on a text in pieces, each of which is either shown as it is or spells out one character.
func split(text string, mode strictness, emit func(piece string, hidden bool)) {
	start, marks := 0, 0
	for at, r := range text {
		if r >= utf8.RuneSelf && unicode.IsMark(r) {
			marks++
		} else {
			marks = 0
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		malformed := r == utf8.RuneError && size == 1
		if !malformed && marks <= maxMarks && !unseen(r) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+size:])
		if mode == prose && marks <= maxMarks && belongsInProse(before, r, after) {
			continue
		}
		emit(text[start:at], false)
		start = at + size
		switch {
		case malformed:
			emit(fmt.Sprintf("<0x%02X>", text[at]), true)
		case mode == prose && isDirectionHint(r) && (isRightToLeft(before) || isRightToLeft(after)):
			// Right-to-left letters take their direction without it.
		default:
			emit(fmt.Sprintf("<U+%04X>", r), true)
		}
	}
	emit(text[start:], false)
}

// unseen reports whether a character draws nothing, passes for a space, or acts on the text around it.
func unseen(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	const blankBraille = '\u2800'
	return r == blankBraille || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// belongsInProse reports whether an unseen character is doing its ordinary job between its neighbours.
func belongsInProse(before, r, after rune) bool {
	const nonJoiner, joiner, emojiStyle, keycap = '\u200c', '\u200d', '\ufe0f', '\u20e3'
	joinable := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError && !unseen(r) }
	switch {
	case r == joiner || r == nonJoiner:
		return (joinable(before) || before == emojiStyle) && joinable(after)
	case unicode.Is(unicode.Variation_Selector, r):
		return joinable(before) || after == keycap
	}
	return unicode.Is(unicode.Zs, r)
}

// isDirectionHint reports whether a character is a direction mark or an isolate. Overrides are neither.
func isDirectionHint(r rune) bool {
	return r == '\u200e' || r == '\u200f' || r == '\u061c' || r >= '\u2066' && r <= '\u2069'
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// layOut turns spans of raw text into lines that are safe to draw. There is always at least one.
func layOut(spans []wire.Span, mode strictness) []wire.Line {
	var lines []wire.Line
	for _, raw := range splitLines(spans) {
		lines = append(lines, safeLine(raw, mode))
	}
	return lines
}

// splitLines breaks spans at their line ends.
func splitLines(spans []wire.Span) []wire.Line {
	lines := []wire.Line{nil}
	for _, span := range spans {
		for i, text := range strings.Split(span.Text, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			if text != "" {
				span.Text = text
				lines[len(lines)-1] = append(lines[len(lines)-1], span)
			}
		}
	}
	return lines
}

// safeLine spells out what a line hides, and turns its tabs into spaces.
func safeLine(raw wire.Line, mode strictness) wire.Line {
	line := wire.Line{}
	column := 0
	for _, span := range merged(raw) {
		split(span.Text, mode, func(piece string, hidden bool) {
			shown := span
			shown.Text, column = expandTabs(piece, column)
			if hidden {
				shown.Tone = wire.HiddenTone
			}
			line = append(line, shown)
		})
	}
	return merged(line)
}

// expandTabs returns text that starts at a column with spaces for its tabs, and the column after it.
func expandTabs(text string, column int) (string, int) {
	var expanded strings.Builder
	for _, r := range text {
		if r != '\t' {
			expanded.WriteRune(r)
			column++
			continue
		}
		width := tabWidth - column%tabWidth
		expanded.WriteString(strings.Repeat(" ", width))
		column += width
	}
	return expanded.String(), column
}

// merged joins neighbours of one style, and drops empty spans.
func merged(line wire.Line) wire.Line {
	joined := wire.Line{}
	var text strings.Builder
	for _, span := range line {
		piece := span.Text
		if piece == "" {
			continue
		}
		span.Text = text.String()
		if len(joined) == 0 || joined[len(joined)-1] != span {
			joined = append(joined, span)
			text.Reset()
		}
		text.WriteString(piece)
		joined[len(joined)-1].Text = text.String()
	}
	return joined
}
