package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// manualCommand writes a manual page for each command, for the package.
func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use: "manual FOLDER", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			describeFromCatalog(cmd.Root())
			cmd.Root().DisableAutoGenTag = true
			header := &doc.GenManHeader{Section: "1", Source: "Archipelago Terminal", Manual: "User Commands"}
			return doc.GenManTree(cmd.Root(), header, args[0])
		},
	}
}
