package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Usage reports what the agents have used, and how much allowance is left.
func (c *Client) Usage(ctx context.Context, request wire.UsageRequest) (wire.Usage, error) {
	return decode[wire.Usage](c.call(ctx, repeatable, "Usage", encode(request)))
}

// RefreshAllowances asks the vendor for the gauges of each Codex account, without a turn.
func (c *Client) RefreshAllowances(ctx context.Context) error {
	_, err := c.call(ctx, repeatable, "RefreshAllowances")
	return err
}

// TellAgentEvent is for our launcher and hooks, inside a pane.
func (c *Client) TellAgentEvent(ctx context.Context, event wire.AgentEvent) (wire.Consents, error) {
	return decode[wire.Consents](c.call(ctx, repeatable, "AgentEvent", encode(event)))
}

// Handoff stops a session's agent, and gives its work to an account, or for "" the next available.
func (c *Client) Handoff(ctx context.Context, ref, account string) error {
	_, err := c.call(ctx, onlyOnce, "Handoff", ref, account)
	return err
}

// ResumeConversation continues a session's last conversation, and reopens the session if it is over.
func (c *Client) ResumeConversation(ctx context.Context, ref string) (wire.Session, error) {
	return decode[wire.Session](c.call(ctx, onlyOnce, "ResumeConversation", ref))
}

// AddAccount makes a named login, such as codex/work.
func (c *Client) AddAccount(ctx context.Context, id string) error {
	_, err := c.call(ctx, repeatable, "AddAccount", id)
	return err
}

// RemoveAccount deletes a named login, with its sign-in and conversations.
func (c *Client) RemoveAccount(ctx context.Context, id string) error {
	_, err := c.call(ctx, onlyOnce, "RemoveAccount", id)
	return err
}

// Consent records the owner's answer to one of wire.Questions.
func (c *Client) Consent(ctx context.Context, question string, yes bool) error {
	_, err := c.call(ctx, repeatable, "Consent", question, yes)
	return err
}

// SetPrice records the owner's price for a model.
func (c *Client) SetPrice(ctx context.Context, model string, price wire.Price) error {
	_, err := c.call(ctx, repeatable, "SetPrice", model, encode(price))
	return err
}

// RemovePrice forgets the price that the owner entered for a model.
func (c *Client) RemovePrice(ctx context.Context, model string) error {
	_, err := c.call(ctx, onlyOnce, "RemovePrice", model)
	return err
}
