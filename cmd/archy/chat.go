package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// chatCommands belong under `agent`.
func (a *app) chatCommands() []*cobra.Command {
	stop := a.onSession("stop SESSION", func(ctx context.Context, s wire.Session) error {
		if err := a.client.StopTurn(ctx, s.ID); err != nil {
			return err
		}
		return a.print(map[string]bool{"stopped": true}, "Stopped. The agent waits for your next prompt.")
	})
	return []*cobra.Command{
		a.asksCommand(),
		a.answerCommand(),
		a.sayCommand(),
		stop,
		a.onSession("log SESSION", a.printLog),
	}
}

func (a *app) asksCommand() *cobra.Command {
	return &cobra.Command{Use: "asks", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		asks, err := a.client.Asks(cmd.Context())
		if err != nil {
			return err
		}
		var cards []string
		for _, ask := range asks {
			cards = append(cards, askText(ask))
		}
		return a.print(asks, cmp.Or(strings.Join(cards, "\n\n"), "No agent is waiting for an answer."))
	}}
}

func askText(ask wire.Ask) string {
	lines := []string{fmt.Sprintf("%s  %s in “%s”: %s", ask.ID, ask.Agent, ask.Name, ask.Title)}
	if len(ask.Edits) == 0 {
		lines = append(lines, quoted(ask.Detail))
	}
	for _, edit := range ask.Edits {
		lines = append(lines, quoted(editText(edit)))
	}
	if ask.Reason != "" {
		lines = append(lines, "  Why:", quoted(ask.Reason))
	}
	if ask.Folder != "" {
		lines = append(lines, "  In "+markup.OneLine(ask.Folder))
	}

	var rows [][]string
	for _, choice := range ask.Choices {
		rows = append(rows, []string{"", choice.ID, choice.Label, choice.Detail})
	}
	if ask.TakesText {
		rows = append(rows, []string{"", "--text", "Your own words", ""})
	}
	if len(rows) > 0 {
		lines = append(lines, table(rows))
	}
	return strings.Join(lines, "\n")
}

// quoted marks each line of an agent's text, so that none can pass for ours.
func quoted(text string) string {
	return "  | " + strings.ReplaceAll(strings.TrimRight(markup.Visible(text), "\n"), "\n", "\n  | ")
}

func editText(edit wire.FileEdit) string {
	signs := map[wire.DiffKind]string{wire.SameLine: " ", wire.AddedLine: "+", wire.RemovedLine: "-", wire.GapLine: "…"}
	lines := []string{edit.Verb + ": " + edit.Path}
	for _, line := range edit.Lines {
		lines = append(lines, signs[line.Kind]+line.Spans.String())
	}
	return strings.Join(lines, "\n")
}

func (a *app) answerCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "answer ID [CHOICE...]", Args: cobra.MinimumNArgs(1)}
	text := cmd.Flags().String("text", "", "an answer in your own words, or - to read it from standard input")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		words, err := privateText([]string{*text}, wire.MaxAskAnswerBytes)
		if err != nil {
			return err
		}
		if err := a.client.AnswerAsk(
			cmd.Context(),
			args[0],
			wire.AskAnswer{Choices: args[1:], Text: words},
		); err != nil {
			return err
		}
		return a.print(map[string]bool{"answered": true}, "Answered.")
	}
	return cmd
}

func (a *app) sayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "say SESSION [--file PATH]... TEXT", Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.completeSession,
	}
	files := cmd.Flags().StringArray("file", nil, "an image to attach, or another file to name, by its `PATH`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := privateText(args[1:], wire.MaxPromptBytes)
		if err != nil {
			return err
		}
		prompt := wire.Prompt{Text: text}
		for _, file := range *files {
			path, err := fullPath(file)
			if err != nil {
				return err
			}
			prompt.Files = append(prompt.Files, path)
		}
		if err := a.client.Say(cmd.Context(), args[0], prompt); err != nil {
			return err
		}
		return a.print(map[string]bool{"sent": true}, "Sent.")
	}
	return cmd
}

// privateText joins arguments, and takes them off the command line. For "-" it reads standard input,
// to just past a limit that the helper enforces.
func privateText(args []string, limit int64) (string, error) {
	text := strings.Clone(strings.Join(args, " "))
	if text != "-" {
		hideArguments(args)
		return text, nil
	}
	piped, err := io.ReadAll(io.LimitReader(os.Stdin, limit+1))
	if int64(len(piped)) > limit {
		return "", wire.Errorf(wire.Invalid, "That is over %d KiB. Put it in a file, and name that.", limit>>10)
	}
	return strings.TrimRight(strings.TrimPrefix(string(piped), "\uFEFF"), "\r\n"), err
}

// logEntry is a message as `agent log` prints it.
type logEntry struct {
	Turn   int               `json:"turn"`
	Role   wire.Role         `json:"role"`
	Kind   wire.MessageKind  `json:"kind"`
	Text   string            `json:"text"`
	Output string            `json:"output,omitempty"`
	State  wire.MessageState `json:"state,omitempty"`
	Files  []string          `json:"files,omitempty"`
}

func (a *app) printLog(ctx context.Context, s wire.Session) error {
	var messages []wire.Message
	request := wire.ChatRequest{Session: s.ID, Limit: wire.MaxChatPage}
	for {
		page, err := a.client.Chat(ctx, request)
		if err != nil {
			return err
		}
		messages = slices.Concat(page.Messages, messages)
		if page.Earlier == "" {
			break
		}
		request.Before = page.Earlier
	}

	entries := []logEntry{}
	var texts []string
	numbers := map[string]int{}
	for _, m := range messages {
		if numbers[m.Turn] == 0 {
			numbers[m.Turn] = len(numbers) + 1
		}
		entries = append(entries, logEntry{numbers[m.Turn], m.Role, m.Kind, m.Text, m.Output, m.State, m.Files})
		texts = append(texts, messageText(m))
	}
	return a.print(entries, cmp.Or(strings.Join(texts, "\n\n"), "Nothing has been said yet."))
}

var messageHeadings = map[wire.MessageKind]string{
	wire.TextMessage: "Agent", wire.CommandMessage: "Command", wire.EditMessage: "Edit",
	wire.PlanMessage: "Plan", wire.ToolMessage: "Tool", wire.NoticeMessage: "Notice",
}

func messageText(m wire.Message) string {
	heading := messageHeadings[m.Kind]
	if m.Role == wire.OwnerRole {
		heading = "You"
	}
	if m.Status != "" {
		heading += " (" + m.Status + ")"
	}
	lines := []string{heading, quoted(m.Text)}
	for _, file := range m.Files {
		lines = append(lines, "  Attached: "+markup.OneLine(file))
	}
	if m.Output != "" {
		lines = append(lines, "  Output:", quoted(m.Output))
	}
	return strings.Join(lines, "\n")
}
