package wire

import "time"

// The first release's tile on the dashboard. A node lists it as "terminal", and would delete the
// sessions' home of that name as its data.
const (
	OldTileID   = "archy-terminal"
	OldTilePort = 7442
)

// Gateway is the browser gateway, as its owner sees it.
type Gateway struct {
	Running     bool     `json:"running"`
	Enabled     bool     `json:"enabled"`
	PID         int      `json:"pid"`
	URLs        []string `json:"urls"`
	Fingerprint string   `json:"fingerprint"` // Its certificate's SHA-256, as browsers show it.
	Generated   bool     `json:"generated"`   // The certificate is our own, so browsers warn of it.
	Devices     []Device `json:"devices"`
	Problem     string   `json:"problem"`
	// Pairing is set only in the answer to a request for one.
	Pairing *Pairing `json:"pairing,omitempty"`
}

// Device is a browser that is signed in.
type Device struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Address    string    `json:"address"`
	Origin     string    `json:"origin"`
	SignedInAt time.Time `json:"signed_in_at"`
	ExpiresAt  time.Time `json:"expires_at"`
}

// Pairing signs one browser in. Its URL has the code after the #, which no server is sent.
type Pairing struct {
	Code      string    `json:"code"`
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// GatewayOrder is one line of JSON on the gateway's control socket.
type GatewayOrder struct {
	// Verb is "status", "pair" (Subject is a code to keep, if it is still good),
	// "unpair" (a code), "revoke" (a device's id, or "all") or "stop".
	Verb    string `json:"verb"`
	Subject string `json:"subject"`
	// Password goes with "pair", if the dashboard's password unlocked the screen that asks.
	Password *PasswordWatch `json:"password,omitempty"`
}

// GatewayReply answers a GatewayOrder.
type GatewayReply struct {
	Gateway Gateway `json:"gateway"`
	Error   *Error  `json:"error"`
}
