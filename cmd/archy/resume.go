package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/barepty"
)

const detachHint = "Ctrl+B, then D, detaches and leaves it running."

func (a *app) resumeCommand() *cobra.Command {
	var takeover bool
	cmd := &cobra.Command{
		Use:  "resume [ID]",
		Args: cobra.MaximumNArgs(1), Aliases: []string{"attach"}, ValidArgsFunction: a.completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := a.sessionToResume(cmd.Context(), args)
			if err != nil {
				return err
			}
			return a.resume(cmd.Context(), session, takeover)
		},
	}
	cmd.Flags().BoolVar(&takeover, "takeover", false, "take the session from the terminal that has it")
	return cmd
}

func (a *app) sessionToResume(ctx context.Context, args []string) (wire.Session, error) {
	if len(args) > 0 {
		return a.client.Session(ctx, args[0])
	}
	sessions, err := a.client.Sessions(ctx)
	recent, found := wire.MostRecent(sessions)
	if err == nil && !found {
		err = wire.Errorf(wire.NotFound, "No session is running. "+
			"Start one with `archy session new`, or reopen one from `archy session list`.")
	}
	return recent, err
}

func (a *app) resume(ctx context.Context, s wire.Session, takeover bool) error {
	switch {
	case s.HasLastScreen:
		return wire.Errorf(wire.Conflict, "The session %q has ended. "+
			"`archy session capture %s` shows its last screen, "+
			"and `archy session reopen %[2]s` restores its panes, with fresh shells.", s.Name, s.ID)
	case !s.State.Live():
		return wire.Errorf(wire.Conflict, "The session %q is %s. "+
			"`archy session reopen %s` restores its panes, with fresh shells.", s.Name, s.State, s.ID)
	case os.Getenv(wire.SessionVariable) == s.ID:
		return wire.Errorf(wire.Conflict, "This terminal is already inside %q.", s.Name)
	case !onTerminal():
		return wire.Errorf(wire.Invalid, "Resuming needs a terminal. "+
			"Over SSH add -t; in a script use `archy session capture`.")
	}
	fmt.Fprintf(os.Stderr, "Resuming %q.\n%s\n", s.Name, detachHint)
	outcome, err := a.stayAttached(ctx, s.ID, takeover)
	switch {
	case wire.KindOf(err) == wire.InUse:
		return wire.Errorf(wire.InUse, "The session %q is open somewhere else. "+
			"Add --takeover to continue here.", s.Name)
	case err != nil:
		return err
	case outcome == wire.TakenOver:
		fmt.Fprintf(os.Stderr, "Another terminal took over %q. "+
			"`archy session resume %s --takeover` takes it back.\n", s.Name, s.ID)
	case outcome == wire.DetachedByUser:
		fmt.Fprintf(os.Stderr, "Detached from %q, which keeps running.\n", s.Name)
	case outcome == wire.Lost:
		return wire.Errorf(wire.Failed, "The connection to %q keeps closing. "+
			"The session is still running; try again.", s.Name)
	default:
		over, _ := a.client.Session(ctx, s.ID) // It may have been forgotten already.
		if over.State == wire.Interrupted {
			return wire.Errorf(wire.Failed, "The session %q was interrupted. "+
				"`archy session reopen %s` restores its panes, with fresh shells.", s.Name, s.ID)
		}
		status := ""
		if over.ExitCode != nil {
			status = fmt.Sprintf(" with status %d", *over.ExitCode)
		}
		fmt.Fprintf(os.Stderr, "The session %q has ended%s.\n", s.Name, status)
	}
	return nil
}

// stayAttached relays this terminal to a session, and attaches again if the connection is lost.
func (a *app) stayAttached(ctx context.Context, id string, takeover bool) (wire.Outcome, error) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, unix.SIGWINCH, unix.SIGTERM, unix.SIGHUP, unix.SIGINT)
	defer signal.Stop(signals)

	return a.client.StayAttached(ctx, id, client.Viewer{
		Options: func() client.AttachOptions { return describeTerminal(takeover) },
		Show:    func(attachment *client.Attachment) (bool, error) { return relay(attachment, signals) },
	})
}

func describeTerminal(takeover bool) client.AttachOptions {
	cols, rows, _ := term.GetSize(int(os.Stdout.Fd())) // Zeros stand for the default size.
	colors := os.Getenv("COLORTERM")
	return client.AttachOptions{
		Cols:      cols,
		Rows:      rows,
		Takeover:  takeover,
		Term:      cmp.Or(os.Getenv("TERM"), "xterm"),
		TrueColor: colors == "truecolor" || colors == "24bit",
		SSHAgent:  os.Getenv("SSH_AUTH_SOCK"),
	}
}

// relay copies both ways until the attachment closes, or a signal tells us to leave.
func relay(attachment *client.Attachment, signals <-chan os.Signal) (told bool, err error) {
	defer attachment.Close()
	saved, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return false, err
	}
	defer func() { _ = term.Restore(int(os.Stdin.Fd()), saved) }()
	closed, closer, err := os.Pipe()
	if err != nil {
		return false, err
	}
	defer closer.Close()
	go forwardKeys(attachment, closed)
	drawn := make(chan struct{})
	go func() {
		defer close(drawn)
		if n, _ := io.Copy(os.Stdout, attachment); n > 0 {
			fmt.Print(barepty.RestoreModes)
		}
	}()
	for {
		select {
		case <-drawn:
			return told, nil
		case received := <-signals:
			if received != unix.SIGWINCH {
				told = true
				attachment.Close()
			} else if cols, rows, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
				_ = attachment.Resize(cols, rows)
			}
		}
	}
}

// forwardKeys copies standard input until closed is. It reads only what is waiting,
// so that it never takes a key that was meant for whatever comes after the attachment.
func forwardKeys(attachment io.Writer, closed *os.File) {
	defer closed.Close()
	sources := []unix.PollFd{
		{Fd: int32(closed.Fd()), Events: unix.POLLIN},
		{Fd: int32(os.Stdin.Fd()), Events: unix.POLLIN},
	}
	keys := make([]byte, 32<<10)
	for {
		if _, err := unix.Poll(sources, -1); err != nil {
			continue // Interrupted by a signal.
		}
		if sources[0].Revents != 0 {
			return
		}
		n, err := os.Stdin.Read(keys)
		if err != nil {
			return
		}
		if _, err := attachment.Write(keys[:n]); err != nil {
			return
		}
	}
}
