package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Suggest returns ways to go on from what has been typed.
func (c *Client) Suggest(ctx context.Context, typing wire.Typing) (wire.Suggestions, error) {
	return decode[wire.Suggestions](c.call(ctx, repeatable, "Suggest", encode(typing)))
}
