package gui

import (
	"context"
	"testing"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
)

var sampleKey = wire.SSHKey{
	PublicKey:   "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGv0dGhlIHRpZGUgY29tZXMgaW4gYXQgc2l4LiEh archy@harbour",
	Fingerprint: "SHA256:dGhlIHRpZGUgY29tZXMgaW4gYXQgc2l4IG8nY2xvY2s",
	Path:        guitest.Home + "/.ssh/id_ed25519",
}

func (d *desk) startClone() {
	d.Tap("New session", "Clone a repository")
	d.Type("git@example.org:ada/tides.git")
	d.Tap("Clone")
}

func TestAFirstCloneLeadsThroughTheHostAndTheKey(t *testing.T) {
	guitest.AtEachTextSize(t, func(t *testing.T) {
		guitest.Run(t, "story", func(w *guitest.Window) {
			d := newDesk(w)
			host := wire.HostKey{Host: "example.org", Type: "ED25519", Fingerprint: sampleKey.Fingerprint}
			outcomes := []wire.CloneState{
				{Error: &wire.Error{Kind: wire.Conflict, Message: "It is new."}, NewHost: &host},
				{Error: &wire.Error{Kind: wire.Denied, Message: "example.org wants an SSH key."}, NeedsKey: true},
				{Dir: guitest.Home + "/Work/tides"},
			}
			d.helper.Handle("Clone", func(args ...any) (any, error) {
				return answerThroughSocket(args, outcomes[len(d.helper.Calls("Clone"))-1])
			})
			d.helper.Answer("SSHKey", wire.SSHKey{})
			d.helper.Answer("MakeSSHKey", sampleKey)
			d.helper.Fail("Create", wire.Errorf(wire.Limit, "There are too many sessions."))
			d.open(Home)
			d.startClone()
			d.See(host.Fingerprint)
			d.See("Trust and clone")
			if d.Look().Control("Trust and clone") != nil {
				d.T.Error("a tap that was on its way would trust the host")
			}
			d.pass(holdTime)
			d.Fits()
			d.Tap("Trust and clone")
			d.See("wants an SSH key")
			d.Tap("Make a key")
			d.See(sampleKey.PublicKey)
			d.Fits()
			d.Tap("Copy")
			if copied := fyne.CurrentApp().Clipboard().Content(); copied != sampleKey.PublicKey {
				d.T.Errorf("the clipboard has %q", copied)
			}

			// The clone succeeds, and only the session is left to try again.
			d.Tap("Try again")
			d.See("There are too many sessions.")
			d.Tap("Create")
			d.Settle()
			for i, want := range []string{"", host.Fingerprint, ""} {
				if got := requestIn[wire.Clone](d.helper.Calls("Clone")[i]).Trust; got != want {
					d.T.Errorf("clone %d trusts %q, want %q", i+1, got, want)
				}
			}
			if dir := requestIn[wire.NewSession](d.helper.Calls("Create")[1]).Dir; dir != "~/Work/tides" {
				d.T.Errorf("the session is in %q", dir)
			}
		})
	})
}

func TestCancelStopsACloneAndTheLockDoesNot(t *testing.T) {
	for _, locks := range []bool{false, true} {
		guitest.Run(t, "", func(w *guitest.Window) {
			d := newDesk(w)
			finish := make(chan struct{})
			d.interceptWith(func(ctx context.Context, method string) error {
				if method == "Clone" {
					select {
					case <-finish:
					case <-ctx.Done():
					}
				}
				return ctx.Err()
			})
			d.helper.Handle("Clone", func(args ...any) (any, error) {
				return answerThroughSocket(args, wire.CloneState{Dir: guitest.Home + "/Work/tides"})
			})
			d.open(Home)
			d.startClone()
			d.pass(progressPause)
			d.See("Cloning")
			d.Fits()
			if locks {
				d.makeKiosk(wire.Lock{Locked: true, HasPassphrase: true}, nil)
			} else {
				d.Tap("Cancel")
				d.See("New session", "Put it inside")
			}
			close(finish)
			d.Settle()
			if created := len(d.helper.Calls("Create")) == 1; created != locks {
				d.T.Errorf("a session was made: %v", created)
			}
		})
	}
}
