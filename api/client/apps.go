package client

import (
	"context"
	"net"
	"time"

	"archipelago-terminal/api/wire"
)

// previewPoll is how often Preview asks about a build, whose progress sends no signal.
const previewPoll = 250 * time.Millisecond

// Apps lists the apps that are being built here.
func (c *Client) Apps(ctx context.Context) (wire.AppProjects, error) {
	return decode[wire.AppProjects](c.call(ctx, repeatable, "Apps"))
}

// App describes the app in a folder.
func (c *Client) App(ctx context.Context, dir string) (wire.AppProject, error) {
	return decode[wire.AppProject](c.call(ctx, repeatable, "App", dir))
}

// NewApp makes an app's repository from a starter.
func (c *Client) NewApp(ctx context.Context, request wire.NewApp) (wire.AppProject, error) {
	if err := checkText(request.ID, request.Name, request.Description, request.Parent); err != nil {
		return wire.AppProject{}, err
	}
	return decode[wire.AppProject](c.call(ctx, onlyOnce, "NewApp", encode(request)))
}

// CheckApp starts a whole check, which App then follows.
func (c *Client) CheckApp(ctx context.Context, dir string) error {
	_, err := c.call(ctx, repeatable, "CheckApp", dir)
	return err
}

// StopPreview ends an app's preview, and keeps its data.
func (c *Client) StopPreview(ctx context.Context, dir string) (wire.AppProject, error) {
	return decode[wire.AppProject](c.call(ctx, repeatable, "PreviewApp", dir, false))
}

// Preview returns once the app's present source is being served. That may take a build, which goes on if ctx ends.
func (c *Client) Preview(ctx context.Context, dir string) (wire.AppProject, error) {
	app, err := decode[wire.AppProject](c.call(ctx, repeatable, "PreviewApp", dir, true))
	for err == nil && app.Preview != nil && app.Preview.State == wire.PreviewBuilding {
		select {
		case <-time.After(previewPoll):
		case <-ctx.Done():
		}
		app, err = c.App(ctx, dir)
	}

	switch {
	case err != nil:
		return app, err
	case app.Preview != nil && app.Preview.State == wire.PreviewRunning:
		return app, nil
	case app.Preview != nil && app.Preview.Problem != "":
		return app, wire.Errorf(wire.Failed, "%s", app.Preview.Problem)
	}
	return app, wire.Errorf(wire.Conflict, "The preview was stopped before it was ready.")
}

// AppScreenshot returns one of the last check's pictures, as PNG.
func (c *Client) AppScreenshot(ctx context.Context, dir, name string) (string, error) {
	return c.contents(ctx, "AppScreenshot", dir, name)
}

// AppBundle returns an app's source as a tar archive, for a caller who cannot read its folder.
func (c *Client) AppBundle(ctx context.Context, dir string) (string, error) {
	return c.contents(ctx, "AppBundle", dir)
}

// ViewApp opens a running preview in the helper's Chromium. The connection takes wire.ViewInput, of
// which a size must come first, and gives wire.ViewOutput. Closing it ends the browser.
func (c *Client) ViewApp(ctx context.Context, dir string) (net.Conn, error) {
	conn, _, err := c.stream(ctx, "ViewApp", dir)
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// Contribute opens the agent in a worktree of Archipelago's source, or starts the clone for one.
func (c *Client) Contribute(ctx context.Context, request wire.Contribution) (wire.Contributing, error) {
	return decode[wire.Contributing](c.call(ctx, onlyOnce, "Contribute", encode(request)))
}

// Skills performs "status", "install" or "remove", and returns how the skills then stand.
func (c *Client) Skills(ctx context.Context, action string) (wire.Skills, error) {
	return decode[wire.Skills](c.call(ctx, repeatable, "Skills", action))
}
