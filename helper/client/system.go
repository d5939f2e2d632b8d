package client

import (
	"context"

	"archipelago-terminal/helper/wire"
)

// Perform has the owner service carry out a system operation, named as its command is after `archy system`.
// T is the operation's type in docs/system.md. The error SignIn means that Unlock with the node's password is due first.
func Perform[T any](ctx context.Context, o *Owner, operation string, args ...string) (T, error) {
	if checkText(args...) != nil { // Not its own message, which would quote a secret.
		return *new(T), wire.Errorf(wire.Invalid, "That is not plain UTF-8 text. Check the terminal's encoding and type it again.")
	}
	return decode[T](o.call(ctx, onlyOnce, wire.SystemInterface+".Perform", operation, append([]string{}, args...)))
}
