package wire

import "time"

// Where the helper is on the bus. The digit changes only with an incompatible interface.
const (
	BusName     = "org.archipelago.Terminal1"
	ObjectPath  = "/org/archipelago/Terminal1"
	Interface   = "org.archipelago.Terminal1.Helper"
	ErrorPrefix = "org.archipelago.Terminal1.Error."
	// ChangedSignal is the member of Interface that says sessions or settings have changed.
	ChangedSignal = "Changed"
	// StreamedSignal says that a conversation has grown, and nothing else has changed.
	StreamedSignal = "Streamed"
)

// Status describes the running helper.
type Status struct {
	PID        int       `json:"pid"`
	BusAddress string    `json:"bus_address"`
	ScopeKind  ScopeKind `json:"scope_kind"` // What a new session would get.
	Scopes     []Scope   `json:"scopes"`     // One for each live session.
	// Warnings say what puts sessions at risk on this machine, and how to mend it.
	Warnings []string `json:"warnings"`
}

// ScopeKind is what holds a session's processes together.
type ScopeKind string

// The kinds of scope.
const (
	ScopeSystemd   ScopeKind = "systemd"   // A user slice, with memory and task limits.
	ScopeSubreaper ScopeKind = "subreaper" // A parent process that adopts every orphan.
)

// Scope is the process scope of one live session.
type Scope struct {
	Session string    `json:"session"`
	Kind    ScopeKind `json:"kind"`
	Unit    string    `json:"unit"` // The slice, under systemd.
	PID     int       `json:"pid"`  // The process at the top of the scope.
	TmuxPID int       `json:"tmux_pid"`
	Socket  string    `json:"socket"` // For `tmux -S`.
}

// AuditEntry says who did what, and when. It never holds content.
type AuditEntry struct {
	Time    time.Time `json:"time"`
	Account string    `json:"account"`
	Program string    `json:"program"` // The caller's process name; "helper" for what it only observed.
	Action  string    `json:"action"`
	Session string    `json:"session"` // The session's id, if the action had one.
}
