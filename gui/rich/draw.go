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
	if index, coloured := toneColors[span.Tone]; coloured {
		return style.In(assets.Tokens.Terminal.ANSI[index])
	}
	if span.Link != "" {
		return style.In(kit.Colors.Info)
	}
	return style
}

// drawRow makes a row's objects.
func (t *Text) drawRow(r row, top, width float32) (objects []fyne.CanvasObject) {
	fill := func(c assets.Color, left, top, width, height float32) {
		rectangle := canvas.NewRectangle(c)
		kit.Place(rectangle, left, top, width, height)
		objects = append(objects, rectangle)
	}
	baseline := t.baseline()
	write := func(text string, style kit.TextStyle, left float32) {
		object := style.Draw(text)
		size, own := measure(object)
		kit.Place(object, left, top+baseline-own, size.Width, size.Height)
		objects = append(objects, object)
	}

	l := t.lines[r.line]
	numberColor, markColor := kit.Colors.Faint, kit.Colors.Info
	if l.hue.A > 0 {
		fill(l.hue.Alpha(11), 0, top, width, t.lineHeight)
		numberColor, markColor = l.hue.Alpha(80), l.hue
	}
	if l.number != "" && !r.continues {
		write(l.number, t.style.In(numberColor), 0)
	}
	for _, p := range r.pieces {
		text := strings.TrimRight(p.span.Text, " ")
		style := t.styleOf(p.span)
		switch {
		case p.span.Marked:
			fill(markColor.Alpha(28), p.left, top, p.width, t.lineHeight)
		case p.span.Tone == wire.HiddenTone:
			fill(kit.Colors.Error.Alpha(25), p.left, top, p.width, t.lineHeight)
		case p.span.Code && !t.code:
			fill(kit.Colors.Hover, p.left-1, top+1, p.width+2, t.lineHeight-2)
		}
		if text == "" {
			continue
		}
		write(text, style, p.left)
		if p.span.Link != "" {
			fill(kit.Colors.Info.Alpha(50), p.left, top+baseline+2, rulerOf(style).width(text), 1)
		}
		if p.span.Strike {
			fill(kit.Colors.Secondary, p.left, top+t.lineHeight/2, rulerOf(style).width(text), 1)
		}
	}
	return objects
}

// baseline is how far below a row's top its letters stand, whatever their font.
func (t *Text) baseline() float32 {
	size, baseline := measure(t.style.Draw("x"))
	return float32(math.Round(float64((t.lineHeight-size.Height)/2 + baseline)))
}

func measure(text *canvas.Text) (size fyne.Size, baseline float32) {
	return fyne.CurrentApp().Driver().RenderedTextSize(text.Text, text.TextSize, text.TextStyle, text.FontSource)
}
