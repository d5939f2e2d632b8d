package wire

// Attach says how to attach a terminal to a session.
type Attach struct {
	Takeover bool `json:"takeover"` // Displace the attached client, if there is one.
	// Term is a foreign terminal's TERM. Empty means our own window.
	Term string `json:"term"`
	// TrueColor says that a foreign terminal shows 24-bit colour.
	TrueColor bool `json:"true_color"`
	// SSHAgent is the socket that the session's SSH_AUTH_SOCK should lead to from now on.
	SSHAgent string `json:"ssh_agent"`
}

// Outcome is why an attachment closed.
type Outcome string

// The outcomes.
const (
	TakenOver      Outcome = "taken-over"   // Another client took the session.
	SessionOver    Outcome = "session-over" // The session ended or was interrupted.
	DetachedByUser Outcome = "detached"     // The owner told tmux to detach.
	Lost           Outcome = "lost"         // Nobody asked for it; attach again.
)
