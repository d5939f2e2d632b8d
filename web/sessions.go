package web

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// sessionChange holds what any change to a session may need. Repeating a request id does nothing more.
type sessionChange struct {
	RequestID                   string `json:"request_id"`
	Name, Dir, Account          string
	Layout                      wire.Layout
	Force, Conversation, Pinned bool
}

func (g *gateway) newSession(c call, wanted sessionChange) (any, error) {
	request := wire.NewSession{RequestID: wanted.RequestID, Name: wanted.Name, Dir: wanted.Dir, Layout: wanted.Layout}
	return g.helper.Create(c.Context(), request)
}

func (g *gateway) rename(c call, wanted sessionChange) (any, error) {
	return done(g.helper.Rename(c.Context(), c.id(), wanted.Name))
}

func (g *gateway) pin(c call, wanted sessionChange) (any, error) {
	return done(g.helper.SetPinned(c.Context(), c.id(), wanted.Pinned))
}

func (g *gateway) end(c call, wanted sessionChange) (any, error) {
	return done(g.helper.End(c.Context(), c.id(), wanted.RequestID, wanted.Force))
}

func (g *gateway) reopen(c call, wanted sessionChange) (any, error) {
	if wanted.Conversation {
		return g.helper.ResumeConversation(c.Context(), c.id())
	}
	return g.helper.Reopen(c.Context(), c.id(), wanted.Dir)
}

func (g *gateway) forget(c call, _ struct{}) (any, error) {
	return done(g.helper.Forget(c.Context(), c.id()))
}

func (g *gateway) handOff(c call, wanted sessionChange) (any, error) {
	return done(g.helper.Handoff(c.Context(), c.id(), wanted.Account))
}

func (g *gateway) panes(c call) (any, error) {
	return g.helper.Panes(c.Context(), c.id())
}

type paneChange struct {
	Action wire.PaneAction
	Pane   string
}

// changePanes answers with the panes as they then are.
func (g *gateway) changePanes(c call, wanted paneChange) (any, error) {
	if err := g.helper.ChangePanes(c.Context(), c.id(), wanted.Action, wanted.Pane); err != nil {
		return nil, err
	}
	return g.panes(c)
}

func (g *gateway) history(c call) (any, error) {
	return g.helper.Capture(c.Context(), c.id())
}

// screen returns what the active pane shows, or last showed, as output for a terminal of any width.
// It attaches nothing, so the screen that has the session keeps it, at its own size.
func (g *gateway) screen(c call) (any, error) {
	history, err := g.helper.History(c.Context(), c.id(), "")
	if err != nil {
		return nil, err
	}
	history.Rows = history.Rows[max(len(history.Rows)-history.Pane.Rows, 0):]
	history.Scrolled = 0
	return history.Output(""), nil
}

// folderChoice names a folder, and for a new one its name inside that.
type folderChoice struct{ Dir, Name string }

// listedFolder adds the path as the owner reads it.
type listedFolder struct {
	wire.Folder
	Place string `json:"place"`
}

func (g *gateway) folder(c call) (any, error) {
	folder, err := g.helper.Folder(c.Context(), c.query("dir"))
	if err != nil {
		return nil, err
	}
	node, err := g.helper.Node(c.Context())
	return listedFolder{folder, words.Path(folder.Path, node.Home)}, err
}

func (g *gateway) makeFolder(c call, wanted folderChoice) (any, error) {
	return g.helper.MakeFolder(c.Context(), wanted.Dir, wanted.Name)
}
