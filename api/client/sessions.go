package client

import (
	"context"
	"crypto/rand"

	"archipelago-terminal/api/wire"
)

// Sessions lists every session: pinned ones first, then live ones, then by recency.
// CPU use is known only while some client watches usage.
func (c *Client) Sessions(ctx context.Context) ([]wire.Session, error) {
	return decode[[]wire.Session](c.call(ctx, repeatable, "List", false))
}

// MeasuredSessions is Sessions, but takes a moment to measure CPU use if it is not known.
func (c *Client) MeasuredSessions(ctx context.Context) ([]wire.Session, error) {
	return decode[[]wire.Session](c.call(ctx, repeatable, "List", true))
}

// Session returns one session. Here and elsewhere, ref is an id, a name or a unique prefix of an id.
func (c *Client) Session(ctx context.Context, ref string) (wire.Session, error) {
	return decode[wire.Session](c.call(ctx, repeatable, "Get", ref))
}

// Create starts a session, without attaching to it.
func (c *Client) Create(ctx context.Context, request wire.NewSession) (wire.Session, error) {
	texts := append([]string{request.RequestID, request.Name, request.Dir}, request.Program...)
	if err := checkText(texts...); err != nil {
		return wire.Session{}, err
	}
	if request.RequestID == "" {
		request.RequestID = rand.Text()
	}
	return decode[wire.Session](c.call(ctx, repeatable, "Create", encode(request)))
}

// Rename changes a session's name.
func (c *Client) Rename(ctx context.Context, ref, name string) error {
	_, err := c.call(ctx, onlyOnce, "Rename", ref, name)
	return err
}

// SetPinned keeps a session at the top of the list, or lets it go.
func (c *Client) SetPinned(ctx context.Context, ref string, pinned bool) error {
	_, err := c.call(ctx, repeatable, "SetPinned", ref, pinned)
	return err
}

// End stops every process of a session, and removes no file. Without force it fails with
// wire.Busy if something is running. Repeating a request id, which may be empty, does nothing more.
func (c *Client) End(ctx context.Context, ref, requestID string, force bool) error {
	if requestID == "" {
		requestID = rand.Text()
	}
	_, err := c.call(ctx, repeatable, "End", ref, requestID, force)
	return err
}

// Reopen restores the panes of a session that is over, with fresh shells, and reruns nothing.
// A dir other than "" becomes its workspace.
func (c *Client) Reopen(ctx context.Context, ref, dir string) (wire.Session, error) {
	return decode[wire.Session](c.call(ctx, onlyOnce, "Reopen", ref, dir))
}

// Forget removes the record of a session that is over, and no file.
func (c *Client) Forget(ctx context.Context, ref string) error {
	_, err := c.call(ctx, onlyOnce, "Forget", ref)
	return err
}

// SetRecording starts or stops writing a transcript of a live session.
func (c *Client) SetRecording(ctx context.Context, ref string, on bool) error {
	_, err := c.call(ctx, repeatable, "SetRecording", ref, on)
	return err
}

// Audit returns the newest entries of the audit trail, oldest first. A limit of 0 gives all.
func (c *Client) Audit(ctx context.Context, limit int) ([]wire.AuditEntry, error) {
	return decode[[]wire.AuditEntry](c.call(ctx, repeatable, "Audit", int64(limit)))
}

// Panes returns the panes that a live session shows.
func (c *Client) Panes(ctx context.Context, ref string) ([]wire.Pane, error) {
	return decode[[]wire.Pane](c.call(ctx, repeatable, "Panes", ref))
}

// ChangePanes splits, switches, zooms or closes. Only wire.PaneSelect and wire.PaneClose read paneID.
func (c *Client) ChangePanes(ctx context.Context, ref string, action wire.PaneAction, paneID string) error {
	_, err := c.call(ctx, onlyOnce, "ChangePanes", ref, string(action), paneID)
	return err
}

// ResizePane gives a pane a width or a height in cells. A 0 leaves that one as it is.
func (c *Client) ResizePane(ctx context.Context, ref, paneID string, cols, rows int) error {
	_, err := c.call(ctx, repeatable, "ResizePane", ref, paneID, int64(cols), int64(rows))
	return err
}

// History returns all the text of a pane. An empty paneID means the active one.
func (c *Client) History(ctx context.Context, ref, paneID string) (wire.History, error) {
	return decode[wire.History](c.contents(ctx, "History", ref, paneID))
}

// StyledRows returns rows [first, first+count) of a History whose Scrolled was scrolled, one
// to a line, with their escape sequences. It leaves out rows from scrolled on. Output since
// the History may have moved the rows beyond repair, so compare their text with it.
func (c *Client) StyledRows(ctx context.Context, ref, paneID string, scrolled, first, count int) (string, error) {
	return c.contents(ctx, "StyledRows", ref, paneID, int64(scrolled), int64(first), int64(count))
}

// Capture returns the history and screen of a session's active pane as plain lines.
func (c *Client) Capture(ctx context.Context, ref string) (string, error) {
	history, err := c.History(ctx, ref, "")
	return history.Text(), err
}

// LastScreen returns what an ended session kept, as output for a terminal of any size.
func (c *Client) LastScreen(ctx context.Context, ref string) (string, error) {
	history, err := c.History(ctx, ref, "")
	if err != nil {
		return "", err
	}
	styled, err := c.StyledRows(ctx, ref, "", history.Scrolled, 0, history.Scrolled)
	return history.Output(styled), err
}
