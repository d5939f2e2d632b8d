package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/owner"
)

func (a *app) ownerCommand() *cobra.Command {
	sub := func(name string, run func(context.Context, *client.Owner) error) *cobra.Command {
		return &cobra.Command{
			Use: name, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), a.owner) },
		}
	}
	cmd := group("owner", "",
		sub("status", a.lockStatus),
		sub("lock", a.lockAll),
		sub("set-passphrase", a.setPassphrase))
	readyFD := cmd.Flags().Int("ready-fd", -1, "close this descriptor once serving, or write the failure to it as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return serveOwner(cmd.Context(), *readyFD) }
	return cmd
}

func serveOwner(ctx context.Context, readyFD int) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	syscall.CloseOnExec(readyFD)
	report := os.NewFile(uintptr(readyFD), "ready")
	err := owner.Run(ctx, paths.Resolve(""), func() { report.Close() })
	if err != nil {
		_ = json.NewEncoder(report).Encode(err)
	}
	return err
}

func (a *app) lockStatus(ctx context.Context, lock *client.Owner) error {
	status, err := lock.Status(ctx)
	if err != nil {
		return err
	}
	screen, passphrase := "unlocked", "set"
	if status.Locked {
		screen = "locked"
	}
	if status.RetryAt != nil {
		screen += "; after wrong tries, the next is heard at " + status.RetryAt.Local().Format(time.TimeOnly)
	}
	if !status.HasPassphrase {
		passphrase = "not set; run: " + status.ClaimCommand
	}
	dashboard := map[wire.NodeLogin]string{
		wire.NodeReady:  "accepted",
		wire.NodeDown:   "cannot be checked; the backend is down",
		wire.NodeAbsent: "none on this machine",
	}
	return a.print(status, table([][]string{
		{"Screen", screen},
		{"Dashboard password", dashboard[status.Node]},
		{"Passphrase", passphrase},
		{"Locks", afterIdle(status.Timers.LockMinutes)},
		{"Blanks", afterIdle(status.Timers.BlankMinutes)},
		{"Keyboard", cmp.Or(status.Keyboard, "not chosen")},
		{"Service", "pid " + strconv.Itoa(status.PID)},
	}))
}

func afterIdle(minutes int) string {
	if minutes == 0 {
		return "never"
	}
	return fmt.Sprintf("after %d min idle", minutes)
}

func (a *app) lockAll(ctx context.Context, lock *client.Owner) error {
	if err := lock.LockAll(ctx); err != nil {
		return err
	}
	return a.print(map[string]bool{"locked": true}, "Every screen is locked. Sessions keep running.")
}

func (a *app) setPassphrase(ctx context.Context, lock *client.Owner) error {
	// An account that may not set it hears so before typing.
	if _, err := lock.State(ctx); err != nil {
		return err
	}
	read := readPassphrase
	if term.IsTerminal(syscall.Stdin) {
		read = askPassphrase
	}
	passphrase, err := read()
	if err == nil {
		err = lock.SetPassphrase(ctx, passphrase)
	}
	if err != nil {
		return err
	}
	return a.print(map[string]bool{"has_passphrase": true}, "The passphrase is set.")
}

func askPassphrase() (string, error) {
	first, err := askSecret(fmt.Sprintf("New passphrase (at least %d characters): ", wire.MinPassphrase))
	if err != nil {
		return "", err
	}
	again, err := askSecret("Again: ")
	if err == nil && first != again {
		return "", wire.Errorf(wire.Invalid, "The two differ, so the passphrase is unchanged. Run the command again.")
	}
	return first, err
}

func readPassphrase() (string, error) {
	if line := readLine(); line != "" {
		return line, nil
	}
	return "", wire.Errorf(wire.Invalid, "Standard input held no passphrase. "+
		"Give one line, from %d characters to %d bytes long.", wire.MinPassphrase, wire.MaxSecretBytes)
}
