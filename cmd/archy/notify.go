package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/display/qr"
)

// maxTopicBytes bounds what is read of a topic's address from standard input.
const maxTopicBytes = 4 << 10

func (a *app) notifyCommand() *cobra.Command {
	status := &cobra.Command{Use: "status", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return a.printNotifications(a.client.Notifications(cmd.Context()))
	}}
	disable := &cobra.Command{Use: "disable", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return a.printNotifications(a.client.SetNotifications(cmd.Context(), wire.NotifyRequest{URL: new("")}))
	}}
	test := &cobra.Command{Use: "test", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		if err := a.client.SendTestNotification(cmd.Context()); err != nil {
			return err
		}
		return a.print(map[string]bool{"sent": true}, "Sent. Your phone should show “Notifications work.”")
	}}
	return group("notify", "Ring your phone when something needs you", a.enableNotifyCommand(), disable, status, test)
}

func (a *app) enableNotifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "enable URL", Args: cobra.ExactArgs(1)}
	details := cmd.Flags().Bool("details", false, "put names, commands and programs' messages in what is sent")
	long := cmd.Flags().Duration("long", time.Minute, "how long a task must take for its end to be told")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		topic, err := privateText(args, maxTopicBytes)
		if err != nil {
			return err
		}
		if topic == "" {
			return wire.Errorf(wire.Invalid, "Give the topic's address, such as https://ntfy.sh/NAME.")
		}
		request := wire.NotifyRequest{
			URL:         &topic,
			Details:     details,
			LongSeconds: new(int(long.Seconds())),
			Gateway:     a.owner.GatewayAddress(cmd.Context()),
		}
		return a.printNotifications(a.client.SetNotifications(cmd.Context(), request))
	}
	return cmd
}

func (a *app) printNotifications(status wire.Notifications, err error) error {
	if err != nil {
		return err
	}
	if !status.Enabled {
		return a.print(status, "Notifications are off. `archy notify enable URL` connects an ntfy topic.")
	}
	text := wrapped([][]string{
		{"Topic", status.URL},
		{"Messages", words.NotificationContents(status)},
		{"Links", words.NotificationLinks(status)},
		{"Last one", cmp.Or(status.Problem, words.LastNotification(status, time.Now()))},
	})
	if code, err := qr.Blocks(words.SubscribeLink(status.URL)); err == nil && onTerminal() {
		text = code + "\n" + text
	}
	return a.print(status, text)
}
