package gui

import (
	"fmt"
	"strings"
	"time"

	"archipelago-terminal/gui/kit"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/words"
)

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "  ·  ")
}

// stateWords names a session's state, and gives its tone.
func stateWords(s wire.Session) (string, kit.Tone) {
	switch {
	case s.Paused:
		return "Paused", kit.Warning
	case s.State.Live() && s.Agent != nil && s.Agent.Running:
		return attentionWords(s.Agent)
	case s.State == wire.Running:
		return "Running", kit.Success
	case s.State == wire.Detached:
		return "Detached", kit.Info
	case s.State == wire.Interrupted:
		return "Interrupted", kit.Warning
	case s.ExitCode != nil && *s.ExitCode != 0:
		return "Ended", kit.Danger
	default:
		return "Ended", kit.Neutral
	}
}

// activity says what a session is doing, or how it stopped.
func activity(s wire.Session) string {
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
	var cpu, memory string
	if s.CPUPercent != nil {
		cpu = fmt.Sprintf("%.0f %% CPU", *s.CPUPercent)
	}
	if s.MemoryBytes != nil {
		memory = words.Bytes(*s.MemoryBytes)
	}
	if s.Agent != nil && s.Agent.Running {
		s.Command = s.Agent.Title
	}
	return dotted(s.Command, cpu, memory)
}

func times(s wire.Session, now time.Time) string {
	opened := "never opened"
	if s.LastAttachedAt != nil {
		opened = "opened " + words.Ago(*s.LastAttachedAt, now)
	}
	return "Created " + words.Ago(s.CreatedAt, now) + ", " + opened
}

// shortPath writes a path as its owner would type it.
func (w *window) shortPath(path string) string { return words.Path(path, w.state.node.Home) }

func quoted(name string) string { return "“" + name + "”" }

// needYou follows a count.
func needYou(count int) string {
	if count == 1 {
		return " needs you"
	}
	return " need you"
}
