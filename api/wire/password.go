package wire

// PasswordWatch is what the owner service knows of changes to the dashboard's password.
type PasswordWatch struct {
	// Service is new at each start of the owner service, which keeps the node's session in memory.
	Service string `json:"service"`
	// Changes counts the changes that this service has seen.
	Changes int `json:"changes"`
	// Watching is set while it would see one.
	Watching bool `json:"watching"`
}

// StoredDevice is a Device as the gateway stores it, with what opened it.
type StoredDevice struct {
	Device
	Opening
}

// Opening is how a browser came to be signed in.
type Opening struct {
	// Proof is NodePassword, Passphrase or PairingCode. The first release did not store it.
	Proof Proof `json:"proof,omitempty"`
	// Password is the watch as it stood then, if the dashboard's password let the browser in or
	// unlocked the screen that showed its code.
	Password *PasswordWatch `json:"password,omitempty"`
}

// DependsOnPassword reports whether a new password ends the sign-in. One of unknown proof does.
func (o Opening) DependsOnPassword() bool { return o.Password != nil || o.Proof == "" }

// Stands reports whether the sign-in is still good. One by password needs an unbroken watch. A
// paired tablet outlasts a restart of the owner service, and ends at the next change that is seen.
func (o Opening) Stands(now PasswordWatch) bool {
	switch {
	case !o.DependsOnPassword():
		return true
	case o.Proof == NodePassword:
		return now.Watching && *o.Password == now
	case o.Password != nil && o.Password.Service == now.Service:
		return o.Password.Changes == now.Changes
	}
	return now.Changes == 0
}
