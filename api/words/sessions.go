package words

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// Tone says how a front end should colour a state. The values are the web kit's names.
type Tone string

// The tones.
const (
	Neutral Tone = ""
	Success Tone = "success"
	Warning Tone = "warning"
	Danger  Tone = "error"
	Info    Tone = "info"
)

// Badge is a state in a word or two, with its tone.
type Badge struct {
	Text string `json:"text"`
	Tone Tone   `json:"tone"`
}

var stateBadges = map[wire.State]Badge{
	wire.Running:     {"Running", Success},
	wire.Detached:    {"Running", Success},
	wire.Interrupted: {"Interrupted", Warning},
	wire.Ended:       {"Ended", Neutral},
}

var attentionTones = map[wire.Attention]Tone{
	wire.Working:  Info,
	wire.NeedsYou: Warning,
	wire.Finished: Success,
	wire.Errored:  Danger,
}

func attentionBadge(attention wire.Attention) Badge {
	return Badge{attention.Words(), attentionTones[attention]}
}

func agentIsRunning(s wire.Session) bool { return s.Agent != nil && s.Agent.Running }

// SessionBadge names a session's state in the window. A running agent's state takes its place.
func SessionBadge(s wire.Session) Badge {
	if s.Paused {
		return Badge{"Paused", Warning}
	}
	if s.State.Live() && agentIsRunning(s) {
		return attentionBadge(s.Agent.Attention)
	}
	badge := stateBadges[s.State]
	if s.State == wire.Ended && s.ExitCode != nil && *s.ExitCode != 0 {
		badge.Tone = Danger
	}
	return badge
}

// SessionStateColumn names a session's state on the command line, as in "ended (3)".
func SessionStateColumn(s wire.Session) string {
	state := string(s.State)
	if s.ExitCode != nil {
		state += fmt.Sprintf(" (%d)", *s.ExitCode)
	}
	if s.Paused {
		state += " (paused)"
	}
	return state
}

// SessionActivity says in the window what a session is doing, or how it stopped.
func SessionActivity(s wire.Session) string {
	switch {
	case s.Paused:
		return "Waiting for room on the disk"
	case s.State == wire.Interrupted:
		return "Stopped by a restart; nothing is rerun"
	case s.State == wire.Ended && s.ExitCode != nil:
		return fmt.Sprintf("Exited with status %d", *s.ExitCode)
	case s.State == wire.Ended:
		return "Ended on request; its files are kept"
	}

	program := s.Command
	if agentIsRunning(s) {
		program = s.Agent.Title
	}
	var cpu, memory string
	if s.CPUPercent != nil {
		cpu = fmt.Sprintf("%.0f %% CPU", *s.CPUPercent)
	}
	if s.MemoryBytes != nil {
		memory = Bytes(*s.MemoryBytes)
	}
	return Dotted(program, cpu, memory)
}

// SessionDoing says in the browser what a session is doing, as in "Codex: working".
func SessionDoing(s wire.Session, now time.Time) string {
	if !agentIsRunning(s) {
		return s.Command
	}
	return cmp.Or(Agent(s, now), agentState(s.Agent.Title, s.Agent.Attention))
}

// SessionCommandColumn says on the command line what a session is doing, as in "codex: working".
func SessionCommandColumn(s wire.Session) string {
	if !agentIsRunning(s) {
		return s.Command
	}
	agent, _, _ := strings.Cut(s.Agent.Account, "/")
	return agentState(agent, s.Agent.Attention)
}

func agentState(agent string, attention wire.Attention) string {
	return agent + ": " + strings.ToLower(attention.Words())
}

// Dotted joins the parts that are not empty, with a dot between them.
func Dotted(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "  ·  ")
}
