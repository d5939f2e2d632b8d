package gui

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/display/inspect"
)

// talkDesk is a desk whose session "notes" has a conversation, requests and a draft.
type talkDesk struct {
	*desk
	mu    sync.Mutex
	chat  wire.Chat
	asks  []wire.Ask
	draft wire.Prompt
}

func newTalkDesk(w *guitest.Window, asks ...wire.Ask) *talkDesk {
	d := &talkDesk{desk: newDesk(w), chat: guitest.Chat(), asks: asks}
	d.handle("Asks", func(...any) any { return slices.Clone(d.asks) })
	d.handle("AnswerAsk", func(args ...any) any {
		d.asks = slices.DeleteFunc(d.asks, func(ask wire.Ask) bool { return ask.ID == args[0] })
		return ""
	})
	d.handle("Chat", func(args ...any) any { return d.page(decoded[wire.ChatRequest](args[0])) })
	d.handle("Draft", func(...any) any { return d.draft })
	d.handle("SetDraft", func(args ...any) any {
		d.draft = decoded[wire.Prompt](args[1])
		return ""
	})
	d.helper.Answer("Say", "")
	d.helper.Answer("StopTurn", "")
	d.helper.Answer("Phrases", wire.Phrases{Snippets: []string{"Run the tests"}, Recent: []string{"Publish\nit"}})
	return d
}

func decoded[T any](text any) (value T) {
	if err := json.Unmarshal([]byte(text.(string)), &value); err != nil {
		panic(err)
	}
	return value
}

func (d *talkDesk) handle(method string, answer func(args ...any) any) {
	d.helper.Handle(method, func(args ...any) (any, error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		return answer(args...), nil
	})
}

// page names each page by the index at which it ends.
func (d *talkDesk) page(wanted wire.ChatRequest) wire.Chat {
	page := d.chat
	page.Messages = slices.DeleteFunc(slices.Clone(page.Messages), func(message wire.Message) bool {
		return !strings.Contains(strings.ToLower(message.Text+message.Output), strings.ToLower(wanted.Search))
	})
	end := len(page.Messages)
	if wanted.Before != "" {
		end, _ = strconv.Atoi(wanted.Before)
	}
	start := max(end-max(wanted.Limit, 30), 0)
	page.Messages = page.Messages[start:end]
	if start > 0 {
		page.Earlier = strconv.Itoa(start)
	}
	return page
}

// change alters what the helper knows, and has it say so.
func (d *talkDesk) change(do func()) {
	d.mu.Lock()
	do()
	d.mu.Unlock()
	d.helper.Changed()
	d.Settle()
}

func (d *talkDesk) openChat() {
	d.open(Sessions)
	d.window.terminal.showTab(guitest.Sessions()[1], chatTab)
	d.Settle()
}

// wait lets every hold and pause run out.
func (d *talkDesk) wait() {
	d.Settle()
	time.Sleep(time.Second)
	d.Settle()
}

// answers lists what the helper was sent, as the request's id and the answer.
func (d *talkDesk) answers() (sent []string) {
	for _, args := range d.helper.Calls("AnswerAsk") {
		answer := decoded[wire.AskAnswer](args[1])
		sent = append(sent, fmt.Sprint(args[0], " ", strings.Join(answer.Choices, "+"), answer.Text))
	}
	return sent
}

func (d *talkDesk) wantAnswers(want ...string) {
	d.T.Helper()
	d.Settle()
	if got := d.answers(); !slices.Equal(got, want) {
		d.T.Errorf("the answers are %q, want %q", got, want)
	}
}

// item returns the first item in front whose name has some text.
func (d *talkDesk) item(text string) inspect.Item {
	d.T.Helper()
	view := d.Look()
	index := slices.IndexFunc(
		view.Items,
		func(i inspect.Item) bool { return i.Front && strings.Contains(i.Name, text) },
	)
	if index < 0 {
		d.T.Fatalf("%q is not shown among %q", text, view.Names())
	}
	return view.Items[index]
}

// middleOf is where a finger would aim for some text.
func (d *talkDesk) middleOf(text string) fyne.Position {
	d.T.Helper()
	middle := inspect.Middle(d.item(text).Bounds)
	return fyne.NewPos(float32(middle.X), float32(middle.Y))
}

// under returns what a finger at a point would land on, and the event that it would get.
func (d *talkDesk) under(at fyne.Position) (target desktop.Mouseable, event *desktop.MouseEvent) {
	d.Settle()
	for _, l := range kit.Locate(d.Stage.View) {
		mouseable, takesTaps := l.Object.(desktop.Mouseable)
		if takesTaps && at.X >= l.At.X && at.Y >= l.At.Y && at.X < l.End().X && at.Y < l.End().Y {
			point := fyne.PointEvent{Position: at.Subtract(l.At), AbsolutePosition: at}
			target, event = mouseable, &desktop.MouseEvent{PointEvent: point, Button: desktop.MouseButtonPrimary}
		}
	}
	return target, event
}

func (d *talkDesk) press(at fyne.Position) {
	if target, event := d.under(at); target != nil {
		target.MouseDown(event)
	}
}

func (d *talkDesk) lift(at fyne.Position) {
	if target, event := d.under(at); target != nil {
		target.MouseUp(event)
	}
	d.Settle()
}

// tapAt taps whatever is at a point by now.
func (d *talkDesk) tapAt(at fyne.Position) {
	d.press(at)
	d.lift(at)
}
