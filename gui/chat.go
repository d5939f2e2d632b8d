package gui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/rich"
)

const chatTab tab = "Chat"

// chatView is a session's conversation, with its oldest request and the composer below it.
type chatView struct {
	w       *window
	session wire.Session
	inFront bool

	root     *fyne.Container
	talk     *conversation
	asks     *askList
	banner   *kit.Button // Stands for the request's card while that is folded.
	composer *composer
	search   *chatSearch // Nil unless it is open.

	displaced bool   // A card has the composer's place.
	wasClosed bool   // The agent took no prompt when it was last asked.
	folded    string // The id of a request that the owner has folded, to read what led to it.
}

func newChatView(w *window, s wire.Session) sessionView {
	v := &chatView{w: w, session: s, talk: newConversation(w, wire.ChatRequest{Session: s.ID})}
	v.talk.changed = v.historyChanged
	v.talk.ending = v.ending
	v.talk.actions = v.messageActions
	v.asks = newAskList(w, kit.Stack(), v.frameAsk)
	v.banner = kit.NewButton("Show the request", kit.IconAlert, kit.Primary, v.unfoldAsk)
	v.composer = newComposer(w, s.ID, v.sent, v.arrange)
	v.composer.field.OnKey = v.typedKey
	v.root = kit.Custom(v.layout, v.talk.view, v.asks.view, v.banner, v.composer.view)
	v.composer.show()
	return v
}

// historyChanged drops a refusal that no longer holds, as of a prompt that was sent while the agent started.
func (v *chatView) historyChanged() {
	isClosed := v.talk.history.Closed != ""
	if v.wasClosed && !isClosed {
		v.composer.failure = nil
		v.composer.show()
	}
	v.wasClosed = isClosed
	v.arrange()
}

// frontChat returns the Chat that is on screen, or nil.
func (w *window) frontChat() *chatView {
	chat, _ := w.terminal.views[w.terminal.tab].(*chatView)
	if w.screen != Terminal {
		return nil
	}
	return chat
}

func (v *chatView) view() fyne.CanvasObject { return v.root }
func (v *chatView) leave()                  { v.inFront = false }

func (v *chatView) back() bool {
	if v.search == nil {
		return false
	}
	v.closeSearch()
	return true
}

func (v *chatView) update(s wire.Session) {
	before := v.ending()
	v.session = s
	v.talk.folder = s.Workspace
	asks := v.w.state.asksOf(s.ID)
	v.asks.show(asks[:min(len(asks), 1)])
	if !v.inFront {
		v.inFront = true
		v.asks.hold()
		v.composer.draft.load()
	}
	if !slices.Equal(before, v.ending()) {
		v.talk.show()
	}
	v.talk.update()
	v.arrange()
}

func (v *chatView) arrange() { v.root.Layout.Layout(nil, v.root.Size()) }

// layout gives a card all the room that it needs, even the composer's. While the owner is writing a
// prompt, a card that does not fit beside that waits behind a button instead.
func (v *chatView) layout(size fyne.Size) {
	const edge = 8
	v.composer.room = size.Height
	kit.SetVisible(v.composer.stop, v.talk.history.Working)
	if v.search != nil {
		v.search.view.Resize(size)
	}

	var composer, card float32
	if v.wantsComposer() {
		composer = kit.HeightFor(v.composer.view, size.Width)
	}
	width := min(size.Width-2*edge, chatWidth)
	asked := len(v.asks.cards) > 0 && v.search == nil
	if asked && v.asks.cards[0].ask.ID != v.folded {
		card = min(kit.HeightFor(v.asks.view, width)+2*edge, size.Height)
	}
	if card+composer > size.Height && v.writing() {
		card = 0
	} else if card > 0 && card+composer > size.Height {
		composer = 0
	}

	bottom := size.Height - composer
	if composer > 0 && v.displaced {
		v.composer.hold()
	}
	v.displaced = card > 0 && composer == 0
	kit.SetVisible(v.composer.view, composer > 0)
	kit.Place(v.composer.view, 0, bottom, size.Width, kit.HeightFor(v.composer.view, size.Width))
	kit.SetVisible(v.banner, asked && card == 0)
	if v.banner.Visible() {
		height := kit.HeightFor(v.banner, width)
		bottom -= height + edge
		kit.Place(v.banner, (size.Width-width)/2, bottom+edge/2, width, height)
	}
	bottom -= card
	v.placeCard(fyne.NewPos((size.Width-width)/2, bottom+edge), fyne.NewSize(width, card-2*edge))

	kit.SetVisible(v.talk.view, bottom >= kit.Sizes.Target && v.search == nil)
	if v.talk.view.Visible() {
		kit.Place(v.talk.view, 0, 0, size.Width, bottom)
	}
}

// placeCard holds a card that it moves, as when the keyboard closes and its buttons come under the finger.
func (v *chatView) placeCard(at fyne.Position, size fyne.Size) {
	card := v.asks.view
	wasAt, wasShown := card.Position().Add(card.Size()), card.Visible()
	kit.SetVisible(card, size.Height > 0)
	if !card.Visible() {
		return
	}
	kit.Place(card, at.X, at.Y, size.Width, size.Height)
	if !wasShown || wasAt != card.Position().Add(card.Size()) {
		v.asks.hold()
	}
}

// writing reports whether the owner is in the middle of a prompt, and would lose their place if the composer left.
func (v *chatView) writing() bool {
	return v.composer.focused() && (v.w.keyboard.View().Visible() || !v.composer.draft.empty())
}

// wantsComposer is false only where it would be of no use, as in an ended session.
func (v *chatView) wantsComposer() bool {
	history := v.talk.history
	open := v.talk.loaded && history.Closed == "" || !v.talk.loaded && v.session.State.Live()
	return v.search == nil && (open || history.Working || v.writing() || !v.composer.draft.empty())
}

func (v *chatView) frameAsk(c *askCard) fyne.CanvasObject {
	c.corner.Add(kit.NewButton("Later", kit.NoIcon, kit.Quiet, func() {
		v.folded = c.ask.ID
		v.arrange()
		v.w.keyboard.Review()
	}))
	return c.view
}

func (v *chatView) unfoldAsk() {
	v.folded = ""
	v.w.Canvas().Unfocus()
	v.w.keyboard.Dismiss()
	v.arrange()
}

// sent makes room for the reply, and goes to where it will appear.
func (v *chatView) sent() {
	if v.inFront && v.composer.draft.empty() {
		v.w.keyboard.Dismiss()
	}
	v.talk.list.ScrollToEnd()
	v.talk.update()
}

// typedKey lets the page keys scroll the conversation while the composer has the keyboard.
func (v *chatView) typedKey(event *fyne.KeyEvent) bool {
	switch event.Name {
	case fyne.KeyPageUp:
		v.talk.page(-1)
	case fyne.KeyPageDown:
		v.talk.page(1)
	default:
		return v.composer.typedKey(event)
	}
	return true
}

func (v *chatView) openSearch() {
	if v.search == nil {
		v.search = newChatSearch(v.talk, v.closeSearch)
		v.root.Add(v.search.view)
	}
	v.w.stage.Focus(v.search.field)
}

func (v *chatView) closeSearch() {
	searching := v.search.view
	v.search = nil
	v.w.Canvas().Unfocus()
	v.root.Remove(searching)
	v.w.keyboard.Review()
	v.w.stage.Arrange()
}

func (v *chatView) messageActions(message wire.Message) []kit.Action {
	if message.Role == wire.OwnerRole {
		again := func() { v.w.addToDraft(v.session, message.Text) }
		return []kit.Action{{Name: "Use it again", Icon: kit.IconReopen, Do: again}}
	}
	quote := func() { v.w.quoteInDraft(v.session, message.Text) }
	return []kit.Action{{Name: "Quote it", Icon: kit.IconChat, Do: quote}}
}

// ending says, below the last message, what the agent is doing and what cannot be done from here.
func (v *chatView) ending() (rows []chatRow) {
	history := v.talk.history
	waits := len(v.asks.cards) > 0
	if history.Working && !waits {
		rows = append(rows, chatRow{"working", 12, workingRow(history.Agent)})
	}
	if history.Closed != "" && !waits {
		rows = append(rows, chatRow{"closed", 16, closedRow{history.Closed, v.session.Resumable()}})
	}
	if history.Offer != "" {
		rows = append(rows, chatRow{"offer", 16, offerRow(history.Offer)})
	}
	return rows
}

// workingRow names an agent that is in the middle of a turn. It does not move, since each change is a whole frame.
type workingRow string

func (r workingRow) draw(*conversation) fyne.CanvasObject {
	label := kit.NewExcerpt(string(r)+" is working…", kit.Tag.In(kit.Colors.Info))
	return kit.Row(4, kit.NewGlyph(kit.IconSpark, 16, kit.Colors.Info), kit.Grow(label))
}

// closedRow says why no prompt can be sent from here, and leads to where one can.
type closedRow struct {
	reason    string
	resumable bool
}

func (r closedRow) draw(c *conversation) fyne.CanvasObject {
	page := c.w.terminal
	buttons := kit.Grid(8, 0, kit.NewButton("Open the terminal", kit.IconTerminal, kit.Standard, func() {
		page.showTab(page.session, terminalTab)
	}))
	if r.resumable {
		resume := c.w.resumeConversationAction(page.session)
		buttons.Add(kit.NewButton("Resume", resume.Icon, resume.Kind, resume.Do))
	}
	return rich.Well(kit.Pad(12, 12, kit.Beside(12, 260, kit.NewListing(r.reason, kit.Body), buttons)))
}

// offerRow asks one of wire.Questions, whose yes lets the owner answer the agent from here.
type offerRow string

func (r offerRow) draw(c *conversation) fyne.CanvasObject {
	question := string(r)
	index := slices.IndexFunc(wire.Questions, func(known wire.Option) bool { return known.Value == question })
	if index < 0 {
		return kit.Room(0) // The helper is newer than this window.
	}
	answer := func(name string, kind kit.Kind, yes bool) *kit.Button {
		return kit.NewButton(name, kit.NoIcon, kind, func() {
			command(func(ctx context.Context) error { return c.w.client.Consent(ctx, question, yes) }, func(err error) {
				c.w.stage.Report(err)
				c.update()
			})
		})
	}
	about := kit.Column(2,
		kit.NewParagraph("Answer "+c.history.Agent+" from here?", kit.Strong),
		kit.NewParagraph(wire.Questions[index].Title+". "+wire.Questions[index].Detail, kit.Body))
	buttons := kit.Grid(8, 0, answer("No", kit.Standard, false), answer("Yes", kit.Primary, true))
	return rich.Well(kit.Pad(12, 12, kit.Beside(12, 260, about, buttons)))
}
