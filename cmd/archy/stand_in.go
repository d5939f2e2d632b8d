package main

import (
	"github.com/spf13/cobra"

	"archipelago-terminal/internal/madeup/standin"
)

// standInCommand is the agent in the demo's sessions.
func standInCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stand-in SCENE", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return standin.Run(args[0]) },
	}
}
