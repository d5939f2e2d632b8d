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

// GatewayAddress returns the address that browsers are likeliest to reach the gateway at.
// It is "" if the gateway is off, or this client may not ask.
func (o *Owner) GatewayAddress(ctx context.Context) string {
	gateway, _ := Perform[wire.Gateway](ctx, o, "web status")
	if !gateway.Running || len(gateway.URLs) == 0 {
		return ""
	}
	return gateway.URLs[0]
}
