package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Disk describes the home's disk, and what is paused to keep its reserve.
func (c *Client) Disk(ctx context.Context) (wire.Disk, error) {
	return decode[wire.Disk](c.call(ctx, repeatable, "Disk"))
}

// ResumePaused lets the paused sessions and runs carry on. It is a Conflict until there is room.
func (c *Client) ResumePaused(ctx context.Context) error {
	_, err := c.call(ctx, repeatable, "ResumePaused")
	return err
}
