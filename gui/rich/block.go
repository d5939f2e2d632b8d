package rich

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets"
	"archipelago-terminal/gui/kit"
)

// deepestIndent keeps room for the text of a list that is nested without end.
const deepestIndent = 5

// Actions say what a tap on a block does. Any may be nil.
type Actions struct {
	// Link receives the address of a link that was tapped. It must ask before it opens that.
	Link func(address string)
	// Copy gives each code block a button, and receives its text.
	Copy func(text string)
	// Tap receives a tap on text that is no link, with its position in the window.
	Tap func(at fyne.Position)
}

// Block draws one block of Markdown, with no margin around it.
func Block(b wire.Block, actions Actions) fyne.CanvasObject {
	var body fyne.CanvasObject
	switch b.Kind {
	case wire.HeadingBlock:
		style := kit.Strong
		if b.Level <= 2 {
			style = kit.CardTitle
		}
		body = actions.touchable(newText(b.Lines, style))
	case wire.CodeBlock:
		body = codeBlock(b, actions)
	case wire.TableBlock:
		body = newTable(b.Rows, actions)
	case wire.RuleBlock:
		body = kit.Pad(0, 8, kit.Divider())
	default:
		body = actions.touchable(Prose(b.Lines...))
	}

	if b.Indent > 0 || b.Marker != "" {
		body = listItem(b, body)
	}
	if b.Quoted {
		bar := canvas.NewRectangle(kit.Colors.Border)
		edge := kit.Custom(func(size fyne.Size) { kit.Place(bar, 0, 0, 3, size.Height) }, bar)
		body = kit.Stack(edge, kit.Pad(12, 0, body))
	}
	return body
}

// Gap returns the room to leave above a block, which is less between the items of a list.
func Gap(b wire.Block) float32 {
	switch {
	case b.Kind == wire.HeadingBlock:
		return 16
	case b.Indent > 0 && b.Kind == wire.ParagraphBlock:
		return 4
	default:
		return 10
	}
}

// GapAfter is Gap for a block that follows another, and so sets the first item of a list apart too.
func GapAfter(previous, b wire.Block) float32 {
	if previous.Indent == 0 || previous.Kind != wire.ParagraphBlock {
		b.Indent = 0
	}
	return Gap(b)
}

// Source returns the text of some lines, for the clipboard.
func Source(lines []wire.Line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.String()
	}
	return strings.Join(texts, "\n")
}

// Well puts code on a patch of its own.
func Well(content fyne.CanvasObject) *fyne.Container {
	return kit.Stack(&canvas.Rectangle{FillColor: kit.Colors.Inset, CornerRadius: kit.Radii.Input}, content)
}

func codeBlock(b wire.Block, actions Actions) fyne.CanvasObject {
	text := kit.Pad(12, 12, Code(b.Lines...))
	if actions.Copy == nil {
		return Well(text)
	}
	face := kit.Pad(12, 0, kit.Centre(kit.NewLabel("Copy", kit.Tag)))
	button := kit.NewTile("Copy code", kit.Quiet, face, func() { actions.Copy(Source(b.Lines)) })
	if len(b.Lines) == 1 {
		return Well(kit.Row(0, kit.Grow(text), button))
	}
	head := kit.Row(0, kit.Grow(kit.Pad(12, 0, kit.NewName(b.Language, kit.Caption))), button)
	return Well(kit.Column(0, head, kit.Divider(), text))
}

// listItem indents a block, and hangs its marker in the last step of that indent.
func listItem(b wire.Block, body fyne.CanvasObject) fyne.CanvasObject {
	step := prose.LineHeight() + 2
	marker := markerOf(b.Marker)
	outer := step * float32(min(max(b.Indent, 1), deepestIndent)-1)
	inner := max(step, marker.MinSize().Width+6)
	room := func(width float32) fyne.CanvasObject { return kit.AtLeast(fyne.NewSize(width, 0), kit.Stack()) }
	return kit.Hanging(0, kit.Row(0, room(outer), kit.Stack(room(inner), marker)), body)
}

// markerOf draws a task's box as an icon, since our fonts have none.
func markerOf(marker string) fyne.CanvasObject {
	const side = 16
	box := func(icon kit.Icon, c assets.Color) fyne.CanvasObject {
		return kit.Pad(0, (prose.LineHeight()-side)/2, kit.Row(0, kit.NewGlyph(icon, side, c)))
	}
	switch marker {
	case "☑":
		return box(kit.IconCheck, kit.Colors.Success)
	case "☐":
		return box(kit.IconBox, kit.Colors.Secondary)
	default:
		return Prose(wire.Line{{Text: marker}}).In(kit.Colors.Secondary)
	}
}

func (a Actions) touchable(t *Text) fyne.CanvasObject {
	if a.Link == nil && a.Tap == nil {
		return t
	}
	return kit.NewTouchable(t, func(at fyne.Position) {
		link := t.LinkAt(at)
		switch {
		case link != "" && a.Link != nil:
			a.Link(link)
		case a.Tap != nil:
			a.Tap(fyne.CurrentApp().Driver().AbsolutePositionForObject(t).Add(at))
		}
	})
}
