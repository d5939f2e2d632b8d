package gui

import (
	"context"
	"fmt"

	"archipelago-terminal/api/client"
	"archipelago-terminal/gui/kit"
)

// newWaitingToggle makes the switch for the count on the lock. The lock keeps the newest one current.
func (l *lock) newWaitingToggle() *kit.Toggle {
	const detail = "Anyone at the locked screen sees the number, and never a name."
	l.waitingToggle = kit.NewToggle("Show how many things wait", detail, func(on bool) {
		command(func(ctx context.Context) error { return l.owner.SetShowWaiting(ctx, on) }, l.w.stage.Report)
	})
	l.waitingToggle.Set(l.state.ShowWaiting)
	return l.waitingToggle
}

// reviewCount starts or stops counting. A locked window follows the helper only if the owner chose that.
func (l *lock) reviewCount() {
	if l.waitingToggle != nil {
		l.waitingToggle.Set(l.state.ShowWaiting)
	}
	wanted := l.engaged && l.err == nil && l.state.ShowWaiting
	counting := l.stopCounting != nil
	switch {
	case wanted && !counting:
		ctx, cancel := context.WithCancel(context.Background())
		l.stopCounting = cancel
		go l.count(ctx)
	case counting && !wanted:
		l.stopCounting()
		l.stopCounting = nil
		l.page.waiting.Set("", kit.Neutral)
	}
}

// count follows the helper until ctx is done. Of each answer, only the number reaches the window.
func (l *lock) count(ctx context.Context) {
	for event := range l.w.client.Watch(ctx, client.WatchOptions{}) {
		var answer state
		if event.Err == nil {
			answer = fetchState(client.Unasked(ctx), l.w.client)
		}
		text, tone := waitingWords(answer)
		doUnlessDone(ctx, func() { l.page.waiting.Set(text, tone) })
	}
}

func waitingWords(answer state) (string, kit.Tone) {
	if !answer.loaded {
		return "Cannot tell what waits", kit.Neutral
	}
	switch count := answer.needCount(); count {
	case 0:
		return "Nothing needs you", kit.Neutral
	case 1:
		return "1 thing needs you", kit.Warning
	default:
		return fmt.Sprintf("%d things need you", count), kit.Warning
	}
}
