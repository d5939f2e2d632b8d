package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/display/qr"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/web"
)

func webFiles() paths.Web { return paths.Resolve("").Web(accounts.Shared()) }

func (a *app) webCommand() *cobra.Command {
	order := func(use string, args cobra.PositionalArgs) *cobra.Command {
		return &cobra.Command{Use: use, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			status, err := client.Perform[wire.Gateway](cmd.Context(), a.owner, "web "+cmd.Name(), args...)
			if err != nil {
				return err
			} else if status.Pairing != nil {
				return a.print(status.Pairing, pairingText(status))
			}
			return a.print(status, gatewayText(status))
		}}
	}
	tile := &cobra.Command{Use: "tile --node TARGET", Args: cobra.NoArgs}
	a.installs(tile, wire.OldTileID, func(context.Context, []string) ([]byte, error) {
		settings, err := web.ReadSettings(webFiles().Settings)
		return web.Tile(settings).Tar(nil), err
	})
	return group("web", "Resume sessions in a tablet's browser",
		order("disable", cobra.NoArgs), order("enable", cobra.NoArgs), order("pair", cobra.NoArgs),
		order("revoke DEVICE|all", cobra.ExactArgs(1)), order("status", cobra.NoArgs),
		a.serveCommand(), tile, portsCommand())
}

func (a *app) serveCommand() *cobra.Command {
	var flags web.Settings
	cmd := &cobra.Command{Use: "serve", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		return web.Serve(ctx, webFiles(), flags, func(status wire.Gateway) { _ = a.print(status, gatewayText(status)) })
	}}
	const listenHelp = "`HOST:PORT` (default: :" + web.DefaultPort + "); previews take the next port"
	cmd.Flags().StringVar(&flags.Listen, "listen", "", listenHelp)
	cmd.Flags().StringVar(&flags.Certificate, "certificate", "", "your own certificate's PEM `FILE` (default: "+
		"a generated one)")
	cmd.Flags().StringVar(&flags.Key, "key", "", "its key's PEM `FILE`")
	return cmd
}

func gatewayText(g wire.Gateway) string {
	if !g.Running {
		text := "The gateway is off. " + g.Problem
		if !g.Enabled {
			text += "`archy web enable` turns it on."
		}
		return paragraph(strings.TrimSpace(text))
	}
	rows := [][]string{{"Open", strings.Join(g.URLs, " or ")}, {"SHA-256", g.Fingerprint}}
	if g.Problem != "" {
		rows = append(rows, []string{"Problem", g.Problem})
	}
	if len(g.Devices) == 0 {
		return wrapped(rows) + "\n\nNo device is signed in. `archy web pair` gives a code for one."
	}
	devices := [][]string{{"DEVICE", "BROWSER", "FROM", "SIGNED IN"}}
	for _, d := range g.Devices {
		devices = append(devices, []string{d.ID, d.Name, d.Address, words.Ago(d.SignedInAt, time.Now())})
	}
	return wrapped(rows) + "\n\n" + table(devices)
}

func pairingText(g wire.Gateway) (text string) {
	if code, err := qr.Blocks(g.Pairing.URL); err == nil && onTerminal() {
		text = code + "\n"
	}
	const advice = "The code %s works once, for %.0f minutes. " +
		"If the browser warns of the certificate, go on only if its SHA-256 is:"
	return text + fmt.Sprintf("%s\n\n%s\n%s", g.Pairing.URL,
		paragraph(fmt.Sprintf(advice, g.Pairing.Code, time.Until(g.Pairing.ExpiresAt).Minutes())),
		paragraph(g.Fingerprint))
}
