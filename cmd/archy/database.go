package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps/devdb"
	"archipelago-terminal/internal/files/paths"
)

// databaseCommand needs no helper: the containers are those of whoever runs it.
func (a *app) databaseCommand() *cobra.Command {
	var dir string
	var options devdb.Options
	var recipes []string
	for _, recipe := range devdb.Recipes() {
		recipes = append(recipes, recipe.Name)
	}
	start := &cobra.Command{
		Use:       "start RECIPE",
		Args:      cobra.ExactArgs(1),
		ValidArgs: recipes,
		RunE: func(cmd *cobra.Command, args []string) error {
			var line progressLine
			line.show(wire.Progress{What: "Starting it; the first time, its image is downloaded"})
			db, err := devdb.Start(cmd.Context(), paths.Resolve(""), dir, args[0], options)
			line.clear()
			if err != nil {
				return err
			}
			return a.print(db, db.URL)
		},
	}
	start.Flags().StringVar(&options.Image, "image", "", "another image that starts as the recipe's does")
	const licenceHelp = "accept the licence of a recipe that has one"
	start.Flags().BoolVar(&options.AcceptLicence, "accept-licence", false, licenceHelp)

	var erase, yes bool
	stop := &cobra.Command{
		Use:       "stop RECIPE",
		Args:      cobra.ExactArgs(1),
		ValidArgs: recipes,
		RunE: func(cmd *cobra.Command, args []string) error {
			if erase && !yes && !confirm("Delete this project's "+plain(args[0])+" data for good?") {
				return wire.Errorf(
					wire.Conflict,
					"Nothing was stopped. Add --yes to delete the data without being asked.",
				)
			}
			db, err := devdb.Stop(cmd.Context(), paths.Resolve(""), dir, args[0], erase)
			if err != nil {
				return err
			}
			if erase {
				return a.print(db, "It is stopped, and its data is deleted.")
			}
			return a.print(db, "It is stopped, and its data is kept.")
		},
	}
	stop.Flags().BoolVar(&erase, "delete-data", false, "also delete its data, for good")
	stop.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	for _, cmd := range []*cobra.Command{start, stop} {
		cmd.Flags().StringVar(&dir, "dir", ".", "a `FOLDER` of the project")
	}

	list := &cobra.Command{Use: "list", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		list, err := devdb.List(cmd.Context(), paths.Resolve(""))
		if err != nil {
			return err
		} else if len(list) == 0 {
			return a.print(list, "No databases yet. In a project, `archy dev db start postgres` starts one.")
		}
		rows := [][]string{{"RECIPE", "STATE", "PORT", "PROJECT"}}
		for _, db := range list {
			rows = append(rows, []string{db.Recipe, db.State, fmt.Sprint(db.Port), db.Project})
		}
		return a.print(list, table(rows))
	}}
	return group("db", "Run a project's databases in rootless Podman", start, stop, list)
}
