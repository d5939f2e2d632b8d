package markup

import (
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"

	"archipelago-terminal/api/wire"
)

// Colours are a courtesy. Past any of these limits, the rest of a text is shown without them.
const (
	maxColouredBytes     = 128 << 10
	maxColouredLineBytes = 2000
	colouringPatience    = time.Second
)

// Code returns source text in lines with their colours. The language is a name such as "go",
// or a file's name. One that is not known gets no colours.
func Code(language, text string) []wire.Line {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return layOut(newColourer(language).colour(strings.TrimSuffix(text, "\n")), prose)
}

// Exact is Code for text that the owner is asked to approve. It spells out all that Spelled does.
func Exact(language, text string) []wire.Line {
	return layOut(newColourer(language).colour(strings.TrimSuffix(text, "\n")), exact)
}

// colourer colours texts in one language, until it has used up its patience.
type colourer struct {
	lexer chroma.Lexer // It is nil for an unknown language.
	spent time.Duration
}

func newColourer(language string) *colourer {
	return &colourer{lexer: lexerFor(language)}
}

// colour splits a text into spans that add up to exactly that text, whatever the lexer does.
func (c *colourer) colour(text string) []wire.Span {
	var spans []wire.Span
	rest := text
	for _, token := range c.tokens(colourable(text)) {
		after, found := strings.CutPrefix(rest, token.Value)
		if !found {
			// The last token may hold a line end that only the lexer was given.
			if token.Value == rest+"\n" {
				return append(spans, wire.Span{Text: rest, Tone: toneOf(token.Type)})
			}
			break
		}
		spans = append(spans, wire.Span{Text: token.Value, Tone: toneOf(token.Type)})
		rest = after
	}
	return append(spans, wire.Span{Text: rest})
}

// colourable returns the lines at a text's start that a lexer may be given.
func colourable(text string) string {
	size := 0
	for line := range strings.Lines(text) {
		if len(line) > maxColouredLineBytes || size+len(line) > maxColouredBytes {
			break
		}
		size += len(line)
	}
	return text[:size]
}

// tokens returns as much of a text as its language's lexer reads in time.
func (c *colourer) tokens(text string) (found []chroma.Token) {
	if c.lexer == nil || text == "" || c.spent > colouringPatience {
		return nil
	}
	// A lexer panics when its rules fail, and when stopIfStuck ends it.
	defer func() { _ = recover() }()
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // Many rules match only a whole line.
	}
	next, err := c.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		return nil
	}
	deadline := time.Now().Add(colouringPatience - c.spent)
	defer func(start time.Time) { c.spent += time.Since(start) }(time.Now())
	for token := next(); token != chroma.EOF; token = next() {
		found = append(found, token)
		if time.Now().After(deadline) {
			break
		}
	}
	return found
}

func toneOf(kind chroma.TokenType) wire.Tone {
	switch kind {
	case chroma.NameFunction, chroma.NameClass, chroma.NameTag, chroma.NameBuiltin, chroma.NameDecorator,
		chroma.NameAttribute, chroma.KeywordType, chroma.GenericHeading, chroma.GenericSubheading:
		return wire.NameTone
	case chroma.OperatorWord, chroma.GenericDeleted:
		return wire.KeywordTone
	case chroma.GenericInserted:
		return wire.StringTone
	}
	switch {
	case kind.InCategory(chroma.Keyword):
		return wire.KeywordTone
	case kind.InCategory(chroma.Comment):
		return wire.CommentTone
	case kind.InSubCategory(chroma.LiteralString):
		return wire.StringTone
	case kind.InSubCategory(chroma.LiteralNumber):
		return wire.NumberTone
	}
	return ""
}
