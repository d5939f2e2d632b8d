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
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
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

// writeNote replaces the session's handoff note.
func (r *Roster) writeNote(agent *agentProcess, reason string) error {
	note := agents.Scrub(r.composeNote(agent, reason))
	note = strings.ReplaceAll(note, "\x00", "")

	path := r.notePath(agent.Session)
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(path, []byte(note), 0o600, renameio.WithTempDir(folder)); err != nil {
		return err
	}
	agent.Note = path
	return nil
}

func (r *Roster) composeNote(agent *agentProcess, reason string) string {
	ctx, cancel := context.WithTimeout(r.ctx, gitPatience)
	defer cancel()
	git := func(args ...string) string {
		argv := []string{"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", agent.Dir}
		output, err := child.Output(child.Command(ctx, append(argv, args...)...))
		if err != nil {
			return "Unknown: Git could not say."
		}
		return list(strings.Split(output, "\n"))
	}

	task := cmp.Or(agent.story.Task, "Unknown: its log does not say. Ask the owner.")
	messages := cmp.Or(strings.Join(agent.story.Messages, "\n\n"), "Unknown.")
	edited := list(slices.Sorted(maps.Keys(agent.story.Edited)))
	status := git("status", "--short")
	diff := git("diff", "--no-ext-diff", "--stat", "HEAD")
	commits := git("log", "--oneline", "-5")
	ending := "Its last turn did not finish, so its last edit may be half made."
	if agent.story.Turn.Attention == wire.Finished {
		ending = "Its last turn finished."
	}
	return fmt.Sprintf(noteForm, agent.Agent, reason, agent.Dir, task, messages, edited, status, diff, commits, ending)
}

func list(lines []string) string {
	if len(lines) > listLines {
		lines = append(lines[:listLines], fmt.Sprintf("and %d more", len(lines)-listLines))
	}
	return cmp.Or(strings.Join(lines, "\n"), "None.")
}
