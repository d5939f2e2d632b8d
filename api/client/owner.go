package client

import (
	"context"
	"net/netip"
	"time"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
)

// Owner is the client of the owner service, and is safe for concurrent use. It has one
// connection, to which unlocking belongs: unlock, watch and lock through the same Owner.
type Owner struct {
	endpoint
}

// NewOwner returns a locked client. It connects at its first call.
func NewOwner(options Options) *Owner {
	dirs := paths.Resolve(options.Home)
	service := bus.Owner(dirs)
	start := func(ctx context.Context) error { return startOwner(ctx, service, options, dirs) }
	return &Owner{newEndpoint(options, service, start)}
}

// Close locks, and ends the client's calls and watches.
func (o *Owner) Close() { o.end() }

// Watch calls changed at once and after every change, on the caller's goroutine, until ctx is done or the
// client is closed. While the service is away it gives an error and a locked Lock, and tries to bring it back.
func (o *Owner) Watch(ctx context.Context, changed func(wire.Lock, error)) {
	o.watch(ctx, bus.Watcher{
		Changed: func() error {
			lock, err := o.State(ctx)
			if err == nil {
				changed(lock, nil)
			}
			return err
		},
		Away: func(err error) { changed(wire.Lock{Locked: true}, err) },
	})
}

// State returns this client's lock. With an error, it reads as locked.
func (o *Owner) State(ctx context.Context) (wire.Lock, error) {
	lock, err := decode[wire.Lock](o.call(ctx, repeatable, "State"))
	if err != nil {
		return wire.Lock{Locked: true}, err
	}
	if lock.RetryAt != nil {
		// On the monotonic clock, a countdown survives a change of the time.
		lock.RetryAt = new(time.Now().Add(time.Until(*lock.RetryAt)))
	}
	return lock, nil
}

// Status describes the service.
func (o *Owner) Status(ctx context.Context) (wire.OwnerStatus, error) {
	return decode[wire.OwnerStatus](o.call(ctx, repeatable, "Status"))
}

// Unlock offers a proof, and returns the lock as it then stands, even with an error. No error with Locked
// and NeedsCode means that wire.NodeCode is due. A wrong secret is Denied, a try that comes too soon
// is Limit, one during another is Busy, and one that the backend could not judge is Unavailable.
func (o *Owner) Unlock(ctx context.Context, proof wire.Proof, secret string) (wire.Lock, error) {
	return o.unlock(ctx, "Unlock", string(proof), secret)
}

// UnlockRemote is Unlock for a browser at an address. Its wrong tries do not delay the screen's.
func (o *Owner) UnlockRemote(ctx context.Context, proof wire.Proof, secret string, from netip.Addr) (wire.Lock, error) {
	return o.unlock(ctx, "UnlockRemote", string(proof), secret, from.String())
}

func (o *Owner) unlock(ctx context.Context, method string, args ...any) (wire.Lock, error) {
	_, refusal := o.call(ctx, onlyOnce, method, args...)
	lock, err := o.State(ctx)
	if refusal != nil {
		return lock, refusal
	}
	return lock, err
}

// Lock locks this client, even when it returns an error. It also
// abandons a sign-in that is being checked or awaits its code.
func (o *Owner) Lock(ctx context.Context) error {
	err := o.send(ctx, "Lock")
	if err != nil {
		o.bus.Disconnect() // A new connection begins locked.
	}
	return err
}

// LockAll locks every client.
func (o *Owner) LockAll(ctx context.Context) error { return o.send(ctx, "LockAll") }

// SetPassphrase needs an unlocked client or an administrator. It unlocks nothing.
func (o *Owner) SetPassphrase(ctx context.Context, passphrase string) error {
	return o.send(ctx, "SetPassphrase", passphrase)
}

// SetTimers needs an unlocked client.
func (o *Owner) SetTimers(ctx context.Context, timers wire.Timers) error {
	return o.send(ctx, "SetTimers", int64(timers.LockMinutes), int64(timers.BlankMinutes))
}

// SetShowWaiting says whether the locked screen shows how many things wait. It needs an unlocked client.
func (o *Owner) SetShowWaiting(ctx context.Context, show bool) error {
	return o.send(ctx, "SetShowWaiting", show)
}

// SetKeyboard records the layout: "us", "de" or "fr". It works while locked.
func (o *Owner) SetKeyboard(ctx context.Context, layout string) error {
	return o.send(ctx, "SetKeyboard", layout)
}

func (o *Owner) send(ctx context.Context, method string, args ...any) error {
	_, err := o.call(ctx, repeatable, method, args...)
	return err
}

// call invokes a method, and returns the string that it answers with, if any.
func (o *Owner) call(ctx context.Context, repeat bus.Repeat, method string, args ...any) (string, error) {
	if err := checkSecrets(stringsIn(args)...); err != nil {
		return "", err
	}
	return o.invoke(ctx, repeat, method, args)
}
