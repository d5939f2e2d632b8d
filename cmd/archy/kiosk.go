package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
	"github.com/spf13/cobra"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/kiosk"
)

const lockRecheck, lockPatience = time.Second, 5 * time.Second

func (a *app) kioskCommand() *cobra.Command {
	var front string
	enable := a.changeKiosk("enable",
		func(ctx context.Context) error { return kiosk.Enable(ctx, kiosk.Screen(front)) })
	enable.Flags().StringVar(&front, "front", "", "what is shown at boot: terminal or dashboard (default: as before)")
	fronts := cobra.FixedCompletions([]string{"terminal", "dashboard"}, cobra.ShellCompDirectiveNoFileComp)
	_ = enable.RegisterFlagCompletionFunc("front", fronts)
	cmd := group("kiosk", "Manage the terminal on this machine's own screen", enable,
		a.changeKiosk("disable", kiosk.Disable),
		a.changeKiosk("status", func(context.Context) error { return nil }),
		kioskPart("guard", guardConsole),
		kioskPart("window", func(context.Context) error { return kiosk.RunWindow() }),
		kioskPart("display", runDisplay),
		kioskPart("show-login", kiosk.ShowLogin),
		kioskPart("leave-login", kiosk.LeaveLogin))
	cmd.Long = cmd.Short + ".\n\nOnce unlocked, the screen can switch to the dashboard. " + kiosk.WayBack()
	return cmd
}

// changeKiosk returns a command that prints the kiosk's status as change leaves it.
func (a *app) changeKiosk(name string, change func(context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := change(cmd.Context()); err != nil {
				return err
			}
			status, err := kiosk.Describe(cmd.Context())
			if err != nil {
				return err
			}
			return a.print(status, kioskText(status))
		},
	}
}

func kioskText(status kiosk.Status) string {
	answer := func(yes bool) string {
		if yes {
			return "yes"
		}
		return "no"
	}
	return table([][]string{
		{"Starts at boot", answer(status.Enabled)},
		{"Running", answer(status.Running)},
		{"Dashboard kiosk", answer(status.Dashboard)},
		{"In front at boot", string(status.Front)},
		{"In front now", string(status.Showing)},
	})
}

// kioskPart returns a command that only the kiosk's units run.
func kioskPart(name string, run func(context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context()) },
	}
}

func runDisplay(ctx context.Context) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return kiosk.RunDisplay(ctx, self, "kiosk", "window")
}

func guardConsole(ctx context.Context) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	locks := make(chan bool)
	go followLock(ctx, locks)
	return kiosk.Guard(ctx, locks, func() { _, _ = daemon.SdNotify(false, daemon.SdNotifyReady) })
}

// followLock says whether every screen is locked, which is also the answer while the owner service is away.
func followLock(ctx context.Context, locks chan<- bool) {
	owner := client.NewOwner(client.Options{})
	changes := make(chan struct{}, 1)
	go owner.Watch(ctx, func(wire.Lock, error) {
		select {
		case changes <- struct{}{}:
		default:
		}
	})
	var recheck <-chan time.Time
	for {
		select {
		case <-changes:
		case <-recheck:
		case <-ctx.Done():
			return
		}
		asking, cancel := context.WithTimeout(ctx, lockPatience)
		status, err := owner.Status(asking)
		cancel()
		locked := err != nil || status.Locked
		// A window that dies takes its unlocking with it, and no signal says so.
		recheck = nil
		if !locked || err != nil {
			recheck = time.After(lockRecheck)
		}
		locks <- locked
	}
}
