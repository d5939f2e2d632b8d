package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// form is a dialog that stays open, with all that was typed, until the helper accepts it.
type form struct {
	layer   *kit.Layer
	submit  *kit.Button
	problem *kit.Alert
}

// showForm opens a form. send must call done, on the UI goroutine, with the outcome.
func (w *window) showForm(
	title, verb string, focus fyne.Focusable, body []fyne.CanvasObject, send func(done func(error)),
) *form {
	f := &form{problem: kit.NewAlert()}
	f.submit = kit.NewButton(verb, kit.NoIcon, kit.Primary, func() {
		f.submit.SetDisabled(true)
		send(func(err error) {
			f.submit.SetDisabled(false)
			f.problem.SetError(err)
			if err == nil {
				f.layer.Close()
			}
		})
	})
	cancel := kit.NewButton("Cancel", kit.NoIcon, kit.Standard, func() { f.layer.Close() })
	f.layer = w.stage.ShowDialog(kit.Dialog{
		Title: title, Body: body, Alert: f.problem, Buttons: []fyne.CanvasObject{cancel, f.submit}, Focus: focus,
	})
	return f
}

func (f *form) submitOnEnter(fields ...*kit.Field) {
	for _, field := range fields {
		field.OnSubmitted = func(string) { f.submit.Tap() }
		if field.OnChanged == nil {
			field.OnChanged = func(string) { f.problem.SetError(nil) }
		}
	}
}

// retryAction is the button that a page offers when it could not load.
func retryAction(retry func()) kit.Action {
	return kit.Action{Name: "Try again", Icon: kit.IconReopen, Kind: kit.Primary, Do: retry}
}
