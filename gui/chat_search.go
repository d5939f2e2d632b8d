package gui

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

// searchPause is how long typing must rest before a search, which reads the whole conversation.
const searchPause = 200 * time.Millisecond

// chatSearch takes a conversation's place, and lists the messages that have some words.
type chatSearch struct {
	within  *conversation
	closed  func()
	view    *fyne.Container
	field   *kit.Field
	results *fyne.Container
}

// newChatSearch makes a search, which calls closed when the owner leaves it or chooses a message.
func newChatSearch(within *conversation, closed func()) *chatSearch {
	s := &chatSearch{
		within:  within,
		closed:  closed,
		field:   kit.NewField("Search the conversation"),
		results: kit.AtLeast(fyne.Size{}, kit.Stack()),
	}
	s.field.OnChanged = func(typed string) {
		kit.After(searchPause, func() {
			if typed == s.field.Text {
				s.search(strings.TrimSpace(typed))
			}
		})
	}
	s.field.OnSubmitted = func(string) { within.w.keyboard.Dismiss() }
	bar := kit.Row(4, kit.Grow(s.field), kit.NewIconButton("Close search", kit.IconClose, closed))
	s.view = kit.Under(kit.Pad(12, 8, kit.Measure(chatWidth, bar)), s.results)
	return s
}

func (s *chatSearch) search(query string) {
	s.results.Objects = nil
	if query != "" {
		wanted := s.within.wanted
		wanted.Search = query
		found := newConversation(s.within.w, wanted)
		found.chosen = func(message string) {
			s.closed()
			s.within.reveal(message)
		}
		found.update()
		s.results.Objects = []fyne.CanvasObject{found.view}
	}
	s.results.Refresh()
}

// matchRow is a message that a search has found.
type matchRow struct {
	message, speaker string
	line             wire.Line
}

// matchOf gives the first place where a message has some words, with those marked.
func matchOf(message wire.Message, query, agent string) matchRow {
	match := matchRow{message: message.ID, speaker: agent}
	if message.Role == wire.OwnerRole {
		match.speaker = "You"
	}
	var drawn []string
	for _, block := range message.Blocks {
		drawn = append(drawn, rich.Source(block.Lines))
	}
	texts := []string{strings.Join(drawn, "\n"), message.Text, message.Output}
	for _, edit := range message.Edits {
		for _, line := range edit.Lines {
			texts = append(texts, line.Spans.String())
		}
	}
	for _, text := range texts {
		if line, found := rich.Excerpt(text, query); found {
			match.line = line
			return match
		}
	}
	match.line = wire.Line{{Text: gist(message.Text, 160)}}
	return match
}

func (r matchRow) draw(c *conversation) fyne.CanvasObject {
	face := kit.Pad(12, 8, kit.Column(2, kit.NewName(r.speaker, kit.Tag), rich.Prose(r.line)))
	return kit.NewTile(r.line.String(), kit.Standard, face, func() { c.chosen(r.message) })
}
