package gui

import (
	"context"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// progressPause is how often progress is drawn. Work that is over sooner shows no dialog.
const progressPause = 250 * time.Millisecond

// headway is how far some work has come.
type headway struct {
	words string
	done  float32 // From 0 to 1, and 0 if unknown.
}

// withProgress runs long work off the UI goroutine, under a dialog that can cancel it, and then calls done
// on that goroutine. The lock closes the dialog, but the work goes on.
func (w *window) withProgress(
	title string, work func(ctx context.Context, report func(headway)) error, done func(error),
) {
	ctx, cancel := context.WithCancel(context.Background())
	var latest atomic.Pointer[headway]
	latest.Store(&headway{words: "Starting…"})
	var shown headway
	var layer *kit.Layer
	label := kit.NewName("", kit.Body)
	meter := kit.NewMeter()

	stopDrawing := every(progressPause, func() {
		if now := *latest.Load(); now != shown {
			shown = now
			label.SetText(now.words)
			meter.SetProgress(now.done)
		}
		if layer == nil && ctx.Err() == nil {
			layer = w.showProgress(title, cancel, label, meter.View)
		}
	})
	go func() {
		err := work(ctx, func(now headway) { latest.Store(&now) })
		fyne.Do(func() {
			stopDrawing()
			cancel()
			if layer != nil {
				layer.Close()
			}
			done(err)
		})
	}()
}

func (w *window) showProgress(title string, cancel func(), body ...fyne.CanvasObject) (layer *kit.Layer) {
	button := kit.NewButton("Cancel", kit.NoIcon, kit.Standard, func() { layer.Close() })
	layer = w.stage.ShowDialog(kit.Dialog{Title: title, Body: body, Buttons: []fyne.CanvasObject{button}})
	layer.OnClosed = func() {
		if !w.locked() {
			cancel()
		}
	}
	return layer
}

// askAfterProgress asks a question that work has raised. It comes unbidden, perhaps under a finger
// that meant Cancel, so it cannot be agreed to at once.
func (w *window) askAfterProgress(title string, refusal, consent kit.Action, body ...fyne.CanvasObject) {
	var layer *kit.Layer
	button := func(action kit.Action) *kit.Button {
		return kit.NewButton(action.Name, action.Icon, action.Kind, func() {
			layer.Close()
			action.Do()
		})
	}
	no, yes := button(refusal), button(consent)
	yes.SetDisabled(true)
	kit.After(holdTime, func() { yes.SetDisabled(false) })
	layer = w.stage.ShowDialog(kit.Dialog{Title: title, Body: body, Buttons: []fyne.CanvasObject{no, yes}, Focus: no})
}
