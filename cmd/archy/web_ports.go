package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"archipelago-terminal/web"
)

// portsCommand tells the package's firewall script which ports to keep from sessions, one to a line.
func portsCommand() *cobra.Command {
	return &cobra.Command{Use: "ports", Hidden: true, Args: cobra.NoArgs, Run: func(*cobra.Command, []string) {
		// The gateway reports a mistake in the file, which must not stop sessions.
		settings, _ := web.LoadSettings(webFiles())
		for _, port := range settings.Ports() {
			fmt.Println(port)
		}
	}}
}
