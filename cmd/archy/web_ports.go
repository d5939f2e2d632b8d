package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"archipelago-terminal/web"
)

// portsCommand tells the package's firewall script which ports to keep from sessions, one to a line.
func portsCommand() *cobra.Command {
	return &cobra.Command{Use: "ports", Hidden: true, Args: cobra.NoArgs, Run: func(*cobra.Command, []string) {
		// A mistake in the file stops the gateway, which reports it. It must not stop sessions too.
		settings, _ := web.ReadSettings(webFiles().Settings)
		for _, port := range settings.Ports() {
			fmt.Println(port)
		}
	}}
}
