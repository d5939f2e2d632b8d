package wire

import "strings"

// The helper sends text ready to draw. It holds no control or direction characters, and no markup.

// Tone is the colour of a span of code. A front end maps it to the terminal's palette.
type Tone string

// The tones. Plain text has none.
const (
	KeywordTone Tone = "keyword"
	StringTone  Tone = "string"
	NumberTone  Tone = "number"
	CommentTone Tone = "comment"
	NameTone    Tone = "name"   // A function, a type or a tag.
	HiddenTone  Tone = "hidden" // It spells out a character that would otherwise not be seen.
)

// Span is a stretch of text in one style.
type Span struct {
	Text   string `json:"text"`
	Tone   Tone   `json:"tone,omitempty"`
	Bold   bool   `json:"bold,omitempty"`
	Italic bool   `json:"italic,omitempty"`
	Strike bool   `json:"strike,omitempty"`
	Code   bool   `json:"code,omitempty"`
	Marked bool   `json:"marked,omitempty"` // A word that a diff's line changed.
	Link   string `json:"link,omitempty"`   // An http or https address. Nothing opens or loads it unasked.
}

// Line is spans with no line break in them.
type Line []Span

// String returns the line's text.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// BlockKind is what a block of Markdown is.
type BlockKind string

// The kinds of block.
const (
	ParagraphBlock BlockKind = "paragraph"
	HeadingBlock   BlockKind = "heading"
	CodeBlock      BlockKind = "code"
	TableBlock     BlockKind = "table"
	RuleBlock      BlockKind = "rule"
)

// Block is one piece of rendered Markdown. Lists and quotes are flattened into Indent, Marker and Quoted.
type Block struct {
	Kind     BlockKind `json:"kind"`
	Lines    []Line    `json:"lines,omitempty"`
	Rows     [][]Line  `json:"rows,omitempty"`  // A table's cells. The first row is its head.
	Level    int       `json:"level,omitempty"` // A heading's, from 1.
	Language string    `json:"language,omitempty"`
	Indent   int       `json:"indent,omitempty"` // How many lists it is inside.
	Marker   string    `json:"marker,omitempty"` // The bullet, number or box of a list item's first block.
	Quoted   bool      `json:"quoted,omitempty"`
}

// DiffKind is what a line of a diff is.
type DiffKind string

// The kinds of line in a diff.
const (
	SameLine    DiffKind = "same"
	AddedLine   DiffKind = "added"
	RemovedLine DiffKind = "removed"
	GapLine     DiffKind = "gap" // It stands between two hunks.
)

// DiffLine is one line of a diff, without its leading sign.
type DiffLine struct {
	Kind  DiffKind `json:"kind"`
	Old   int      `json:"old,omitempty"` // Its number before the change, if it was there.
	New   int      `json:"new,omitempty"` // Its number after the change, if it is there.
	Spans Line     `json:"spans"`
}

// FileEdit is an agent's change to one file, as a message or a request shows it.
type FileEdit struct {
	Path    string     `json:"path"`
	Verb    string     `json:"verb"` // "Add", "Edit", "Delete", or "Move to" and a path.
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Lines   []DiffLine `json:"lines"`
}
