package main

import (
	"context"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

const (
	// A session that lived longer than this did start, and is only being asked for again by its request id.
	longestEarlyLife = 15 * time.Second
	quotedLines      = 15
)

// printStarted prints a session that was just made, and fails if its program has.
func (a *app) printStarted(ctx context.Context, s wire.Session) error {
	failure := a.earlyFailure(ctx, s)
	// A script gets the session even so, since it exists and has an id.
	if failure == nil || a.json {
		if err := a.printSession(s); err != nil {
			return err
		}
	}
	return failure
}

// earlyFailure returns an error, with the program's last words, if a session's program failed as it started.
func (a *app) earlyFailure(ctx context.Context, s wire.Session) error {
	if s.ExitCode == nil || *s.ExitCode == 0 || s.EndedAt == nil || s.EndedAt.Sub(s.CreatedAt) > longestEarlyLife {
		return nil
	}
	text, _ := a.client.Capture(ctx, s.ID) // The status is worth reporting even without the text.
	if text == "" {
		return wire.Errorf(wire.Failed, "The program exited at once, with status %d, and printed nothing.", *s.ExitCode)
	}
	lines := strings.Split(text, "\n")
	last := strings.Join(lines[max(len(lines)-quotedLines, 0):], "\n")
	return wire.Errorf(wire.Failed, "The program exited at once, with status %d:\n\n%s\n\n"+
		"`archy session capture %s` shows all that it printed.", *s.ExitCode, last, s.ID)
}
