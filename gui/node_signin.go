package gui

import (
	"context"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/client"
	"archipelago-terminal/helper/wire"
)

// signedIn is request for something that may need the node's password. It asks for that, and tries again.
func signedIn[T any](w *window, ask func(context.Context) (T, error), answered func(T, error)) {
	request(ask, func(result T, err error) {
		if answered(result, err); wire.KindOf(err) == wire.SignIn {
			w.askNodeSecret(wire.NodePassword, func() { request(ask, answered) })
		}
	})
}

func (w *window) askNodeSecret(proof wire.Proof, then func()) {
	secret := kit.NewSecretField(prompts[proof].field)
	w.showForm("Sign in to the node", "Sign in", secret, []fyne.CanvasObject{kit.NewParagraph(prompts[proof].detail, kit.Body), secret}, func(done func(error)) {
		typed := secret.Text
		secret.SetText("")
		request(func(ctx context.Context) (wire.Lock, error) { return w.options.Owner.Unlock(ctx, proof, typed) }, func(lock wire.Lock, err error) {
			if done(err); err == nil && lock.NeedsCode {
				w.askNodeSecret(wire.NodeCode, then)
			} else if err == nil {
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
