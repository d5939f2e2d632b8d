// Package rich draws the text that the helper sends ready to draw: Markdown, coloured code and diffs.
// Nothing in it acts or loads by itself. Use it on the UI goroutine.
package rich

import (
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/gui/kit"
)

// Text is lines that wrap at the width they are given. Inside a kit.List it draws only those in view.
type Text struct {
	widget.BaseWidget
	lines []line
	style kit.TextStyle
	code  bool // A line that wraps is indented, so that it cannot be taken for two.
	// gutter is how many characters wide the column of line numbers is.
	gutter int

	lineHeight float32           // What wrapped and natural were worked out for.
	wrapped    map[float32][]row // By width.
	natural    float32

	top, bottom float32 // The part that is in view.
	drawn       drawing
}

// line is one line before it is wrapped.
type line struct {
	spans  wire.Line
	number string
	hue    assets.Color // Tints the whole line, and more strongly its marked words. It is clear for most.
}

// drawing is the canvas objects for some of a Text's rows.
type drawing struct {
	width, lineHeight float32
	first, last       int
	rows              map[int][]fyne.CanvasObject
	objects           []fyne.CanvasObject
}

// prose is the style of running text.
var prose = kit.Body.In(kit.Colors.Control)

// code is the style of code.
var code = kit.Code.In(kit.Colors.Control)

func newText(lines []wire.Line, style kit.TextStyle) *Text {
	t := &Text{style: style, lines: make([]line, len(lines)), bottom: math.MaxInt32}
	for i, spans := range lines {
		t.lines[i].spans = spans
	}
	t.ExtendBaseWidget(t)
	return t
}

// Prose draws running text.
func Prose(lines ...wire.Line) *Text { return newText(lines, prose) }

// Code draws lines in the terminal's font and colours.
func Code(lines ...wire.Line) *Text {
	t := newText(lines, code)
	t.code = true
	return t
}

// Plain splits text that has no styles into lines.
func Plain(text string) []wire.Line {
	var lines []wire.Line
	for part := range strings.Lines(text) {
		lines = append(lines, wire.Line{{Text: strings.TrimRight(part, "\r\n")}})
	}
	return lines
}

// In gives the text that has no tone a colour, and returns t.
func (t *Text) In(c assets.Color) *Text {
	t.style = t.style.In(c)
	return t
}

// String returns the whole text, without line numbers.
func (t *Text) String() string {
	lines := make([]string, len(t.lines))
	for i, l := range t.lines {
		lines[i] = l.spans.String()
	}
	return strings.Join(lines, "\n")
}

// LineAt returns the index of the line at a position within the text, or of the nearest one.
func (t *Text) LineAt(at fyne.Position) int { return t.rowAt(at).line }

// LinkAt returns the address of the link at a position within the text, or "".
func (t *Text) LinkAt(at fyne.Position) string {
	const reach = 8 // A finger is wider than a short word.
	for _, p := range t.rowAt(at).pieces {
		if p.span.Link != "" && at.X >= p.left-reach && at.X <= p.left+p.width+reach {
			return p.span.Link
		}
	}
	return ""
}

func (t *Text) rowAt(at fyne.Position) row {
	rows := t.rows(t.Size().Width)
	if len(rows) == 0 {
		return row{}
	}
	return rows[min(max(int(at.Y/t.lineHeight), 0), len(rows)-1)]
}

// NaturalWidth implements kit.Flowing.
func (t *Text) NaturalWidth() float32 {
	// Layouts ask about one or two widths many times, but a window that is being resized has many.
	if t.lineHeight != t.style.LineHeight() || len(t.wrapped) > 4 {
		t.lineHeight = t.style.LineHeight()
		t.wrapped = map[float32][]row{}
		t.natural = t.widestLine()
	}
	return t.natural
}

// HeightFor implements kit.Flowing.
func (t *Text) HeightFor(width float32) float32 {
	return float32(len(t.rows(width))) * t.style.LineHeight()
}

func (t *Text) rows(width float32) []row {
	natural := t.NaturalWidth()
	if width <= 0 || width > natural {
		width = natural
	}
	if t.wrapped[width] == nil {
		t.wrapped[width] = t.wrap(width)
	}
	return t.wrapped[width]
}

// Crop implements kit.Cropped.
func (t *Text) Crop(top, bottom float32) {
	t.top = top
	t.bottom = bottom
}

// objects returns what draws the rows in view. A row's objects last for as long as it stays there.
func (t *Text) objects() []fyne.CanvasObject {
	width := t.Size().Width
	rows := t.rows(width)
	first := max(int(t.top/t.lineHeight), 0)
	last := min(int(t.bottom/t.lineHeight)+1, len(rows))
	old := t.drawn
	if old.width != width || old.lineHeight != t.lineHeight {
		old.rows = nil
	} else if old.first == first && old.last == last {
		return old.objects
	}

	next := drawing{width, t.lineHeight, first, last, map[int][]fyne.CanvasObject{}, nil}
	for i := first; i < last; i++ {
		objects, known := old.rows[i]
		if !known {
			objects = t.drawRow(rows[i], float32(i)*t.lineHeight, width)
		}
		next.rows[i] = objects
		next.objects = append(next.objects, objects...)
	}
	t.drawn = next
	return next.objects
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return renderer{t} }

type renderer struct{ t *Text }

func (r renderer) MinSize() fyne.Size {
	return fyne.NewSize(r.t.NaturalWidth(), r.t.HeightFor(r.t.Size().Width))
}

func (r renderer) Objects() []fyne.CanvasObject { return r.t.objects() }
func (r renderer) Layout(fyne.Size)             {}
func (r renderer) Refresh()                     { canvas.Refresh(r.t) }
func (r renderer) Destroy()                     {}
