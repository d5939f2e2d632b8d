package client

import (
	"context"

	"archipelago-terminal/api/wire"
)

// Perform has the owner service carry out a system operation, named as its command is after `archy system`.
// T is the operation's type in docs/system.md. An error of kind wire.SignIn means that the caller must
// first Unlock with the node's password.
func Perform[T any](ctx context.Context, o *Owner, operation string, args ...string) (T, error) {
	if err := checkSecrets(args...); err != nil {
		var nothing T
		return nothing, err
	}
	return decode[T](o.call(ctx, onlyOnce, wire.SystemInterface+".Perform", operation, append([]string{}, args...)))
}
