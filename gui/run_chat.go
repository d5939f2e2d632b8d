package gui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// runChat is the screen that shows what a run's agent is saying and doing.
const runChat Screen = "run chat"

// runChatPause is the time between two looks. The helper does not announce a run's messages.
const runChatPause = time.Second

// runChatPage is a run's conversation, which can be read but not joined.
type runChatPage struct {
	w       *window
	run     string
	attempt wire.Attempt

	root      *fyne.Container
	talk      *conversation
	search    *chatSearch // Nil unless it is open.
	body      *fyne.Container
	attention attentionButton
	stop      func()
}

// watchAttempt shows a live attempt as a conversation. A check, or an agent whose log we cannot read,
// has only its output.
func (w *window) watchAttempt(run wire.Run, a wire.Attempt) {
	if a.Account == "" {
		w.showAttemptOutput(run.ID, a)
		return
	}
	from := w.front
	fetch := func(ctx context.Context) (wire.Chat, error) {
		return w.client.Chat(ctx, wire.ChatRequest{Run: run.ID, Limit: 1})
	}
	request(fetch, func(chat wire.Chat, err error) {
		switch {
		case w.front != from:
		case err != nil || chat.RawOnly:
			w.showAttemptOutput(run.ID, a)
		default:
			w.visit(runChat, newRunChatPage(w, run, a))
		}
	})
}

func (w *window) showAttemptOutput(run string, a wire.Attempt) {
	w.terminal.resume(a.Session)
	w.terminal.whenOver = func() { w.openRun(run) }
}

func newRunChatPage(w *window, run wire.Run, a wire.Attempt) *runChatPage {
	p := &runChatPage{
		w:         w,
		run:       run.ID,
		attempt:   a,
		talk:      newConversation(w, wire.ChatRequest{Run: run.ID}),
		attention: newAttentionButton(w, true),
	}
	p.talk.folder = run.Charter.Worktree
	p.talk.ending = p.ending
	p.body = kit.AtLeast(fyne.Size{}, p.talk.view)

	back := kit.NewIconButton("Back to the run", kit.IconLeft, func() { w.openRun(run.ID) })
	titles := kit.Column(0, kit.NewExcerpt(gist(run.Goal, 160), kit.Strong), kit.NewExcerpt("Read only", kit.Caption))
	search := kit.NewIconButton("Search", kit.IconSearch, p.openSearch)
	more := kit.NewIconButton("More", kit.IconMore, nil)
	more.OnTap = func() { w.stage.ShowMenu(more, p.actions()) }
	controls := kit.Pad(4, 2, kit.Row(0, back, kit.Grow(kit.Pad(4, 2, titles)), search, p.attention.Button, more))
	bar := kit.Stack(canvas.NewRectangle(kit.Colors.Bar), kit.Column(0, controls, kit.Divider()))
	p.root = kit.Under(bar, p.body)
	return p
}

func (p *runChatPage) actions() []kit.Action {
	output := func() { p.w.showAttemptOutput(p.run, p.attempt) }
	return []kit.Action{{Name: "Raw output", Icon: kit.IconTerminal, Do: output, Disabled: !p.talk.history.Working}}
}

func (p *runChatPage) ending() []chatRow {
	if p.talk.history.Working {
		return []chatRow{{"working", 12, workingRow(p.talk.history.Agent)}}
	}
	if p.talk.loaded {
		return []chatRow{{"over", 12, noteRow("This attempt is over.")}}
	}
	return nil
}

func (p *runChatPage) view() fyne.CanvasObject { return p.root }
func (p *runChatPage) leave()                  { p.stop() }

func (p *runChatPage) enter() {
	p.stop = every(runChatPause, func() {
		if p.talk.history.Working {
			p.talk.update()
		}
	})
}

func (p *runChatPage) update() {
	p.attention.update()
	p.talk.update()
}

func (p *runChatPage) back() bool {
	if p.search != nil {
		p.closeSearch()
	} else {
		p.w.openRun(p.run)
	}
	return true
}

func (p *runChatPage) openSearch() {
	if p.search == nil {
		p.search = newChatSearch(p.talk, p.closeSearch)
		p.showInBody(p.search.view)
	}
	p.w.stage.Focus(p.search.field)
}

func (p *runChatPage) closeSearch() {
	p.search = nil
	p.w.Canvas().Unfocus()
	p.showInBody(p.talk.view)
}

func (p *runChatPage) showInBody(view fyne.CanvasObject) {
	p.body.Objects = []fyne.CanvasObject{view}
	p.body.Refresh()
	p.w.keyboard.Review()
}
