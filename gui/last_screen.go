package gui

import (
	"context"
	"io"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// lastScreenScrollback has room for the rows that an ended session keeps, rewrapped at a phone's width.
const lastScreenScrollback = 10_000

// endedBar is shown below an ended session's last screen, because a notice on top would hide the text.
type endedBar struct {
	view          *fyne.Container
	title, detail *kit.Label
	open          *kit.Button
}

func newEndedBar(w *window) *endedBar {
	b := &endedBar{
		title:  kit.NewLabel("Session ended", kit.Strong),
		detail: kit.NewLabel("", kit.Caption),
		open:   kit.NewButton("", kit.NoIcon, kit.Primary, nil),
	}
	list := kit.NewButton("All sessions", kit.NoIcon, kit.Standard, func() { w.show(Sessions) })
	about := kit.Column(2, b.title, b.detail)
	content := kit.Beside(8, 200, about, kit.Grid(8, 0, list, b.open))
	b.view = kit.Stack(canvas.NewRectangle(kit.Colors.Bar), kit.Pad(12, 8, content))
	b.view.Hide()
	return b
}

// showLastScreen shows what an ended session kept, to be scrolled, searched and copied.
func (p *terminalPage) showLastScreen(ctx context.Context, s wire.Session) {
	read := func(call context.Context) (string, error) { return p.w.client.LastScreen(call, s.ID) }
	request(read, func(text string, err error) {
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			p.announceOver(s)
			return
		}
		p.console.Terminal.Disconnect()
		p.console.Reset()
		p.setConnection(ended)

		open := p.w.openAction(s)
		open.Kind = kit.Primary
		p.ended.open.Become(open)
		p.ended.detail.SetText(words.SessionActivity(s) + ".")
		p.showEndedBar(true)
		if !p.w.stage.Covered() {
			p.w.stage.Focus(p.ended.open)
		}

		const hideCursor = "\x1b[?25l"
		p.console.Terminal.Connect(recording{strings.NewReader(text + hideCursor)}, func() {})
	})
}

func (p *terminalPage) showEndedBar(shown bool) {
	if p.ended.view.Visible() != shown {
		kit.SetVisible(p.ended.view, shown)
		p.layout(p.root.Size())
	}
}

// recording is a connection that plays some output, and takes no input.
type recording struct{ io.Reader }

func (recording) Write(keys []byte) (int, error) { return len(keys), nil }
func (recording) Resize(_, _ int) error          { return nil }
func (recording) Close() error                   { return nil }
