package gui

import (
	"context"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// clone fetches a repository under a dialog. If the owner can do something about a failure, it offers that,
// and calls retry with the fingerprint that was trusted, if any. A cancelled clone gives context.Canceled.
func (w *window) clone(wanted wire.Clone, retry func(trust string), done func(dir string, err error)) {
	var last wire.CloneState
	fetch := func(ctx context.Context, report func(headway)) (err error) {
		last, err = w.client.Clone(ctx, wanted, func(state wire.CloneState) {
			now := headway{words: words.CloneProgress(state)}
			if state.Percent != nil {
				now.done = float32(*state.Percent) / 100
			}
			report(now)
		})
		return err
	}
	w.withProgress("Cloning", fetch, func(err error) {
		switch {
		case last.NewHost != nil:
			done("", context.Canceled)
			w.askToTrust(*last.NewHost, func() { retry(last.NewHost.Fingerprint) })
		case last.NeedsKey:
			done("", context.Canceled)
			w.showSSHKey(err, func() { retry("") })
		default:
			done(last.Dir, err)
		}
	})
}

func (w *window) askToTrust(host wire.HostKey, trust func()) {
	const advice = "Trust it only if this is the fingerprint that the host publishes."
	w.askAfterProgress("Trust this host?",
		kit.Action{Name: "Cancel", Do: func() {}},
		kit.Action{Name: "Trust and clone", Kind: kit.Primary, Do: trust},
		kit.NewListing("This machine has not met "+host.Host+" before. "+advice, kit.Body),
		kit.Labelled("Its "+host.Type+" key", kit.Inset(kit.NewListing(host.Fingerprint, kit.Code))))
}
