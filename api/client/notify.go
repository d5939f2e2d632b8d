package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Notifications says how the owner's phone is told of things.
func (c *Client) Notifications(ctx context.Context) (wire.Notifications, error) {
	return decode[wire.Notifications](c.call(ctx, repeatable, "Notifications"))
}

// SetNotifications connects a topic, changes what is sent, or turns it off.
func (c *Client) SetNotifications(ctx context.Context, request wire.NotifyRequest) (wire.Notifications, error) {
	return decode[wire.Notifications](c.call(ctx, repeatable, "SetNotifications", encode(request)))
}

// SendTestNotification sends a message now, and says why that failed.
func (c *Client) SendTestNotification(ctx context.Context) error {
	_, err := c.call(ctx, onlyOnce, "SendTestNotification")
	return err
}

// Looking holds back notifications of a subject, for wire.LookingLease.
func (c *Client) Looking(ctx context.Context, looking wire.Looking) error {
	_, err := c.call(Unasked(ctx), repeatable, "Looking", encode(looking))
	return err
}
