package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
)

func (a *app) changesCommands() []*cobra.Command {
	return []*cobra.Command{a.changesCommand(), a.undoCommand(), a.redoCommand(), a.commitCommand(), a.commentCommand()}
}

// beforePrompt holds a prompt that was typed to an agent until the workspace's snapshot is taken, and has the
// agent told of any undo. It is part of the hook, so a failure only lets the prompt go on.
func (a *app) beforePrompt() {
	session := os.Getenv(wire.SessionVariable)
	if session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), paneEventPatience)
	defer cancel()
	note, _ := a.client.BeforePrompt(ctx, session, os.Getenv("TMUX_PANE"))
	if note != "" {
		output := map[string]string{"hookEventName": "UserPromptSubmit", "additionalContext": note}
		_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"hookSpecificOutput": output})
	}
}

// turnFlags adds the flags that choose among a session's turns.
func turnFlags(cmd *cobra.Command, turn *int, all *bool) {
	cmd.Flags().IntVar(turn, "turn", 0, "a turn's `NUMBER`, from 1 (default: the last that changed a file)")
	cmd.Flags().BoolVar(all, "all", false, "all turns together")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if cmd.Flags().Changed("turn") && *turn < 1 {
			return wire.Errorf(wire.Invalid, "Turns are counted from 1.")
		}
		return nil
	}
}

// changeReport is a change with the diff of each file.
type changeReport struct {
	wire.Change
	Files []fileReport `json:"files"`
}

type fileReport struct {
	wire.ChangedFile
	Diff string `json:"diff,omitempty"`
}

func (a *app) changesCommand() *cobra.Command {
	var request wire.ChangeRequest
	var listOnly bool
	cmd := a.onSession("changes SESSION", func(ctx context.Context, s wire.Session) error {
		request.Session = s.ID
		change, err := a.client.Change(ctx, request)
		if err != nil {
			return err
		}
		report := changeReport{Change: change, Files: []fileReport{}}
		for _, file := range change.Files {
			next := fileReport{ChangedFile: file}
			if !listOnly {
				next.Diff, err = a.wholeDiff(ctx, request.Subject, change.ID, file)
			}
			if err != nil {
				return err
			}
			report.Files = append(report.Files, next)
		}
		return a.print(report, changeText(report))
	})
	turnFlags(cmd, &request.Turn, &request.All)
	cmd.Flags().BoolVar(&listOnly, "stat", false, "list the files, without their diffs")
	return cmd
}

func (a *app) wholeDiff(ctx context.Context, who wire.Subject, change string, file wire.ChangedFile) (string, error) {
	request := wire.DiffRequest{Subject: who, Change: change, Path: file.Path, Limit: wire.MaxDiffPage, Plain: true}
	var text strings.Builder
	for ; request.From < file.Lines; request.From += request.Limit {
		page, err := a.client.Diff(ctx, request)
		if err != nil {
			return "", err
		}
		text.WriteString(diffText(page.Lines))
	}
	return text.String(), nil
}

// diffText gives each line the number by which a comment names it.
func diffText(lines []wire.DiffLine) string {
	var text strings.Builder
	for _, line := range lines {
		switch line.Kind {
		case wire.AddedLine:
			fmt.Fprintf(&text, "%5d +%s\n", line.New, line.Spans)
		case wire.RemovedLine:
			fmt.Fprintf(&text, "%5d -%s\n", line.Old, line.Spans)
		case wire.SameLine:
			fmt.Fprintf(&text, "%5d  %s\n", line.New, line.Spans)
		case wire.GapLine:
			fmt.Fprintf(&text, "%5s  %s\n", "...", line.Spans)
		}
	}
	return text.String()
}

// blocks joins those of some texts that are not empty, with a blank line between them.
func blocks(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, strings.TrimRight(text, "\n"))
		}
	}
	return strings.Join(kept, "\n\n")
}

func changeText(report changeReport) string {
	texts := []string{report.Title + ": " + report.Summary, paragraph(report.Warning), fileTable(report.Change.Files)}
	for _, file := range report.Files {
		if file.Diff != "" {
			texts = append(texts, file.Path+"\n"+file.Diff)
		}
	}
	if len(report.Turns) > 1 {
		rows := [][]string{{"TURN", "CHANGED", "STATUS", "PROMPT"}}
		for _, turn := range report.Turns {
			rows = append(rows, []string{fmt.Sprint(turn.Number), turn.Summary, turn.Status, turn.Prompt})
		}
		texts = append(texts, table(rows))
	}
	return blocks(append(texts, paragraph(strings.Join(report.LeftOut, " ")))...)
}

func fileTable(files []wire.ChangedFile) string {
	var rows [][]string
	for _, file := range files {
		path, counts, detail := file.Path, "", file.Detail
		if file.OldPath != "" {
			path = file.OldPath + " -> " + file.Path
		}
		if file.Lines > 0 {
			counts = fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		}
		if file.Undone {
			detail = "Undone"
		}
		rows = append(rows, []string{file.Verb, path, counts, detail})
	}
	if rows == nil {
		return ""
	}
	return table(rows)
}

func (a *app) undoCommand() *cobra.Command {
	request := &wire.UndoRequest{}
	cmd := a.reversalCommand("undo SESSION", request)
	turnFlags(cmd, &request.Turn, &request.All)
	cmd.Flags().BoolVar(&request.Since, "since", false, "every later turn too")
	cmd.Flags().StringVar(&request.Path, "file", "", "only this `PATH`, as the list of changes has it")
	return cmd
}

func (a *app) redoCommand() *cobra.Command {
	return a.reversalCommand("redo SESSION", &wire.UndoRequest{Redo: true})
}

// reversalCommand shows what an undo or a redo would do, asks, and then does just that.
func (a *app) reversalCommand(use string, request *wire.UndoRequest) *cobra.Command {
	var yes, dryRun bool
	cmd := a.onSession(use, func(ctx context.Context, s wire.Session) error {
		request.Session = s.ID
		preview, err := a.client.PreviewUndo(ctx, *request)
		if err != nil {
			return err
		}
		if dryRun || len(preview.Overlaps) > 0 {
			if err := a.print(preview, undoText(preview)); err != nil || len(preview.Overlaps) == 0 {
				return err
			}
			return wire.Errorf(wire.Conflict, "%s", preview.Summary)
		}
		if !yes {
			fmt.Fprintln(os.Stderr, undoText(preview))
			if !confirm(preview.Title + "?") {
				return wire.Errorf(wire.Conflict, "Nothing was changed. Add --yes to go ahead.")
			}
		}

		request.Preview = preview.ID
		done, err := a.client.Undo(ctx, *request)
		if err != nil {
			return err
		}
		outcome := "Undone. `archy agent redo` brings it back."
		if request.Redo {
			outcome = "Redone."
		}
		if yes {
			outcome = blocks(undoText(done), outcome)
		}
		return a.print(done, outcome)
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show what would be done")
	return cmd
}

func undoText(preview wire.UndoPreview) string {
	texts := []string{preview.Title}
	for _, overlap := range preview.Overlaps {
		texts = append(texts, overlap.Path+": "+overlap.Reason+"\n"+diffText(overlap.Lines))
	}
	if len(preview.Overlaps) > 0 {
		return blocks(texts...)
	}
	var rows [][]string
	for _, file := range preview.Files {
		rows = append(rows, []string{file.Verb, file.Path, file.Detail})
	}
	if rows != nil {
		texts = append(texts, table(rows))
	}
	texts = append(texts, paragraph(preview.Warning), paragraph(preview.Summary+" "+strings.Join(preview.LeftOut, " ")))
	return blocks(texts...)
}

func (a *app) commitCommand() *cobra.Command {
	var request wire.CommitRequest
	var yes bool
	cmd := a.onSession("commit SESSION", func(ctx context.Context, s wire.Session) error {
		request.Session = s.ID
		if !yes {
			preview, err := a.client.PreviewCommit(ctx, request.ChangeRequest)
			if err != nil {
				return err
			}
			if strings.TrimSpace(request.Message) == "" {
				request.Message = preview.Message
			}
			fmt.Fprintln(os.Stderr, blocks(request.Message, fileTable(preview.Files), preview.Summary))
			if !confirm("Commit?") {
				return wire.Errorf(wire.Conflict, "Nothing was committed. Add --yes to go ahead.")
			}
			request.Preview = preview.ID
		}
		done, err := a.client.Commit(ctx, request)
		if err != nil {
			return err
		}
		return a.print(done, "Committed "+done.Commit+": "+done.Summary)
	})
	turnFlags(cmd, &request.Turn, &request.All)
	cmd.Flags().StringVarP(&request.Message, "message", "m", "", "the commit's message (default: from the prompt)")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}
