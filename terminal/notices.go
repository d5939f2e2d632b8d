package terminal

import (
	"time"

	"fyne.io/fyne/v2"
)

// noticeInterval is the least time between two deliveries, however fast a program changes its title.
const noticeInterval = 30 * time.Millisecond

// notices is news on its way to the UI goroutine. Later news replaces earlier,
// so Fyne's unbounded queue never holds more than one delivery.
type notices struct {
	title, copied *string
	view          *View
	problem       error
	caretLine     bool
	queued        bool
}

// notify records news. The caller holds t.mu.
func (t *Terminal) notify(record func(*notices)) {
	record(&t.notices)
	if !t.notices.queued {
		t.notices.queued = true
		time.AfterFunc(noticeInterval, func() { fyne.Do(t.deliver) })
	}
}

func (t *Terminal) deliver() {
	t.mu.Lock()
	news := t.notices
	t.notices = notices{}
	t.mu.Unlock()
	tell(t.events.TitleChanged, news.title)
	tell(t.events.CopyRequested, news.copied)
	tell(t.events.ViewChanged, news.view)
	if news.caretLine {
		call(t.events.CaretLineChanged)
	}
	if news.problem != nil {
		tell(t.events.Failed, &news.problem)
	}
}

func tell[T any](listener func(T), news *T) {
	if listener != nil && news != nil {
		listener(*news)
	}
}

func call(listener func()) {
	if listener != nil {
		listener()
	}
}

// fail reports a problem. Any goroutine may call it.
func (t *Terminal) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.notify(func(n *notices) { n.problem = err })
}

// host is the screen model's way out. Its methods run with t.mu held.
type host struct{ t *Terminal }

func (h host) Reply(answer []byte)       { h.t.outbox.reply(answer) }
func (h host) Bell()                     { h.t.bell = time.Now() }
func (h host) TitleChanged(title string) { h.t.notify(func(n *notices) { n.title = &title }) }
func (h host) CopyRequested(text string) { h.t.notify(func(n *notices) { n.copied = &text }) }
