package gui

import (
	"context"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// signedIn is like request, for a call that may need the node's password. If it does, signedIn asks
// the owner for the password and tries again.
func signedIn[T any](w *window, ask func(context.Context) (T, error), answered func(T, error)) {
	request(ask, func(result T, err error) {
		answered(result, err)
		if wire.KindOf(err) == wire.SignIn {
			w.askNodeSecret(wire.NodePassword, func() { request(ask, answered) })
		}
	})
}

func (w *window) askNodeSecret(proof wire.Proof, then func()) {
	secret := kit.NewSecretField(prompts[proof].field)
	body := []fyne.CanvasObject{kit.NewParagraph(prompts[proof].detail, kit.Body), secret}
	w.showForm("Sign in to the node", "Sign in", secret, body, func(done func(error)) {
		typed := secret.Text
		secret.SetText("")
		unlock := func(ctx context.Context) (wire.Lock, error) { return w.options.Owner.Unlock(ctx, proof, typed) }
		request(unlock, func(lock wire.Lock, err error) {
			done(err)
			if err != nil {
				return
			}
			if lock.NeedsCode {
				w.askNodeSecret(wire.NodeCode, then)
			} else {
				then()
			}
		})
	}).submitOnEnter(secret)
}

// perform asks the owner service for a system operation.
func perform[T any](w *window, answered func(T, error), operation string, args ...string) {
	signedIn(w, func(ctx context.Context) (T, error) {
		return client.Perform[T](ctx, w.options.Owner, operation, args...)
	}, answered)
}
