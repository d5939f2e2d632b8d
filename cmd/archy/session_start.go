package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
)

// fullPath makes a folder absolute, since the helper has its own working directory.
func fullPath(dir string) (string, error) {
	if dir == "" || dir == "~" || strings.HasPrefix(dir, "~/") || filepath.IsAbs(dir) {
		return dir, nil
	}
	here, err := os.Getwd()
	return here + "/" + dir, err // Not cleaned: after a symbolic link, .. is the helper's to resolve.
}

func (a *app) newCommand() *cobra.Command {
	var request wire.NewSession
	cmd := &cobra.Command{
		Use: "new [flags] [-- PROGRAM ARG...]",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return fmt.Errorf("unexpected %q: name the session with --name, or put -- before a program", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			request.Program = args
			request.Watch = true
			request.Dir, err = fullPath(request.Dir)
			if err != nil {
				return err
			}
			defer a.warnOfMistakes(cmd.Context()) // The session need not wait for this.
			session, err := a.client.Create(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.printStarted(cmd.Context(), session)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Name, "name", "", "the session's name (default: its folder's)")
	flags.StringVar(&request.Dir, "dir", "", "the workspace (default: ~/Work)")
	flags.StringVar(&request.RequestID, "request-id", "", "repeating one returns the session that it made")
	const layoutHelp = "shell, editor (with a shell) or agent (with both)"
	flags.StringVar((*string)(&request.Layout), "layout", string(wire.LayoutShell), layoutHelp)
	_ = cmd.MarkFlagDirname("dir")
	layouts := cobra.FixedCompletions([]string{"shell", "editor", "agent"}, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("layout", layouts)
	return cmd
}

func (a *app) reopenCommand() *cobra.Command {
	var dir string
	cmd := a.onSession("reopen ID", func(ctx context.Context, s wire.Session) (err error) {
		dir, err = fullPath(dir)
		if err == nil {
			s, err = a.client.Reopen(ctx, s.ID, dir)
		}
		if err != nil {
			return err
		}
		return a.printSession(s)
	})
	cmd.Flags().StringVar(&dir, "dir", "", "move the session to this workspace")
	_ = cmd.MarkFlagDirname("dir")
	return cmd
}
