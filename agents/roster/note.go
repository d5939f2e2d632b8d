package roster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/child"
)

const (
	gitPatience = 3 * time.Second
	listLines   = 30
)

const noteForm = `You are taking over from another coding agent (%s), because %s. Its work is in this folder, %s.
Look at git status and git diff before you change anything, and then carry on.

## The task
%s

## The last messages
%s

## Files that it edited
%s

## Uncommitted files
%s

## Summary of the diff
%s

## Recent commits
%s

## What is unverified
%s Nothing that it said has been checked, and no test was run for this note.
`

func (r *Roster) notePath(session string) string {
	return filepath.Join(r.Dirs.State, "handoffs", session+".md")
}

// writeNote replaces the session's note.
func (r *Roster) writeNote(run *run, reason string) error {
	ctx, cancel := context.WithTimeout(r.ctx, gitPatience)
	defer cancel()
	git := func(args ...string) string {
		output, err := child.Output(child.Command(ctx, append([]string{"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", run.Dir}, args...)...))
		if err != nil {
			return "Unknown: Git could not say."
		}
		return list(strings.Split(output, "\n"))
	}
	ending := "Its last turn did not finish, so its last edit may be half made."
	if run.story.Turn.Attention == wire.Finished {
		ending = "Its last turn finished."
	}
	note := fmt.Sprintf(noteForm, run.Agent, reason, run.Dir,
		cmp.Or(run.story.Task, "Unknown: its log does not say. Ask the owner."), cmp.Or(strings.Join(run.story.Messages, "\n\n"), "Unknown."),
		list(slices.Sorted(maps.Keys(run.story.Edited))), git("status", "--short"), git("diff", "--no-ext-diff", "--stat", "HEAD"), git("log", "--oneline", "-5"), ending)
	path := r.notePath(run.Session)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = renameio.WriteFile(path, []byte(strings.ReplaceAll(agents.Scrub(note), "\x00", "")), 0o600, renameio.WithTempDir(filepath.Dir(path)))
	}
	if err == nil {
		run.Note = path
	}
	return err
}

func list(lines []string) string {
	if len(lines) > listLines {
		lines = append(lines[:listLines], fmt.Sprintf("and %d more", len(lines)-listLines))
	}
	return cmp.Or(strings.Join(lines, "\n"), "None.")
}
