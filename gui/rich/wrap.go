package rich

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// tabSpaces stands for a tab, which no font draws.
const tabSpaces = "    "

// row is one line on screen.
type row struct {
	line      int  // The line that it is a part of.
	continues bool // It is not that line's first part.
	pieces    []piece
}

// piece is the part of a span that is on one row.
type piece struct {
	span        wire.Span
	left, width float32
}

// ruler measures text by adding up its characters. Shaping each candidate for a row, as Fyne
// would, takes a hundred times as long.
type ruler struct {
	style kit.TextStyle
	ascii [utf8.RuneSelf]float32
	other map[string]float32
}

type rulerKey struct {
	style      kit.TextStyle
	lineHeight float32 // It follows the owner's text size.
}

var rulers = map[rulerKey]*ruler{}

func rulerOf(style kit.TextStyle) *ruler {
	key := rulerKey{style.In(kit.Colors.Title), style.LineHeight()}
	if rulers[key] == nil {
		rulers[key] = &ruler{style: style, other: map[string]float32{}}
	}
	return rulers[key]
}

// character measures one grapheme cluster.
func (r *ruler) character(text string) float32 {
	if len(text) == 1 && text[0] < utf8.RuneSelf {
		if r.ascii[text[0]] == 0 {
			r.ascii[text[0]] = r.style.Draw(text).MinSize().Width
		}
		return r.ascii[text[0]]
	}
	width, known := r.other[text]
	if !known {
		width = r.style.Draw(text).MinSize().Width
		r.other[strings.Clone(text)] = width
	}
	return width
}

func (r *ruler) width(text string) (width float32) {
	for characters := graphemes.FromString(text); characters.Next(); {
		width += r.character(characters.Value())
	}
	return width
}

// margin is the room at the left of each row, which holds the line's number.
func (t *Text) margin() float32 {
	if t.gutter == 0 {
		return 0
	}
	return float32(math.Ceil(float64(rulerOf(t.style).character("0")) * float64(t.gutter+1)))
}

// padOf is the room on each side of a span. Code within running text has some, inside its patch.
func (t *Text) padOf(span wire.Span) float32 {
	if span.Code && !t.code {
		return 3
	}
	return 0
}

func (t *Text) widestLine() float32 {
	var widest float32
	for _, l := range t.lines {
		var width float32
		for _, span := range l.spans {
			width += rulerOf(t.styleOf(span)).width(strings.ReplaceAll(span.Text, "\t", tabSpaces))
			width += 2 * t.padOf(span)
		}
		widest = max(widest, width)
	}
	return float32(math.Ceil(float64(widest+t.margin()))) + 1
}

// wrapper fills rows, a word at a time.
type wrapper struct {
	rows   []row
	row    row
	left   float32 // Where the next word goes.
	indent float32 // Where a row starts that continues a line.
	width  float32
}

func (t *Text) wrap(width float32) []row {
	margin := t.margin()
	w := wrapper{rows: make([]row, 0, len(t.lines)), width: width, indent: margin}
	if t.code {
		w.indent += 2 * rulerOf(t.style).character(" ")
	}
	for i, l := range t.lines {
		w.row = row{line: i}
		w.left = margin
		for _, span := range l.spans {
			w.addSpan(span, rulerOf(t.styleOf(span)), t.padOf(span))
		}
		w.rows = append(w.rows, w.row)
	}
	return w.rows
}

// addSpan breaks after a space, and inside a word only when that is too wide for a row of its own.
func (w *wrapper) addSpan(span wire.Span, r *ruler, pad float32) {
	text := strings.ReplaceAll(span.Text, "\t", tabSpaces)
	var start, end int // What has been taken of text, but is not yet a piece.
	left := w.left
	w.left += 2 * pad
	finishPiece := func() {
		if end > start {
			span.Text = text[start:end]
			w.row.pieces = append(w.row.pieces, piece{span, left, w.left - left})
		}
		start = end
	}
	// makeRoom starts a new row if this one has no room for something.
	makeRoom := func(width float32) {
		if w.left+width <= w.width || w.left <= w.indent+2*pad {
			return
		}
		finishPiece()
		w.rows = append(w.rows, w.row)
		w.row = row{line: w.row.line, continues: true}
		w.left = w.indent + 2*pad
		left = w.indent
	}

	for word := range strings.SplitAfterSeq(text, " ") {
		letters := strings.TrimSuffix(word, " ")
		if width := r.width(letters); width <= w.width-w.indent-2*pad {
			makeRoom(width)
			w.left += width
			end += len(letters)
		} else {
			for characters := graphemes.FromString(letters); characters.Next(); {
				width := r.character(characters.Value())
				makeRoom(width)
				w.left += width
				end += len(characters.Value())
			}
		}
		if word != letters {
			w.left += r.character(" ")
			end++
		}
	}
	finishPiece()
}
