package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

func (a *app) commentCommand() *cobra.Command {
	return group("comment", "Comment on the lines that an agent changed",
		a.addCommentCommand(),
		a.onSubject("list SESSION", cobra.ExactArgs(1), func(ctx context.Context, who wire.Subject, _ []string) error {
			return a.listComments(ctx, who, nil)
		}),
		a.onSubject("edit SESSION ID TEXT", cobra.MinimumNArgs(3),
			func(ctx context.Context, who wire.Subject, rest []string) error {
				return a.listComments(ctx, who, a.client.EditComment(ctx, who, rest[0], strings.Join(rest[1:], " ")))
			}),
		a.onSubject("remove SESSION ID", cobra.ExactArgs(2),
			func(ctx context.Context, who wire.Subject, rest []string) error {
				return a.listComments(ctx, who, a.client.RemoveComment(ctx, who, rest[0]))
			}),
		a.onSubject("send SESSION [TEXT]", cobra.MinimumNArgs(1), a.sendComments),
	)
}

// onSubject makes a command whose first argument is a session, or with --run a run.
func (a *app) onSubject(
	use string, args cobra.PositionalArgs, do func(ctx context.Context, who wire.Subject, rest []string) error,
) *cobra.Command {
	var isRun bool
	cmd := &cobra.Command{
		Use:               use,
		ValidArgsFunction: a.completeSession,
		Args: func(cmd *cobra.Command, given []string) error {
			if args(cmd, given) != nil {
				return fmt.Errorf("write it as `archy agent comment %s`", use)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, given []string) error {
			if isRun {
				return do(cmd.Context(), wire.Subject{Run: given[0]}, given[1:])
			}
			return do(cmd.Context(), wire.Subject{Session: given[0]}, given[1:])
		},
	}
	cmd.Flags().BoolVar(&isRun, "run", false, "the first argument is a run, and not a session")
	return cmd
}

func (a *app) addCommentCommand() *cobra.Command {
	var which wire.ChangeRequest
	var comment wire.NewComment
	add := func(ctx context.Context, who wire.Subject, rest []string) error {
		which.Subject = who
		change, err := a.client.Change(ctx, which)
		if err != nil {
			return err
		}
		comment.Subject = who
		comment.Change = change.ID
		comment.Path, comment.Line = splitPlace(rest[0], change.Files)
		comment.Text = strings.Join(rest[1:], " ")
		added, err := a.client.AddComment(ctx, comment)
		if err != nil {
			return err
		}
		return a.print(added, commentText(added))
	}
	cmd := a.onSubject("add SESSION FILE[:LINE] TEXT", cobra.MinimumNArgs(3), add)
	turnFlags(cmd, &which.Turn, &which.All)
	cmd.Flags().BoolVar(&comment.Removed, "removed", false, "the line was removed, and is named by its old number")
	return cmd
}

// splitPlace reads "main.go:12". A file whose own name ends like that is taken whole.
func splitPlace(place string, files []wire.ChangedFile) (path string, line int) {
	place = strings.TrimPrefix(place, "./")
	for _, file := range files {
		if file.Path == place {
			return place, 0
		}
	}
	colon := strings.LastIndexByte(place, ':')
	line, err := strconv.Atoi(place[colon+1:])
	if colon < 0 || err != nil {
		return place, 0
	}
	return place[:colon], line
}

func commentText(comment wire.Comment) string {
	text := strings.TrimSpace(comment.ID + "  " + comment.Place + "  " + comment.Status)
	if comment.Quote != "" {
		text += "\n> " + comment.Quote
	}
	return text + "\n" + comment.Text
}

// listComments prints the comments as they stand after a change that gave err.
func (a *app) listComments(ctx context.Context, who wire.Subject, err error) error {
	if err != nil {
		return err
	}
	comments, err := a.client.Comments(ctx, who)
	if err != nil {
		return err
	}
	if len(comments) == 0 {
		return a.print(comments, "No comment is waiting.")
	}
	var texts []string
	for _, comment := range comments {
		texts = append(texts, commentText(comment))
	}
	return a.print(comments, blocks(texts...))
}

func (a *app) sendComments(ctx context.Context, who wire.Subject, rest []string) error {
	comments, err := a.client.Comments(ctx, who)
	if err != nil {
		return err
	}
	if err := a.client.SendComments(ctx, wire.SendComments{Subject: who, Text: strings.Join(rest, " ")}); err != nil {
		return err
	}
	return a.print(comments, "Sent "+words.Count(len(comments), "comment")+".")
}
