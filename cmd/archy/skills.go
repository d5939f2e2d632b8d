package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
)

func (a *app) skillsCommand() *cobra.Command {
	cmd := group("skills", "Give agents the Archipelago skills")
	for _, action := range []string{"install", "remove", "status"} {
		cmd.AddCommand(
			&cobra.Command{Use: action, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
				status, err := a.client.Skills(cmd.Context(), action)
				if err != nil {
					return err
				}
				return a.print(status, skillsText(status))
			}},
		)
	}
	return cmd
}

func skillsText(s wire.Skills) string {
	rows, advice := [][]string{{"SKILL", "AGENT", "STATE", "VERSION", "PLACE"}}, ""
	for _, link := range s.Links {
		rows = append(rows, []string{link.Skill, link.Agent, link.State, cmp.Or(link.Version, unknown), link.Path})
		if link.State != "current" && link.State != "override" {
			advice = " `archy skills install` puts it in place, and leaves your own skills alone."
		}
	}
	if s.Declined {
		advice = " You removed it, so only `archy skills install` brings it back."
	}
	const versions = "This program has version %s, for Archipelago %s, manifest rules %s and kit %s."
	about := fmt.Sprintf(versions, s.Version, s.Archipelago, s.Manifest, s.Kit)
	return table(rows) + "\n\n" + paragraph(about+advice)
}
