package drafts

import (
	"context"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
)

const (
	maxRecent = 12
	// The search for recent prompts reads this many messages at most, of this many conversations.
	recentMessages, recentConversations = 200, 4
)

// ChatReader returns a page of a conversation.
type ChatReader func(context.Context, wire.ChatRequest) (wire.Chat, error)

// Recent returns the owner's latest prompts in some sessions, each once. They are read from the
// conversations, since we store no prompt that has been sent. One that cannot be read has none.
func Recent(ctx context.Context, read ChatReader, sessions []string) []string {
	prompts := []string{}
	conversations := 0
	for _, session := range sessions {
		chat, err := read(ctx, wire.ChatRequest{Session: session, Limit: recentMessages})
		if err != nil || len(chat.Messages) == 0 {
			continue
		}
		for _, message := range slices.Backward(chat.Messages) {
			if isPrompt(message) && !slices.Contains(prompts, message.Text) && len(prompts) < maxRecent {
				prompts = append(prompts, message.Text)
			}
		}
		conversations++
		if len(prompts) == maxRecent || conversations == recentConversations {
			break
		}
	}
	return prompts
}

func isPrompt(message wire.Message) bool {
	said := message.Role == wire.OwnerRole && message.Kind == wire.TextMessage
	return said && strings.TrimSpace(message.Text) != "" && len(message.Text) <= wire.MaxSnippetBytes
}
