package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Node describes the machine and account that sessions run on.
func (c *Client) Node(ctx context.Context) (wire.Node, error) {
	return decode[wire.Node](c.call(ctx, repeatable, "Node"))
}

// Folder lists a directory, whose path may start with ~. An empty path means
// the default workspace, or the home folder while that does not exist.
func (c *Client) Folder(ctx context.Context, path string) (wire.Folder, error) {
	return decode[wire.Folder](c.call(ctx, repeatable, "Folder", path))
}

// MakeFolder creates a directory in parent and returns it.
func (c *Client) MakeFolder(ctx context.Context, parent, name string) (wire.Folder, error) {
	return decode[wire.Folder](c.call(ctx, onlyOnce, "MakeFolder", parent, name))
}

// Settings returns the remembered choices, merged with the config file.
func (c *Client) Settings(ctx context.Context) (wire.Settings, error) {
	return decode[wire.Settings](c.call(ctx, repeatable, "Settings"))
}

// SetSkipWelcome remembers whether the window opens straight into a session.
func (c *Client) SetSkipWelcome(ctx context.Context, skip bool) error {
	_, err := c.call(ctx, repeatable, "SetSkipWelcome", skip)
	return err
}

// SetFontSize remembers the terminal's font size. 0 forgets it.
func (c *Client) SetFontSize(ctx context.Context, size float64) error {
	_, err := c.call(ctx, repeatable, "SetFontSize", size)
	return err
}

// SetComfort remembers the fields of change that are set.
func (c *Client) SetComfort(ctx context.Context, change wire.Comfort) error {
	_, err := c.call(ctx, repeatable, "SetComfort", encode(change))
	return err
}

// Status describes the helper, which it starts like any other call.
func (c *Client) Status(ctx context.Context) (wire.Status, error) {
	return decode[wire.Status](c.call(ctx, repeatable, "Status"))
}
