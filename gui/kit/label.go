package kit

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"archipelago-terminal/assets"
)

type overflow int

const (
	cutEnd overflow = iota
	cutStart
	wrapLines
)

// Label is text that fits the width it is given, and so is never clipped.
type Label struct {
	widget.BaseWidget
	text     string
	style    TextStyle
	overflow overflow
	centred  bool
	foreign  bool // Text of unknown length, which may be cut or broken anywhere.

	fitted  map[float32][]string // Lines by width; layouts ask about one or two widths many times.
	points  float32              // The text size that they were fitted at.
	natural float32
}

func newLabel(text string, style TextStyle, o overflow) *Label {
	l := &Label{text: printable(text, o == wrapLines), style: style, overflow: o}
	l.ExtendBaseWidget(l)
	return l
}

// NewLabel makes one line, which is cut at its end when there is too little room.
func NewLabel(text string, style TextStyle) *Label { return newLabel(text, style, cutEnd) }

// NewPath makes one line, which is cut at its start when there is too little room.
func NewPath(text string, style TextStyle) *Label { return newLabel(text, style, cutStart) }

// NewParagraph makes text that wraps.
func NewParagraph(text string, style TextStyle) *Label { return newLabel(text, style, wrapLines) }

// NewListing makes a paragraph of text that is not ours, whose long words may be broken.
func NewListing(text string, style TextStyle) *Label {
	l := NewParagraph(text, style)
	l.foreign = true
	return l
}

// NewName makes one line of text that is not ours, and so may be too long. It is cut at its end,
// or at its start if it is a path.
func NewName(text string, style TextStyle) *Label {
	cut := cutEnd
	if strings.Contains(text, "/") {
		cut = cutStart
	}
	l := newLabel(text, style, cut)
	l.foreign = true
	return l
}

// NewExcerpt makes one line of text that is not ours, which is always cut at its end.
func NewExcerpt(text string, style TextStyle) *Label {
	l := NewLabel(text, style)
	l.foreign = true
	return l
}

// Centred centres each line, and returns l.
func (l *Label) Centred() *Label {
	l.centred = true
	return l
}

// Text returns the whole text.
func (l *Label) Text() string { return l.text }

// Fits reports whether all of the text is shown, with no word broken.
func (l *Label) Fits() bool {
	size := l.Size()
	unbroken := []string{l.text}
	if l.foreign {
		unbroken = nil
	} else if l.overflow == wrapLines {
		unbroken = strings.Fields(l.text)
	}
	tooWide := func(part string) bool { return l.style.width(part) > size.Width }
	return l.heightFor(size.Width) <= size.Height && !slices.ContainsFunc(unbroken, tooWide)
}

// SetText changes the text. The same text again costs no repaint.
func (l *Label) SetText(text string) {
	text = printable(text, l.overflow == wrapLines)
	if text != l.text {
		l.text = text
		l.fitted = nil
		l.Refresh()
	}
}

// SetColor changes the colour.
func (l *Label) SetColor(c assets.Color) {
	if c != l.style.color {
		l.style.color = c
		l.Refresh()
	}
}

// naturalWidth measures afresh, and forgets the fitted lines, only if text or size has changed.
func (l *Label) naturalWidth() float32 {
	if l.fitted == nil || len(l.fitted) > 8 || l.points != l.style.points() {
		l.fitted = map[float32][]string{}
		l.points = l.style.points()
		l.natural = 0
		for line := range strings.SplitSeq(l.text, "\n") {
			l.natural = max(l.natural, l.style.width(line))
		}
	}
	return l.natural
}

func (l *Label) lines(width float32) []string {
	l.naturalWidth()
	if lines, known := l.fitted[width]; known {
		return lines
	}
	if l.overflow == wrapLines && width > 0 {
		l.fitted[width] = l.style.wrap(l.text, width)
	} else {
		l.fitted[width] = []string{l.style.shorten(l.text, width, l.overflow == cutStart)}
	}
	return l.fitted[width]
}

func (l *Label) heightFor(width float32) float32 {
	if l.overflow != wrapLines {
		return l.style.lineHeight()
	}
	return float32(len(l.lines(width))) * l.style.lineHeight()
}

// CreateRenderer implements fyne.Widget.
func (l *Label) CreateRenderer() fyne.WidgetRenderer {
	r := &labelRenderer{label: l}
	if size := l.Size(); !size.IsZero() { // It replaces one that Fyne dropped while the label was hidden.
		r.Layout(size)
	}
	return r
}

type labelRenderer struct {
	label   *Label
	shown   []string
	objects []fyne.CanvasObject
}

// MinSize returns the preferred size. The label also works at a smaller width.
func (r *labelRenderer) MinSize() fyne.Size {
	l := r.label
	return fyne.NewSize(l.naturalWidth(), l.heightFor(l.Size().Width))
}

func (r *labelRenderer) Layout(size fyne.Size) {
	l := r.label
	if lines := l.lines(size.Width); !slices.Equal(lines, r.shown) {
		r.shown = lines
		r.objects = nil
		for _, line := range lines {
			r.objects = append(r.objects, l.style.line(line))
		}
	}
	height := l.style.lineHeight()
	top := (size.Height - height*float32(len(r.objects))) / 2
	for i, line := range r.objects {
		natural := line.MinSize()
		at := fyne.NewPos(0, top+height*float32(i)+(height-natural.Height)/2)
		if l.centred {
			at.X = (size.Width - natural.Width) / 2
		}
		place(line, at, natural)
	}
}

func (r *labelRenderer) Refresh() {
	r.shown = nil
	r.Layout(r.label.Size())
	canvas.Refresh(r.label)
}

func (r *labelRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *labelRenderer) Destroy()                     {}
