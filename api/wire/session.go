// Package wire defines what the helper and its clients exchange. It is a leaf:
// its JSON names are those that `archy --json` prints, and stay stable.
package wire

import "time"

// SessionVariable holds a session's id inside it.
const SessionVariable = "ARCHY_SESSION"

// State is where a session is in its life.
type State string

// The states of a session.
const (
	Running     State = "running"     // Alive, with a client attached.
	Detached    State = "detached"    // Alive, with no client.
	Ended       State = "ended"       // Its shell exited, or the owner ended it.
	Interrupted State = "interrupted" // Its processes vanished, as in a reboot.
)

// Live reports whether the session's processes are running.
func (s State) Live() bool { return s == Running || s == Detached }

// Layout names the panes that a new session opens with.
type Layout string

// The layouts.
const (
	LayoutShell  Layout = "shell"
	LayoutEditor Layout = "editor" // Editor and shell.
	LayoutAgent  Layout = "agent"  // Editor, agent and shell.
)

// Session is one session's record joined with what is alive now. Nil means unknown.
type Session struct {
	ID               string        `json:"id"`
	Name             string        `json:"name"`
	Workspace        string        `json:"workspace"`
	WorkspaceMissing bool          `json:"workspace_missing"`
	InWorktree       bool          `json:"in_worktree"` // Its workspace is the top of a linked Git worktree.
	IsApp            bool          `json:"is_app"`      // Its workspace is an Archipelago app.
	IsPreview        bool          `json:"is_preview"`  // It runs only the server of an app's preview.
	State            State         `json:"state"`
	Pinned           bool          `json:"pinned"`
	PID              *int          `json:"pid"` // The first pane's process, while live.
	ExitCode         *int          `json:"exit_code"`
	CreatedAt        time.Time     `json:"created_at"`
	LastAttachedAt   *time.Time    `json:"last_attached_at"`
	EndedAt          *time.Time    `json:"ended_at"`
	Layout           Layout        `json:"layout"`
	Command          string        `json:"command"` // The foreground program's name in the active pane.
	Busy             bool          `json:"busy"`    // Something other than an idle shell is running.
	Paused           bool          `json:"paused"`  // Its processes are stopped, to keep the disk's reserve.
	CPUPercent       *float64      `json:"cpu_percent"`
	MemoryBytes      *uint64       `json:"memory_bytes"`
	Recording        string        `json:"recording"`       // The transcript's path while one is being written.
	Agent            *SessionAgent `json:"agent"`           // Nil if it has had none.
	Notice           *Notice       `json:"notice"`          // Nil if none of its programs has sent one.
	HasLastScreen    bool          `json:"has_last_screen"` // It is over, and what it last showed can still be read.
	TmuxVersion      string        `json:"tmux_version"`    // While live. Versions measure emoji differently.
	// LastLine is the last line of output, or what its agent last said or ran. It is plain text that is safe
	// to draw, of at most MaxLastLine characters, and "" if there is none.
	LastLine string `json:"last_line"`
}

// MaxLastLine bounds Session.LastLine.
const MaxLastLine = 200

// NewSession asks for a session. Every field is optional.
type NewSession struct {
	RequestID string   `json:"request_id"` // Repeating one returns the session that it made.
	Name      string   `json:"name"`
	Dir       string   `json:"dir"`
	Layout    Layout   `json:"layout"`
	Program   []string `json:"program"`
	Cols      int      `json:"cols"`
	Rows      int      `json:"rows"`
	// Watch holds the answer until the program has settled down or exited, for at most 2 seconds.
	Watch bool `json:"watch"`
}

// MostRecent returns the live session that was last attached or created. A preview's server is nobody's work.
func MostRecent(sessions []Session) (recent Session, found bool) {
	for _, s := range sessions {
		if s.State.Live() && !s.IsPreview && (!found || s.LastUsed().After(recent.LastUsed())) {
			recent = s
			found = true
		}
	}
	return recent, found
}

// LastUsed is when the session was last attached, or created if it never was.
func (s Session) LastUsed() time.Time {
	if s.LastAttachedAt != nil {
		return *s.LastAttachedAt
	}
	return s.CreatedAt
}
