package client

import (
	"context"
	"encoding/json"
	"time"

	"archipelago-terminal/api/wire"
)

// cancelPatience is how long a cancelled clone gets to remove what it had fetched, before Clone returns.
const cancelPatience = 10 * time.Second

// Clone fetches a repository, calls progress as it goes, and returns the last state. The end of ctx cancels it.
// With an error, the state may say what the owner can do: trust a new host, or give the server a key.
func (c *Client) Clone(
	ctx context.Context, request wire.Clone, progress func(wire.CloneState),
) (wire.CloneState, error) {
	if err := checkSecrets(request.Address); err != nil {
		return wire.CloneState{}, err
	}
	if err := checkText(request.Name, request.Parent); err != nil {
		return wire.CloneState{}, err
	}
	conn, _, err := c.stream(ctx, "Clone", encode(request))
	if err != nil {
		return wire.CloneState{}, err
	}
	defer conn.Close()
	cancel := func() {
		_ = conn.CloseWrite() // Both fail only once the clone is over.
		_ = conn.SetReadDeadline(time.Now().Add(cancelPatience))
	}
	defer context.AfterFunc(ctx, cancel)()

	states := json.NewDecoder(conn)
	for {
		var state wire.CloneState
		err := states.Decode(&state)
		switch {
		case state.Dir != "":
			return state, nil
		case ctx.Err() != nil && (err != nil || state.Error != nil):
			return wire.CloneState{}, ctx.Err()
		case err != nil:
			return state, wire.Errorf(wire.Unavailable, "The helper stopped during the clone. Try again.")
		case state.Error != nil:
			return state, state.Error
		}
		progress(state)
	}
}

// SSHKey returns the public key of the sessions' account, which is empty if it has none.
func (c *Client) SSHKey(ctx context.Context) (wire.SSHKey, error) {
	return decode[wire.SSHKey](c.call(ctx, repeatable, "SSHKey"))
}

// MakeSSHKey gives the sessions' account a key. If it has one already, that one is returned.
func (c *Client) MakeSSHKey(ctx context.Context) (wire.SSHKey, error) {
	return decode[wire.SSHKey](c.call(ctx, repeatable, "MakeSSHKey"))
}
