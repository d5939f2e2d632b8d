package rich

import (
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/gui/kit"
)

// toneColors gives each tone's place in the terminal's palette.
var toneColors = map[wire.Tone]int{
	wire.KeywordTone: 13,
	wire.StringTone:  10,
	wire.NumberTone:  11,
	wire.CommentTone: 8,
	wire.NameTone:    12,
	wire.HiddenTone:  9,
}

func (t *Text) styleOf(span wire.Span) kit.TextStyle {
	style := t.style
	switch {
	case t.code:
	case span.Code:
		style = code
	case span.Bold && t.style == prose:
		style = kit.Strong
	case span.Italic && t.style == prose:
		style = kit.Control.In(kit.Colors.Title) // Our text font has no italics.
	}
	if span.Marked && span.Tone == wire.CommentTone {
		return style.In(kit.Colors.Body) // A comment's own grey cannot be read on a mark.
	}
	if index, coloured := toneColors[span.Tone]; coloured {
		return style.In(assets.Tokens.Terminal.ANSI[index])
	}
	if span.Link != "" {
		return style.In(kit.Colors.Info)
	}
	return style
}

// pen collects the objects of one row.
type pen struct {
	top, baseline float32
	objects       []fyne.CanvasObject
}

// fill draws a rectangle, whose top is measured from the row's.
func (p *pen) fill(c assets.Color, left, top, width, height float32) {
	rectangle := canvas.NewRectangle(c)
	kit.Place(rectangle, left, p.top+top, width, height)
	p.objects = append(p.objects, rectangle)
}

func (p *pen) write(text *canvas.Text, left float32) {
	size, baseline := measure(text)
	kit.Place(text, left, p.top+p.baseline-baseline, size.Width, size.Height)
	p.objects = append(p.objects, text)
}

func (t *Text) drawRow(r row, top, width float32) []fyne.CanvasObject {
	p := &pen{top: top, baseline: t.baseline()}
	l := t.lines[r.line]
	numberColor, markColor := kit.Colors.Faint, kit.Colors.Info
	if l.hue.A > 0 {
		p.fill(l.hue.Alpha(11), 0, 0, width, t.lineHeight)
		numberColor, markColor = l.hue.Alpha(80), l.hue
	}
	if l.number != "" && !r.continues {
		p.write(t.style.In(numberColor).Draw(l.number), 0)
	}
	if t.code && r.continues && t.gutter == 0 {
		// An elbow, which no character could imitate, tells a wrapped line from a new one.
		p.fill(kit.Colors.Faint, 3, 2, 1, t.lineHeight/2-2)
		p.fill(kit.Colors.Faint, 3, t.lineHeight/2, 6, 1)
	}

	// Kerning makes a piece a little wider or narrower than its characters, so each follows the last as drawn.
	var left float32
	for i, piece := range r.pieces {
		if i == 0 {
			left = piece.left
		}
		left += t.drawSpan(p, piece.span, left, markColor)
	}
	return p.objects
}

func (t *Text) drawSpan(p *pen, span wire.Span, left float32, markColor assets.Color) (width float32) {
	text := t.styleOf(span).Draw(span.Text)
	pad := t.padOf(span)
	width = text.MinSize().Width + 2*pad
	switch {
	case span.Marked:
		p.fill(markColor.Alpha(28), left, 0, width, t.lineHeight)
	case span.Tone == wire.HiddenTone:
		p.fill(kit.Colors.Error.Alpha(25), left, 0, width, t.lineHeight)
	case pad > 0:
		p.fill(kit.Colors.Hover, left, 1, width, t.lineHeight-2)
	}
	if strings.TrimLeft(span.Text, " ") != "" {
		p.write(text, left+pad)
	}
	if span.Link != "" {
		p.fill(kit.Colors.Info.Alpha(50), left, p.baseline+2, width, 1)
	}
	if span.Strike {
		p.fill(kit.Colors.Secondary, left, t.lineHeight/2, width, 1)
	}
	return width
}

// baseline is how far below a row's top its letters stand, whatever their font.
func (t *Text) baseline() float32 {
	size, baseline := measure(t.style.Draw("x"))
	return float32(math.Round(float64((t.lineHeight-size.Height)/2 + baseline)))
}

func measure(text *canvas.Text) (size fyne.Size, baseline float32) {
	return fyne.CurrentApp().Driver().RenderedTextSize(text.Text, text.TextSize, text.TextStyle, text.FontSource)
}
