package gui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/keyboard"
	"archipelago-terminal/gui/kit"
)

// suggestionSource gives the keyboard suggestions for a session's terminal and for prose. Nothing that
// is typed anywhere else, such as in a private terminal, goes to the helper.
func (w *window) suggestionSource(target fyne.Focusable) keyboard.Source {
	field, isField := target.(*kit.Field)
	prose := isField && field.Prose
	if !prose && target != fyne.Focusable(w.terminal.console.Terminal) {
		return nil
	}
	return func(before string, answered func(wire.Suggestions)) {
		end := before[max(len(before)-wire.MaxTypingBytes, 0):]
		typing := wire.Typing{Before: strings.ToValidUTF8(end, ""), Prose: prose}
		if w.screen == Terminal {
			typing.Session = w.terminal.session.ID
		}
		ask := func(ctx context.Context) (wire.Suggestions, error) {
			return w.client.Suggest(client.Unasked(ctx), typing)
		}
		request(ask, func(suggestions wire.Suggestions, err error) {
			if err != nil {
				// Typing works without them. A terminal that cannot be asked about may be taking a password.
				suggestions = wire.Suggestions{Secret: true}
			}
			answered(suggestions)
		})
	}
}
