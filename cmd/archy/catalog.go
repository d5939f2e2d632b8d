package main

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/internal/platform/machine"
)

// describeWhenAsked puts off describeFromCatalog, which would add a third to the time that any command takes to start.
func describeWhenAsked(root *cobra.Command) {
	if len(os.Args) > 1 && os.Args[1] == cobra.ShellCompRequestCmd {
		describeFromCatalog(root) // Completion shows the summaries.
		return
	}
	printHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		describeFromCatalog(root)
		printHelp(cmd, args)
	})
}

// describeFromCatalog gives each command its help.
func describeFromCatalog(cmd *cobra.Command) {
	if entry, found := catalog.Find(strings.TrimPrefix(cmd.CommandPath(), "archy ")); found {
		description := strings.TrimSpace(entry.Summary + ". " + entry.Detail)
		cmd.Short = entry.Summary
		cmd.Long = ansi.Wordwrap(description, helpWidth, "") + "\n"
		for _, effect := range entry.Effects() {
			cmd.Long += "\n" + hanging(effect[0]+":", effect[1])
		}
		if entry.Machine != "any" {
			if obstacle := entry.Obstacle(machine.Kind()); obstacle != "" {
				cmd.Long += "\n" + hanging("Not here:", obstacle)
			}
		}
	}
	for _, sub := range cmd.Commands() {
		describeFromCatalog(sub)
	}
}

// listed is a command as it stands on this machine.
type listed struct {
	catalog.Command
	Available bool   `json:"available"`
	Obstacle  string `json:"obstacle"`
}

func (a *app) commandsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "commands [WORD...]",
		RunE: func(_ *cobra.Command, words []string) error {
			list, kind := []listed{}, machine.Kind()
			var rows [][]string
			var notes []string
			for _, entry := range catalog.Commands() {
				if !entry.Matches(strings.Join(words, " ")) {
					continue
				}
				obstacle := entry.Obstacle(kind)
				list = append(list, listed{entry, obstacle == "", obstacle})
				rows = append(rows, []string{entry.Name, entry.Summary})
				if mark := map[string]string{"installed": "*", "node": "+"}[entry.Machine]; obstacle != "" {
					rows[len(rows)-1][0] += mark
					notes = append(notes, paragraph(mark+" "+obstacle))
				}
			}
			if rows == nil {
				return a.print(list, "No command mentions that. `archy commands` lists them all.")
			}
			slices.Sort(notes)
			return a.print(list, strings.TrimSpace(wrapped(rows)+"\n\n"+strings.Join(slices.Compact(notes), "\n")))
		},
	}
}
