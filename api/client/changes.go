package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Change lists what an agent changed, in a session or a run.
func (c *Client) Change(ctx context.Context, request wire.ChangeRequest) (wire.Change, error) {
	return decode[wire.Change](c.call(ctx, repeatable, "Change", encode(request)))
}

// Diff returns a page of one file's diff.
func (c *Client) Diff(ctx context.Context, request wire.DiffRequest) (wire.DiffPage, error) {
	return decode[wire.DiffPage](c.call(ctx, repeatable, "Diff", encode(request)))
}

// ChangedImage returns the bytes of one side of an image, and none if the file did not exist then.
func (c *Client) ChangedImage(ctx context.Context, request wire.ImageRequest) ([]byte, error) {
	image, err := c.contents(ctx, "ChangedImage", encode(request))
	return []byte(image), err
}

// Comments lists the comments that have not been sent, oldest first.
func (c *Client) Comments(ctx context.Context, subject wire.Subject) ([]wire.Comment, error) {
	return decode[[]wire.Comment](c.call(ctx, repeatable, "Comments", encode(subject)))
}

// AddComment keeps a comment until it is sent or removed.
func (c *Client) AddComment(ctx context.Context, comment wire.NewComment) (wire.Comment, error) {
	if err := checkText(comment.Text, comment.Path); err != nil {
		return wire.Comment{}, err
	}
	return decode[wire.Comment](c.call(ctx, onlyOnce, "AddComment", encode(comment)))
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, subject wire.Subject, id, text string) error {
	_, err := c.call(ctx, repeatable, "EditComment", encode(subject), id, text)
	return err
}

// RemoveComment discards a comment.
func (c *Client) RemoveComment(ctx context.Context, subject wire.Subject, id string) error {
	_, err := c.call(ctx, onlyOnce, "RemoveComment", encode(subject), id)
	return err
}

// SendComments gives the agent all comments at once. If that fails, they are kept.
func (c *Client) SendComments(ctx context.Context, request wire.SendComments) error {
	if err := checkText(request.Text); err != nil {
		return err
	}
	_, err := c.call(ctx, onlyOnce, "SendComments", encode(request))
	return err
}

// PreviewUndo says what an undo or a redo would do, and changes nothing.
func (c *Client) PreviewUndo(ctx context.Context, request wire.UndoRequest) (wire.UndoPreview, error) {
	return decode[wire.UndoPreview](c.call(ctx, repeatable, "PreviewUndo", encode(request)))
}

// Undo does what PreviewUndo showed. The error is a Conflict for an overlap or a stale preview, and Busy
// while the agent works.
func (c *Client) Undo(ctx context.Context, request wire.UndoRequest) (wire.UndoPreview, error) {
	return decode[wire.UndoPreview](c.call(ctx, onlyOnce, "Undo", encode(request)))
}

// PreviewCommit says what a commit would hold, and suggests its message.
func (c *Client) PreviewCommit(ctx context.Context, request wire.ChangeRequest) (wire.CommitPreview, error) {
	return decode[wire.CommitPreview](c.call(ctx, repeatable, "PreviewCommit", encode(request)))
}

// Commit commits a session's change, and nothing else that the owner has edited or staged.
func (c *Client) Commit(ctx context.Context, request wire.CommitRequest) (wire.CommitPreview, error) {
	if err := checkText(request.Message); err != nil {
		return wire.CommitPreview{}, err
	}
	return decode[wire.CommitPreview](c.call(ctx, onlyOnce, "Commit", encode(request)))
}

// BeforePrompt is for an agent's hook, inside a pane. It waits for the snapshot that precedes a turn, and
// returns what the agent has yet to be told of undos.
func (c *Client) BeforePrompt(ctx context.Context, session, pane string) (note string, err error) {
	return c.call(ctx, onlyOnce, "BeforePrompt", session, pane)
}
