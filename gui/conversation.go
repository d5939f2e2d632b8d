package gui

import (
	"context"
	"reflect"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// chatWidth keeps a conversation's lines readable on a large display.
const chatWidth = 820

// conversation shows the messages of a session or a run, or those that a search finds. It follows the
// newest while the owner is at the end, and loads earlier ones as they scroll back.
type conversation struct {
	w      *window
	wanted wire.ChatRequest
	folder string // Paths are shown from here.
	// The rest of these may be nil. changed is called when the history has changed.
	changed func()
	ending  func() []chatRow                // Gives the rows that follow the last message.
	actions func(wire.Message) []kit.Action // Gives a message's menu, after Copy.
	chosen  func(message string)            // Receives the id of the match that was tapped.

	view    *fyne.Container
	list    *kit.List[chatRow]
	problem *kit.Alert
	latest  *fyne.Container

	history  chatHistory
	loaded   bool
	unfolded map[string]bool // By the key of the row.
	sought   string          // The id of a message to scroll to, once it has been loaded.

	refresher      refresher
	loadingEarlier bool
	earlierFailure error
}

func newConversation(w *window, wanted wire.ChatRequest) *conversation {
	c := &conversation{w: w, wanted: wanted, problem: kit.NewAlert().Quoting(), unfolded: map[string]bool{}}
	c.list = kit.NewList(func(row chatRow) string { return row.key }, c.buildRow)
	c.list.FollowsEnd = true
	c.list.View.OnMoved = c.moved
	c.latest = kit.Panel(0, kit.NewButton("Latest", kit.IconToEnd, kit.Quiet, c.list.ScrollToEnd))
	c.latest.Hide()
	c.view = kit.Custom(c.layout, c.list.View, c.problem.View, c.latest)
	return c
}

func (c *conversation) layout(size fyne.Size) {
	const edge = 12
	var top float32
	if c.problem.View.Visible() {
		top = min(kit.HeightFor(c.problem.View, size.Width), size.Height)
		kit.Place(c.problem.View, 0, 0, size.Width, top)
	}
	kit.Place(c.list.View, 0, top, size.Width, size.Height-top)
	button := c.latest.MinSize()
	kit.Place(c.latest, (size.Width-button.Width)/2, size.Height-button.Height-edge, button.Width, button.Height)
}

// update asks for the newest messages, unless the helper is away.
func (c *conversation) update() {
	if err := c.w.state.err; err != nil || !c.w.state.loaded {
		c.showProblem(err)
		return
	}
	if !c.loaded {
		c.show()
	}
	known := c.history
	fetch := func(ctx context.Context) (wire.Chat, error) { return known.fetchNewest(ctx, c.w.client, c.wanted) }
	refresh(&c.refresher, c.update, fetch, func(page wire.Chat, err error) {
		c.showProblem(err)
		if err != nil {
			return
		}
		if c.loaded && page.Conversation != c.history.Conversation {
			defer c.list.ScrollToEnd()
		}
		next := c.history.withNewest(page)
		if !c.loaded || !reflect.DeepEqual(next, c.history) {
			c.history = next
			c.loaded = true
			c.show()
		}
	})
}

func (c *conversation) showProblem(err error) {
	if err != nil && c.loaded {
		c.problem.Set(kit.Sentence(err)+" What you see may be out of date.", kit.Danger)
	} else {
		c.problem.SetError(err)
	}
	if !c.loaded {
		c.show()
	}
	c.view.Layout.Layout(nil, c.view.Size())
}

func (c *conversation) show() {
	if c.changed != nil {
		c.changed()
	}
	c.list.Show(c.rows())
	c.seek()
}

func (c *conversation) moved() {
	view := c.list.View
	roomy := view.Size().Height > 3*kit.Sizes.Target
	kit.SetVisible(c.latest, !view.AtEnd() && roomy && c.wanted.Search == "")
	if view.Offset() < view.Size().Height && c.earlierFailure == nil {
		c.loadEarlier(0)
	}
}

// loadEarlier asks for the page before those that are known, if there is one. A limit of 0 is the helper's own.
func (c *conversation) loadEarlier(limit int) {
	if c.loadingEarlier || c.history.Earlier == "" || c.w.state.err != nil {
		return
	}
	c.loadingEarlier = true
	wanted := c.wanted
	wanted.Before = c.history.Earlier
	wanted.Limit = limit
	fetch := func(ctx context.Context) (wire.Chat, error) { return c.w.client.Chat(client.Unasked(ctx), wanted) }
	request(fetch, func(page wire.Chat, err error) {
		c.loadingEarlier = false
		c.earlierFailure = err
		stillWanted := wanted.Before == c.history.Earlier
		if err == nil && stillWanted && page.Conversation == c.history.Conversation {
			c.history = c.history.withEarlier(page)
		} else if err == nil && stillWanted {
			c.update() // Another conversation has begun.
			return
		}
		c.show()
	})
}

// reveal scrolls to a message, however far back it is.
func (c *conversation) reveal(id string) {
	c.sought = id
	c.earlierFailure = nil
	c.seek()
}

func (c *conversation) seek() {
	if c.sought == "" {
		return
	}
	if index := c.history.index(c.sought); index >= 0 {
		c.sought = ""
		c.list.ScrollToItem(rowKey(c.history.Messages[index], 0))
	} else if c.history.Earlier == "" || c.earlierFailure != nil {
		c.sought = ""
	} else {
		c.loadEarlier(wire.MaxChatPage)
	}
}

// page scrolls by most of the view's height, down for 1 and up for -1.
func (c *conversation) page(direction float32) {
	view := c.list.View
	view.ScrollTo(view.Offset() + direction*view.Size().Height*0.8)
}

// toggle folds or unfolds a row, which stays where it is.
func (c *conversation) toggle(key string) {
	c.unfolded[key] = !c.unfolded[key]
	c.list.StopFollowing()
	c.show()
}

// showMenu offers what can be done with a message.
func (c *conversation) showMenu(id string, at fyne.Position) {
	index := c.history.index(id)
	if index < 0 {
		return
	}
	message := c.history.Messages[index]
	actions := []kit.Action{{Name: "Copy message", Icon: kit.IconCopy, Do: func() { c.w.copyText(message.Text) }}}
	if c.actions != nil {
		actions = append(actions, c.actions(message)...)
	}
	c.w.stage.ShowMenuAt(at.AddXY(2, 2), actions)
}

func (w *window) copyText(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	w.stage.Confirm("Copied")
}
