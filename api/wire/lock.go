package wire

import "time"

// Where the owner service is on the bus. Its failures are named with ErrorPrefix, and it sends ChangedSignal.
const (
	OwnerBusName    = "org.archipelago.Terminal1.Owner"
	OwnerObjectPath = "/org/archipelago/Terminal1/Owner"
	OwnerInterface  = "org.archipelago.Terminal1.Owner"
	// OwnerAddressFile, under a preview's state folder, holds the address of the service's own bus.
	OwnerAddressFile = "owner/address"
)

// The limits on what the owner service accepts.
const (
	MinPassphrase   = 8 // Characters.
	MaxSecretBytes  = 1024
	MaxTimerMinutes = 24 * 60
)

// Lock is the kiosk's lock, as the owner service holds it for one connection.
type Lock struct {
	Locked bool `json:"locked"`
	// NodeName and Addresses are the only names that a locked screen may show.
	NodeName  string   `json:"node_name"`
	Addresses []string `json:"addresses"`
	// Node says whether the dashboard's password can be checked.
	Node NodeLogin `json:"node"`
	// HasPassphrase is set once a local passphrase has been chosen.
	HasPassphrase bool `json:"has_passphrase"`
	// ClaimCommand is what an administrator runs to set the first passphrase.
	ClaimCommand string `json:"claim_command"`
	// NeedsCode is set while the dashboard's password is accepted and its second factor is due.
	NeedsCode bool `json:"needs_code"`
	// RetryAt is when the next try will be heard, while failures are being slowed.
	RetryAt *time.Time `json:"retry_at"`
	Timers  Timers     `json:"timers"`
	// Keyboard is "us", "de" or "fr", and empty until one is chosen.
	Keyboard string `json:"keyboard"`
	// ShowWaiting lets the locked screen show how many things need the owner.
	ShowWaiting bool `json:"show_waiting"`
	// Password tells the gateway when to sign out the browsers that the dashboard's password let in.
	Password PasswordWatch `json:"password_watch"`
}

// OwnerStatus describes the running owner service. Here Locked means that no connection is unlocked.
type OwnerStatus struct {
	Lock
	PID        int    `json:"pid"`
	BusAddress string `json:"bus_address"` // Empty on the system bus.
}

// NodeLogin is the state of the node's own sign-in.
type NodeLogin string

// The states of the node's sign-in.
const (
	NodeAbsent NodeLogin = "absent" // A plain Debian machine, or a node with no password yet.
	NodeDown   NodeLogin = "down"
	NodeReady  NodeLogin = "ready"
)

// Proof names a way of showing that one is the owner.
type Proof string

// The proofs.
const (
	NodePassword Proof = "password"
	NodeCode     Proof = "code" // The second factor, or a backup code.
	Passphrase   Proof = "passphrase"
	PairingCode  Proof = "pairing" // Only the gateway takes it.
)

// Timers are how many idle minutes pass before the kiosk locks and blanks. 0 means never.
type Timers struct {
	LockMinutes  int `json:"lock_minutes"`
	BlankMinutes int `json:"blank_minutes"`
}
