package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/platform/accounts"
)

func (a *app) systemCommand() *cobra.Command {
	change := func(use string, args cobra.PositionalArgs) *cobra.Command {
		return operation(a, use, args, func(c wire.Changed) string { return paragraph(c.Message) })
	}
	none, one := cobra.NoArgs, cobra.ExactArgs(1)
	join := change("join SSID", one)
	addKey := change("add-key KEY", cobra.MinimumNArgs(1))
	reboot := change("reboot", none)
	shutdown := change("shutdown", none)
	before(join, func(args []string) ([]string, error) {
		password, err := takeSecret("Wi-Fi password (blank for an open network): ")
		return append(args, password), err
	})
	before(addKey, func(args []string) ([]string, error) {
		if args[0] == "-" {
			return []string{readLine()}, nil
		}
		return []string{strings.Join(args, " ")}, nil
	})
	confirmFirst(reboot, "Restart the machine?", "restart it")
	confirmFirst(shutdown, "Shut the machine down?", "shut it down")
	return group("system", "See and change the machine's settings",
		operation(a, "status", none, systemTable), change("allow MINUTES", one), change("revoke", none),
		change("hostname NAME", one), change("timezone ZONE", one), change("keyboard LAYOUT", one),
		change("dns PROVIDER|ADDRESS...", cobra.MinimumNArgs(1)),
		operation(a, "logs SERVICE", one, logText), reboot, shutdown,
		group("wifi", "Find and join Wi-Fi networks", operation(a, "list", none, wifiTable), join),
		group("ssh", "Control the SSH server and its keys", change("on", none), change("off", none), addKey),
		group("app", "See and control the node's apps",
			operation(a, "list", none, appTable), operation(a, "logs ID", one, logText),
			change("start ID", one), change("stop ID", one), change("restart ID", one)),
		group("update", "Update the node, or roll it back",
			operation(a, "check", none, words.Update), change("apply", none), change("rollback", none)))
}

// confirmFirst makes a command that interrupts every session ask first, unless it is given --yes.
func confirmFirst(cmd *cobra.Command, question, action string) {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	before(cmd, func([]string) ([]string, error) {
		if !*yes && !confirm("Every session will be interrupted. "+question) {
			return nil, wire.Errorf(wire.Conflict, "The machine keeps running. "+
				"Add --yes to %s without being asked.", action)
		}
		return nil, nil
	})
}

// operation returns a command that asks the owner service for the operation of the same name.
func operation[T any](a *app, use string, args cobra.PositionalArgs, text func(T) string) *cobra.Command {
	return &cobra.Command{Use: use, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		var result T
		err := a.signingIn(cmd.Context(), func() (err error) {
			name := strings.TrimPrefix(cmd.CommandPath(), "archy system ")
			result, err = client.Perform[T](cmd.Context(), a.owner, name, args...)
			return err
		})
		if err != nil {
			return err
		}
		return a.print(result, text(result))
	}}
}

// before lets prepare replace a command's arguments.
func before(cmd *cobra.Command, prepare func([]string) ([]string, error)) {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := prepare(args)
		if err != nil {
			return err
		}
		return run(cmd, args)
	}
}

// signingIn tries again after asking for the node's password, which it never does where an agent could be listening.
func (a *app) signingIn(ctx context.Context, try func() error) error {
	err := try()
	if wire.KindOf(err) != wire.SignIn || inSession() || accounts.Is(os.Getuid(), accounts.Sessions) {
		return err
	}
	for proof, prompt := wire.NodePassword, "Dashboard password: "; ; proof, prompt = wire.NodeCode, "Second factor: " {
		secret, askErr := takeSecret(prompt)
		if askErr != nil {
			return askErr
		}
		if secret == "" {
			return wire.Errorf(wire.SignIn, "%v Type it at the prompt, or give it on standard input.", err)
		}
		if lock, err := a.owner.Unlock(ctx, proof, secret); err != nil {
			return err
		} else if !lock.NeedsCode {
			return try()
		}
	}
}

func systemTable(s wire.System) string {
	var rows [][]string
	for _, fact := range words.System(s) {
		rows = append(rows, []string{fact.Label, fact.Value})
	}
	return wrapped(append(rows, []string{"Sessions", words.Grant(s)}))
}

func wifiTable(networks []wire.WiFi) string {
	if len(networks) == 0 {
		return "No Wi-Fi network is in range, or this machine has no Wi-Fi."
	}
	rows := [][]string{{"NETWORK", "SIGNAL", "SECURITY"}}
	for _, n := range networks {
		rows = append(rows, []string{n.SSID, fmt.Sprintf("%d%%", n.Signal), cmp.Or(n.Security, "open")})
	}
	return table(rows)
}

func appTable(apps []wire.App) string {
	if len(apps) == 0 {
		return "The node has no apps."
	}
	rows := [][]string{{"APP", "STATE", "HEALTH"}}
	for _, app := range apps {
		rows = append(rows, []string{app.ID, app.State, app.Health})
	}
	return table(rows)
}

func logText(lines []string) string {
	shown := make([]string, len(lines))
	for i, line := range lines {
		shown[i] = words.LogLine(line)
	}
	return cmp.Or(strings.Join(shown, "\n"), "The log is empty.")
}
