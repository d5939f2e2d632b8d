package main

import (
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
)

func (a *app) contributeCommand() *cobra.Command {
	request := wire.Contribution{Clone: true}
	cmd := &cobra.Command{
		Use:  "contribute TOPIC...",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			request.Topic = strings.Join(args, " ")
			request.Cols, request.Rows, _ = term.GetSize(syscall.Stdout)
			request.Checkout, err = fullPath(request.Checkout)
			if err != nil {
				return err
			}
			var line progressLine
			result, err := a.client.Contribute(cmd.Context(), request)
			request.Clone = false
			for err == nil && result.Cloning {
				line.show(wire.Progress{What: "Cloning Archipelago through ngit, in a session"})
				time.Sleep(250 * time.Millisecond)
				result, err = a.client.Contribute(cmd.Context(), request)
			}
			line.clear()
			if err != nil {
				return err
			} else if result.Needs != "" {
				return wire.Errorf(wire.Conflict, "%s `archy setup run %s` is that step.", result.Because, result.Needs)
			}
			return a.enter(cmd.Context(), result.Session.ID)
		},
	}
	cmd.Flags().StringVar(&request.Checkout, "checkout", "", "a checkout's `FOLDER` (default: "+
		"the last one, or one in the workspace, or a new clone)")
	return cmd
}
