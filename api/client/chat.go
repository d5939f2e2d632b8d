package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Asks lists what agents wait for the owner to answer, in sessions and runs, oldest first.
func (c *Client) Asks(ctx context.Context) ([]wire.Ask, error) {
	return decode[[]wire.Ask](c.call(ctx, repeatable, "Asks"))
}

// AnswerAsk decides a request. The error is a Conflict if it has been answered already, here or anywhere.
func (c *Client) AnswerAsk(ctx context.Context, id string, answer wire.AskAnswer) error {
	if err := checkText(answer.Text); err != nil {
		return err
	}
	_, err := c.call(ctx, onlyOnce, "AnswerAsk", id, encode(answer))
	return err
}

// Say gives a session's agent a prompt, which steers a turn that is running.
func (c *Client) Say(ctx context.Context, ref string, prompt wire.Prompt) error {
	if err := checkText(append([]string{prompt.Text}, prompt.Files...)...); err != nil {
		return err
	}
	_, err := c.call(ctx, onlyOnce, "Say", ref, encode(prompt))
	return err
}

// StopTurn interrupts what a session's agent is doing. The agent itself keeps running.
func (c *Client) StopTurn(ctx context.Context, ref string) error {
	_, err := c.call(ctx, onlyOnce, "StopTurn", ref)
	return err
}

// Chat returns a page of a conversation.
func (c *Client) Chat(ctx context.Context, request wire.ChatRequest) (wire.Chat, error) {
	return decode[wire.Chat](c.call(ctx, repeatable, "Chat", encode(request)))
}
