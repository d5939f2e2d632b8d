package gui

import (
	"context"
	"slices"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
)

// chatHistory is the part of a conversation that the window has read: its newest page, and any number of
// those before it. Its slice of messages is replaced and never changed, so a request may read it.
type chatHistory struct{ wire.Chat }

func (h chatHistory) index(id string) int {
	for i, message := range slices.Backward(h.Messages) {
		if message.ID == id {
			return i
		}
	}
	return -1
}

// overlap returns the index of the first message that a page has too, or -1.
func (h chatHistory) overlap(page wire.Chat) int {
	for _, message := range page.Messages {
		if i := h.index(message.ID); i >= 0 {
			return i
		}
	}
	return -1
}

// fetchNewest returns the newest messages, back to those that are known. It gives up on a long gap.
func (h chatHistory) fetchNewest(ctx context.Context, c *client.Client, wanted wire.ChatRequest) (wire.Chat, error) {
	newest, err := c.Chat(ctx, wanted)
	if err != nil || len(h.Messages) == 0 || newest.Conversation != h.Conversation {
		return newest, err
	}
	read := chatHistory{newest}
	for h.overlap(read.Chat) < 0 && read.Earlier != "" && len(read.Messages) < wire.MaxChatPage {
		wanted.Before = read.Earlier
		page, err := c.Chat(ctx, wanted)
		if err != nil {
			return wire.Chat{}, err
		}
		read = read.withEarlier(page)
	}
	return read.Chat, nil
}

// withNewest takes a page in place of the messages that it covers. If it meets none of them, it is all that is known.
func (h chatHistory) withNewest(page wire.Chat) chatHistory {
	kept := h.overlap(page)
	if kept > 0 && page.Earlier != "" && page.Conversation == h.Conversation {
		page.Messages = slices.Concat(h.Messages[:kept], page.Messages)
		page.Earlier = h.Earlier
	}
	return chatHistory{page}
}

// withEarlier puts the page that Earlier named in front.
func (h chatHistory) withEarlier(page wire.Chat) chatHistory {
	known := make(map[string]bool, len(h.Messages))
	for _, message := range h.Messages {
		known[message.ID] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(page.Messages), func(m wire.Message) bool { return known[m.ID] })
	h.Messages = slices.Concat(fresh, h.Messages)
	h.Earlier = page.Earlier
	return h
}
