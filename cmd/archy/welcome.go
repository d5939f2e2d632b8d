package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
)

const (
	// welcomePatience is the longest that the greeting holds up a login.
	welcomePatience = time.Second
	welcomeRows     = 5
)

// welcome is what a login is told.
type welcome struct {
	Sessions []wire.Session `json:"sessions"` // The live and the interrupted; null if the helper did not say.
	Warnings []string       `json:"warnings"`
}

func (a *app) welcomeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "welcome", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), welcomePatience)
			defer cancel()
			sessions, err := a.client.Sessions(ctx)
			if wire.KindOf(err) == wire.Denied {
				if a.json {
					return err
				}
				return nil // This account has nothing to do with the sessions.
			}
			w := welcome{Warnings: []string{}}
			if err == nil {
				w.Sessions = slices.DeleteFunc(sessions, func(s wire.Session) bool { return s.State == wire.Ended })
				status, _ := a.client.Status(ctx)
				w.Warnings = append(w.Warnings, status.Warnings...)
			}
			return a.print(w, w.String())
		},
	}
}

func (w welcome) String() string {
	lines := []string{"", "Archipelago Terminal"}
	if len(w.Sessions) > 0 {
		lines = append(lines, w.table())
	}
	if more := len(w.Sessions) - welcomeRows; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more in `archy session list`", more))
	}
	lines = append(lines, w.nextStep())
	for _, warning := range w.Warnings {
		lines = append(lines, plain(warning))
	}
	return strings.Join(lines, "\n") + "\n"
}

// table lists the first few sessions, the live ones before the interrupted.
func (w welcome) table() string {
	var live, interrupted [][]string
	for _, s := range w.Sessions {
		if row := []string{"", s.Name, string(s.State), humanize.Time(s.LastUsed())}; s.State.Live() {
			live = append(live, row)
		} else {
			interrupted = append(interrupted, row)
		}
	}
	return table(append(live, interrupted...)[:min(len(w.Sessions), welcomeRows)])
}

func (w welcome) nextStep() string {
	recent, found := wire.MostRecent(w.Sessions)
	switch {
	case found:
		return fmt.Sprintf("`archy session resume` continues %q; `archy session new` starts another.", recent.Name)
	case w.Sessions == nil:
		return "The sessions could not be listed just now. Try `archy session list`."
	case len(w.Sessions) > 0:
		return "`archy session reopen NAME` restores one of these with fresh shells; nothing is run again."
	}
	return "No session is running. `archy session new` starts one."
}
