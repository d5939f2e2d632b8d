package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
)

func (a *app) sessionCommand() *cobra.Command {
	cmd := group("session", "Start, resume and end sessions",
		a.newCommand(), a.listCommand(), a.resumeCommand(), a.renameCommand(),
		a.endCommand(), a.reopenCommand(), a.recordCommand(), a.cloneCommand(),
		a.onSession("show ID", func(_ context.Context, s wire.Session) error { return a.printSession(s) }),
		a.onSession("pin ID", a.pin(true)),
		a.onSession("unpin ID", a.pin(false)),
		a.onSession("forget ID", a.forget),
		a.onSession("capture ID", a.capture))
	cmd.Long = cmd.Short + ".\n\nID is a session's id, a unique prefix of it, or its name."
	return cmd
}

// onSession returns a command whose one argument is a session.
func (a *app) onSession(use string, run func(context.Context, wire.Session) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Args: oneSession, ValidArgsFunction: a.completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := a.client.Session(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return run(cmd.Context(), session)
		},
	}
}

func oneSession(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("give one session: its id or name, as `archy session list` shows them")
	}
	return nil
}

// show prints a session as it stands after a change that gave err.
func (a *app) show(ctx context.Context, id string, err error) error {
	if err != nil {
		return err
	}
	session, err := a.client.Session(ctx, id)
	if err != nil {
		return err
	}
	return a.printSession(session)
}

func (a *app) completeSession(
	cmd *cobra.Command,
	args []string,
	typed string,
) (choices []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		sessions, _ := a.client.Sessions(cmd.Context())
		for _, s := range sessions {
			if strings.HasPrefix(s.ID, typed) {
				choices = append(choices, cobra.CompletionWithDesc(s.ID, s.Name))
			} else if strings.HasPrefix(s.Name, typed) && isPlainWord(s.Name) {
				choices = append(choices, cobra.CompletionWithDesc(s.Name, string(s.State)))
			}
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// isPlainWord keeps names that a shell would expand away from its completion script.
func isPlainWord(name string) bool { return !strings.ContainsAny(name, "$`\\\"'!;&|<>(){}[]*?#~") }

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sessions, err := a.client.MeasuredSessions(cmd.Context())
			if err != nil {
				return err
			}
			if len(sessions) == 0 {
				return a.print(sessions, "No sessions yet. Start one with `archy session new`.")
			}
			return a.print(sessions, sessionTable(sessions))
		},
	}
}

func (a *app) renameCommand() *cobra.Command {
	// What follows ID is read here and not as flags, so that a name may start with a dash.
	operands := func(args []string) []string {
		for len(args) > 2 {
			i := slices.IndexFunc(args, func(arg string) bool { return arg == "--" || arg == "--json" })
			if i < 0 {
				break
			}
			a.json = a.json || args[i] == "--json"
			args = slices.Concat(args[:i], args[i+1:])
		}
		return args
	}
	var name string
	cmd := a.onSession("rename ID NAME", func(ctx context.Context, s wire.Session) error {
		return a.show(ctx, s.ID, a.client.Rename(ctx, s.ID, name))
	})
	cmd.Flags().SetInterspersed(false)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		endsInOwnFlag := len(args) == 2 && cmd.ArgsLenAtDash() < 0 && (args[1] == "--help" || args[1] == "--json")
		args = operands(args)
		if len(args) != 2 || endsInOwnFlag {
			return errors.New("give a session and its new name, in quotes if it has spaces")
		}
		name = args[1]
		return nil
	}
	return cmd
}

func (a *app) pin(pinned bool) func(context.Context, wire.Session) error {
	return func(ctx context.Context, s wire.Session) error {
		return a.show(ctx, s.ID, a.client.SetPinned(ctx, s.ID, pinned))
	}
}

func (a *app) endCommand() *cobra.Command {
	var (
		yes       bool
		requestID string
	)
	cmd := a.onSession("end ID", func(ctx context.Context, s wire.Session) error {
		err := a.client.End(ctx, s.ID, requestID, yes)
		if wire.KindOf(err) != wire.Busy {
			return a.show(ctx, s.ID, err)
		}
		if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
			return wire.Errorf(wire.Busy, "%v Add --yes to end it anyway.", err)
		}
		if !confirm(err.Error() + "\nEnd it?") {
			return wire.Errorf(wire.Busy, "The session keeps running.")
		}
		return a.show(ctx, s.ID, a.client.End(ctx, s.ID, requestID, true))
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask, even if something is running")
	cmd.Flags().StringVar(&requestID, "request-id", "", "repeating one does nothing more")
	return cmd
}

func (a *app) recordCommand() *cobra.Command {
	var stop bool
	cmd := a.onSession("record ID", func(ctx context.Context, s wire.Session) error {
		earlier := s.Recording
		err := a.client.SetRecording(ctx, s.ID, !stop)
		if err == nil {
			s, err = a.client.Session(ctx, s.ID)
		}
		switch {
		case err != nil:
			return err
		case !stop:
			return a.print(s, "Recording to "+plain(s.Recording))
		case earlier != "":
			return a.print(s, "The transcript is "+plain(earlier))
		}
		return a.print(s, "The session was not being recorded.")
	})
	cmd.Flags().BoolVar(&stop, "stop", false, "stop recording")
	return cmd
}

func (a *app) forget(ctx context.Context, s wire.Session) error {
	if err := a.client.Forget(ctx, s.ID); err != nil {
		return err
	}
	return a.print(s, fmt.Sprintf("Forgot %q. Its files are untouched.", s.Name))
}

func (a *app) capture(ctx context.Context, s wire.Session) error {
	text, err := a.client.Capture(ctx, s.ID)
	if err != nil {
		return err
	}
	return a.print(map[string]string{"id": s.ID, "text": text}, text)
}
