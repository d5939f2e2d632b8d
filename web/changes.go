package web

import (
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/picture"
)

// subject is the session or the run that the path names. It replaces any that a body names.
func (c call) subject() wire.Subject {
	if strings.HasPrefix(c.URL.Path, "/api/runs/") {
		return wire.Subject{Run: c.id()}
	}
	return wire.Subject{Session: c.id()}
}

func (g *gateway) change(c call) (any, error) {
	return g.helper.Change(c.Context(), wire.ChangeRequest{
		Subject: c.subject(), Turn: c.number("turn"), All: c.flag("all"), Checkpoint: c.query("checkpoint"),
	})
}

func (g *gateway) diff(c call) (any, error) {
	return g.helper.Diff(c.Context(), wire.DiffRequest{
		Subject: c.subject(), Change: c.query("change"), Path: c.query("path"),
		From: c.number("from"), Limit: c.number("limit"),
	})
}

// changedImage sends a picture of our own making, and so never a file's own bytes. It is null if the
// file did not exist on that side.
func (g *gateway) changedImage(c call) (any, error) {
	original, err := g.helper.ChangedImage(c.Context(), wire.ImageRequest{
		Subject: c.subject(), Change: c.query("change"), Path: c.query("path"), Before: c.flag("before"),
	})
	if err != nil || len(original) == 0 {
		return nil, err
	}
	preview, _, err := picture.Preview(original)
	return preview, err
}

func (g *gateway) comments(c call) (any, error) {
	return g.helper.Comments(c.Context(), c.subject())
}

func (g *gateway) addComment(c call, comment wire.NewComment) (any, error) {
	comment.Subject = c.subject()
	return g.helper.AddComment(c.Context(), comment)
}

func (g *gateway) editComment(c call, comment wire.Comment) (any, error) {
	return done(g.helper.EditComment(c.Context(), c.subject(), comment.ID, comment.Text))
}

func (g *gateway) removeComment(c call, comment wire.Comment) (any, error) {
	return done(g.helper.RemoveComment(c.Context(), c.subject(), comment.ID))
}

func (g *gateway) sendComments(c call, request wire.SendComments) (any, error) {
	request.Subject = c.subject()
	return done(g.helper.SendComments(c.Context(), request))
}

func (g *gateway) previewUndo(c call, request wire.UndoRequest) (any, error) {
	request.Session = c.id()
	return g.helper.PreviewUndo(c.Context(), request)
}

func (g *gateway) undo(c call, request wire.UndoRequest) (any, error) {
	request.Session = c.id()
	return g.helper.Undo(c.Context(), request)
}

func (g *gateway) previewCommit(c call, request wire.ChangeRequest) (any, error) {
	request.Subject = c.subject()
	return g.helper.PreviewCommit(c.Context(), request)
}

func (g *gateway) commit(c call, request wire.CommitRequest) (any, error) {
	request.Subject = c.subject()
	return g.helper.Commit(c.Context(), request)
}
