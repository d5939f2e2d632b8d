package wire

// Clone asks for a copy of a Git repository.
type Clone struct {
	// Address may hold a name and a password or token. They serve this clone, and are not kept.
	Address string `json:"address"`
	Parent  string `json:"parent"` // By default the default workspace.
	Name    string `json:"name"`   // Of the folder to make there. By default the repository's.
	// Trust is the fingerprint of a new SSH host, which the owner has accepted.
	Trust string `json:"trust"`
}

// CloneState is a line of JSON about a clone. The last one has Dir or Error.
type CloneState struct {
	Stage   string `json:"stage,omitempty"`   // Such as "Downloading: 12 MiB".
	Percent *int   `json:"percent,omitempty"` // Of the stage. Nil if unknown.
	Dir     string `json:"dir,omitempty"`
	Error   *Error `json:"error,omitempty"`
	// NewHost comes with the error if the host is not known yet. To go on, clone again with Trust.
	NewHost *HostKey `json:"new_host,omitempty"`
	// NeedsKey comes with the error if the server wants this account's public key.
	NeedsKey bool `json:"needs_key,omitempty"`
}

// HostKey identifies an SSH server.
type HostKey struct {
	Host        string `json:"host"`
	Type        string `json:"type"` // Such as "ED25519".
	Fingerprint string `json:"fingerprint"`
}

// SSHKey is the public half of the key of the sessions' account. Every field is empty if it has none.
type SSHKey struct {
	PublicKey   string `json:"public_key"`
	Fingerprint string `json:"fingerprint"`
	Path        string `json:"path"` // The private half's.
}
