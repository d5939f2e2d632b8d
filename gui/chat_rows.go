package gui

import (
	"path/filepath"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// chatRow is one row of a conversation. A reply has a row for each block, so that only the last is
// drawn again while it streams.
type chatRow struct {
	key     string
	gap     float32 // The room above it.
	content rowContent
}

// rowContent is plain data, since a row is drawn again when its content is no longer equal.
type rowContent interface {
	draw(c *conversation) fyne.CanvasObject
}

func rowKey(message wire.Message, part int) string { return message.ID + " " + strconv.Itoa(part) }

func (c *conversation) buildRow(row chatRow) fyne.CanvasObject {
	return kit.Pad(12, 0, kit.Measure(chatWidth, kit.Below(row.gap, row.content.draw(c))))
}

func (c *conversation) rows() []chatRow {
	var rows []chatRow
	note := func(key, text string) { rows = append(rows, chatRow{key, 16, noteRow(text)}) }
	messages := c.history.Messages
	switch {
	case !c.loaded && c.problem.View.Visible():
		rows = append(rows, chatRow{"retry", 16, retryRow{}})
	case !c.loaded:
		note("loading", "Loading…")
	case c.earlierFailure != nil:
		rows = append(rows, chatRow{"retry", 16, retryRow{kit.Sentence(c.earlierFailure)}})
	case c.history.Earlier != "":
		note("loading", "Loading earlier messages…")
	case len(messages) == 0 && c.wanted.Search != "":
		note("empty", "No message has these words.")
	case len(messages) == 0 && c.history.Closed == "":
		note("empty", "Nothing has been said yet.")
	}

	for i, message := range messages {
		if c.wanted.Search != "" {
			rows = append(rows, chatRow{rowKey(message, 0), 8, matchOf(message, c.wanted.Search, c.history.Agent)})
			continue
		}
		rows = c.appendMessage(rows, message)
		endsTurn := !c.history.Working
		if i+1 < len(messages) {
			endsTurn = messages[i+1].Turn != message.Turn
		}
		if endsTurn && message.Role == wire.AgentRole && message.Kind == wire.TextMessage {
			rows = append(rows, chatRow{rowKey(message, -1), 0, copyRow(message.Text)})
		}
	}
	if c.ending != nil {
		rows = append(rows, c.ending()...)
	}
	return append(rows, chatRow{"end", 12, noteRow("")})
}

func (c *conversation) appendMessage(rows []chatRow, message wire.Message) []chatRow {
	key := rowKey(message, 0)
	switch {
	case message.Role == wire.OwnerRole && message.Kind == wire.TextMessage:
		return append(rows, chatRow{key, 16, promptRow(message)})
	case message.Kind == wire.NoticeMessage && message.State == wire.Faulted:
		return append(rows, chatRow{key, 12, failureRow(message.Text)})
	case message.Kind == wire.NoticeMessage:
		return append(rows, chatRow{key, 12, noteRow(message.Text)})
	case message.Kind == wire.PlanMessage:
		return append(rows, chatRow{key, 12, planRow{message.ID, message.Blocks}})
	case len(message.Edits) > 0:
		for i, edit := range message.Edits {
			key := rowKey(message, i)
			rows = append(rows, chatRow{key, 6, editRow{key, edit, progressOf(message), c.unfolded[key]}})
		}
	case message.Kind != wire.TextMessage:
		return append(rows, chatRow{key, 6, commandRow{key, message, c.unfolded[key]}})
	default:
		var previous wire.Block
		for i, block := range message.Blocks {
			rows = append(
				rows,
				chatRow{rowKey(message, i), rich.GapAfter(previous, block), blockRow{message.ID, block}},
			)
			previous = block
		}
	}
	return rows
}

func (c *conversation) blockActions(message string) rich.Actions {
	return rich.Actions{
		Link: c.w.terminal.console.OfferLink,
		Copy: c.w.copyText,
		Tap:  func(at fyne.Position) { c.showMenu(message, at) },
	}
}

// noteRow is a few words from us or from the agent's program, and not from the model.
type noteRow string

func (r noteRow) draw(*conversation) fyne.CanvasObject {
	if r == "" {
		return kit.Room(0)
	}
	return kit.NewListing(string(r), kit.Caption).Centred()
}

// failureRow says why a turn failed.
type failureRow string

func (r failureRow) draw(*conversation) fyne.CanvasObject {
	return rich.Well(kit.Pad(12, 8, rich.Prose(rich.Plain(string(r))...).In(kit.Colors.ErrorText)))
}

// retryRow stands for messages that could not be loaded.
type retryRow struct{ reason string }

func (r retryRow) draw(c *conversation) fyne.CanvasObject {
	retry := kit.NewButton("Try again", kit.IconReopen, kit.Standard, func() {
		c.earlierFailure = nil
		c.show()
		c.w.reload()
	})
	return kit.Column(8, noteRow(r.reason).draw(c), kit.Centre(retry))
}

// blockRow is one block of a reply.
type blockRow struct {
	message string
	block   wire.Block
}

func (r blockRow) draw(c *conversation) fyne.CanvasObject {
	return rich.Block(r.block, c.blockActions(r.message))
}

// copyRow follows the reply that ends a turn.
type copyRow string

func (r copyRow) draw(c *conversation) fyne.CanvasObject {
	face := kit.Row(4, kit.NewGlyph(kit.IconCopy, 16, kit.Colors.Secondary), kit.NewLabel("Copy", kit.Tag), kit.Room(0))
	return kit.Row(0, kit.NewTile("Copy reply", kit.Quiet, face, func() { c.w.copyText(string(r)) }))
}

// promptRow is what the owner said.
type promptRow wire.Message

func (r promptRow) draw(c *conversation) fyne.CanvasObject {
	content := kit.Column(8)
	for _, block := range r.Blocks {
		content.Add(rich.Block(block, c.blockActions(r.ID)))
	}
	for _, file := range r.Files {
		glyph := kit.NewGlyph(kit.IconDocument, 16, kit.Colors.Secondary)
		content.Add(kit.Row(4, glyph, kit.Shrink(kit.NewName(filepath.Base(file), kit.Tag))))
	}
	if r.Status != "" {
		content.Add(kit.NewExcerpt(r.Status, kit.Tag))
	}
	bubble := &canvas.Rectangle{FillColor: kit.Colors.Backdrop, CornerRadius: kit.Radii.Button}
	return kit.Trailing(40, kit.Stack(bubble, kit.Pad(16, 8, content)))
}

// planRow is the agent's plan.
type planRow struct {
	message string
	blocks  []wire.Block
}

func (r planRow) draw(c *conversation) fyne.CanvasObject {
	content := kit.Column(0, kit.NewLabel("Plan", kit.Tag))
	for _, block := range r.blocks {
		content.Add(kit.Below(rich.Gap(block), rich.Block(block, c.blockActions(r.message))))
	}
	return rich.Well(kit.Pad(12, 12, content))
}

// progress is how far a command or an edit has come.
type progress struct {
	state wire.MessageState
	words string
}

func progressOf(message wire.Message) progress { return progress{message.State, message.Status} }

func (o progress) draw() fyne.CanvasObject {
	colour := kit.Colors.Secondary
	switch o.state {
	case wire.InProgress:
		colour = kit.Colors.Info
	case wire.Faulted, wire.Declined:
		colour = kit.Colors.ErrorText
	default:
	}
	return kit.NewName(o.words, kit.Tag.In(colour).Fixed())
}

// fold makes a row of one line, below which a tap shows more. The details are nil while it is folded.
func (c *conversation) fold(key, name string, summary, details fyne.CanvasObject) fyne.CanvasObject {
	icon := kit.IconRight
	if details != nil {
		icon = kit.IconDown
	}
	face := kit.Pad(8, 4, kit.Row(8, kit.NewGlyph(icon, 16, kit.Colors.Secondary), kit.Grow(summary)))
	content := kit.Column(0, kit.NewTile(name, kit.Quiet, face, func() { c.toggle(key) }))
	if details != nil {
		content.Add(details)
	}
	return rich.Well(content)
}

// commandRow is a command, or the use of some other tool.
type commandRow struct {
	key      string
	message  wire.Message
	unfolded bool
}

func (r commandRow) draw(c *conversation) fyne.CanvasObject {
	message := r.message
	style, heading := kit.Body, "Tool"
	if message.Kind == wire.CommandMessage {
		style, heading = kit.Code, "Command"
	}
	name := gist(message.Text, 160)
	if !r.unfolded {
		summary := kit.Row(8, kit.Grow(kit.NewExcerpt(name, style)), progressOf(message).draw())
		return c.fold(r.key, name, summary, nil)
	}

	summary := kit.Row(8, kit.Grow(kit.NewExcerpt(heading, kit.Tag)), progressOf(message).draw())
	var lines []wire.Line
	for _, block := range message.Blocks {
		lines = append(lines, block.Lines...)
	}
	copyButton := func(name, text string) *kit.Button {
		return kit.NewButton(name, kit.NoIcon, kit.Quiet, func() { c.w.copyText(text) })
	}
	details := kit.Column(0, kit.Pad(12, 0, rich.Code(lines...)), kit.Room(8))
	buttons := kit.Grid(0, 0, copyButton("Copy", message.Text))
	if message.Output != "" {
		details.Add(kit.Divider())
		details.Add(kit.Pad(12, 8, rich.Code(rich.Plain(message.Output)...).In(kit.Colors.Body)))
		buttons.Add(copyButton("Copy output", message.Output))
	}
	details.Add(kit.Trailing(0, buttons))
	return c.fold(r.key, name, summary, details)
}

// editRow is a change to one file.
type editRow struct {
	key      string
	edit     wire.FileEdit
	progress progress
	unfolded bool
}

func (r editRow) draw(c *conversation) fyne.CanvasObject {
	name := c.w.editWords(r.edit, c.folder)
	summary := kit.Row(8, kit.Grow(kit.NewName(name, kit.Body)), editCounts(r.edit))
	if r.progress.state != wire.Succeeded && r.progress.words != "" {
		summary.Add(r.progress.draw())
	}
	if !r.unfolded {
		return c.fold(r.key, name, summary, nil)
	}
	return c.fold(r.key, name, summary, editDiff(r.edit))
}
