package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/display/qr"
)

func (a *app) cloneCommand() *cobra.Command {
	var request wire.Clone
	var session wire.NewSession
	var dir string
	cmd := &cobra.Command{
		Use: "clone ADDRESS", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			request.Address = strings.Clone(args[0])
			hideArguments(args) // The address may hold a token.
			dir, err = fullPath(dir)
			if err != nil {
				return err
			}
			request.Parent, request.Name = filepath.Split(strings.TrimRight(dir, "/"))
			session.Dir, err = a.clone(cmd.Context(), request)
			if err != nil {
				return err
			}
			started, err := a.client.Create(cmd.Context(), session)
			if err != nil {
				return fmt.Errorf("%w\nThe clone is in %s", err, plain(session.Dir))
			}
			return a.printStarted(cmd.Context(), started)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&dir, "dir", "", "the folder to make (default: the repository's name, in ~/Work)")
	flags.StringVar(&request.Trust, "trust", "", "accept a new SSH host that has this fingerprint")
	flags.StringVar(&session.Name, "name", "", "the session's name (default: its folder's)")
	return cmd
}

// clone shows its progress, is cancelled by Ctrl+C, and returns the new folder.
func (a *app) clone(ctx context.Context, request wire.Clone) (string, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	var line progressLine
	defer line.clear()
	last, err := a.client.Clone(ctx, request, func(state wire.CloneState) {
		line.show(wire.Progress{What: words.CloneProgress(state)})
	})
	switch {
	case errors.Is(err, context.Canceled):
		return "", wire.Errorf(wire.Failed, "The clone was cancelled, and nothing of it is kept.")
	case last.NewHost != nil:
		return "", fmt.Errorf("%w\nTo trust it, clone again with --trust %s", err, last.NewHost.Fingerprint)
	case last.NeedsKey:
		return "", fmt.Errorf("%w\n`archy key new` shows the key, and makes it if need be", err)
	}
	return last.Dir, err
}

func (a *app) keyCommand() *cobra.Command {
	var code bool
	command := func(name string, get func(context.Context) (wire.SSHKey, error)) *cobra.Command {
		cmd := &cobra.Command{Use: name, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			key, err := get(cmd.Context())
			if err != nil {
				return err
			}
			return a.printKey(key, code)
		}}
		cmd.Flags().BoolVar(&code, "qr", false, "draw it as a QR code too")
		return cmd
	}
	return group("key", "Make and show the SSH key of the sessions' account",
		command("new", a.client.MakeSSHKey), command("show", a.client.SSHKey))
}

// printKey writes only the key to standard output, so that it can be piped.
func (a *app) printKey(key wire.SSHKey, code bool) error {
	if key.PublicKey == "" {
		return wire.Errorf(wire.NotFound, "This account has no SSH key. `archy key new` makes one.")
	}
	if code {
		blocks, err := qr.Blocks(key.PublicKey)
		if err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, blocks)
	}
	if term.IsTerminal(syscall.Stdout) && !a.json {
		fmt.Fprintln(os.Stderr, words.KeyAdvice)
	}
	return a.print(key, key.PublicKey)
}
