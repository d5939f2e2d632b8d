package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"archipelago-terminal/helper/client"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
	"archipelago-terminal/owner"
)

func (a *app) ownerCommand() *cobra.Command {
	lock := client.NewOwner(client.Options{})
	sub := func(name, summary string, run func(context.Context, *client.Owner) error) *cobra.Command {
		return &cobra.Command{
			Use: name, Short: summary, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), lock) },
		}
	}
	cmd := group("owner", "Run the service that holds the kiosk's lock, in the foreground",
		sub("status", "Describe the kiosk's lock", a.lockStatus),
		sub("lock", "Lock every screen; sessions keep running", a.lockAll),
		sub("set-passphrase", fmt.Sprintf("Set the local passphrase (%d characters or more), asking for it or reading one line", wire.MinPassphrase), a.setPassphrase))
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
	dashboard := map[wire.NodeLogin]string{wire.NodeReady: "accepted", wire.NodeDown: "cannot be checked; the backend is down", wire.NodeAbsent: "none on this machine"}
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

// readPassphrase takes the first line that is not blank.
func readPassphrase() (string, error) {
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		if line := strings.TrimPrefix(lines.Text(), "\uFEFF"); strings.TrimSpace(line) != "" {
			return line, nil
		}
	}
	return "", wire.Errorf(wire.Invalid, "Standard input held no passphrase. Give one line, from %d characters to %d bytes long.", wire.MinPassphrase, wire.MaxSecretBytes)
}

// askPassphrase reads in raw mode, so that Ctrl+C cannot leave the terminal without its echo.
func askPassphrase() (string, error) {
	cooked, err := term.MakeRaw(syscall.Stdin)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(syscall.Stdin, cooked) }()
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "")
	var answers [2]string
	for i, prompt := range []string{fmt.Sprintf("New passphrase (at least %d characters): ", wire.MinPassphrase), "Again: "} {
		if answers[i], err = terminal.ReadPassword(prompt); errors.Is(err, io.EOF) {
			fmt.Fprint(os.Stderr, "\r\n")
			return "", wire.Errorf(wire.Failed, "Cancelled. The passphrase is unchanged.")
		} else if err != nil {
			return "", err
		}
	}
	if answers[0] != answers[1] {
		return "", wire.Errorf(wire.Invalid, "The two differ, so the passphrase is unchanged. Run the command again.")
	}
	return answers[0], nil
}
