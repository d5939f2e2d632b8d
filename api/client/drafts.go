package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Draft returns the prompt that the owner has begun for a session. It is empty if there is none.
func (c *Client) Draft(ctx context.Context, ref string) (wire.Prompt, error) {
	return decode[wire.Prompt](c.call(ctx, repeatable, "Draft", ref))
}

// SetDraft replaces a session's draft. An empty one is removed.
func (c *Client) SetDraft(ctx context.Context, ref string, draft wire.Prompt) error {
	_, err := c.call(ctx, repeatable, "SetDraft", ref, encode(draft))
	return err
}

// Phrases returns the owner's snippets, and their recent prompts, of which this session's come first.
func (c *Client) Phrases(ctx context.Context, ref string) (wire.Phrases, error) {
	return decode[wire.Phrases](c.call(ctx, repeatable, "Phrases", ref))
}

// SetSnippet saves some text as a snippet, or removes the snippet that has this text.
func (c *Client) SetSnippet(ctx context.Context, text string, saved bool) error {
	if err := checkSecrets(text); err != nil {
		return err
	}
	_, err := c.call(ctx, repeatable, "SetSnippet", text, saved)
	return err
}
