package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/platform/accounts"
)

func (a *app) appCommand() *cobra.Command {
	return group("app", "Build an Archipelago app",
		a.appCheckCommand(), a.appInstallCommand(), a.appKitCommand(), a.appListCommand(),
		a.appNewCommand(), a.appPreviewCommand(), a.appUninstallCommand())
}

// pathOrHere is a command's optional PATH.
func pathOrHere(args []string) string { return cmp.Or(strings.Join(args, ""), ".") }

// sharesFiles reports whether the helper runs as this account, and so can work in its folders.
func sharesFiles() bool { return !accounts.Shared() || accounts.Is(os.Getuid(), accounts.Sessions) }

func (a *app) appNewCommand() *cobra.Command {
	var request wire.NewApp
	cmd := &cobra.Command{
		Use:  "new ID",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			request.ID = args[0]
			if sharesFiles() {
				request.Parent = cmp.Or(request.Parent, ".")
			}
			request.Parent, err = fullPath(request.Parent)
			if err != nil {
				return err
			}
			made, err := a.client.NewApp(cmd.Context(), request)
			if err != nil {
				return err
			}
			const next = "There, `archy app preview` runs it and `archy app check` checks it."
			return a.print(made, plain(made.Name)+" is in "+plain(made.Dir)+"\n"+next)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Starter, "starter", "vue", "vue, or plain for no framework and no network")
	flags.StringVar(&request.Name, "name", "", "the name that people see (default: from the id)")
	flags.StringVar(&request.Description, "description", "", "what it does, in a sentence")
	flags.StringVar(&request.Parent, "dir", "", "the `FOLDER` to make it in (default: this one)")
	return cmd
}

func (a *app) appListCommand() *cobra.Command {
	return &cobra.Command{Use: "list", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		list, err := a.client.Apps(cmd.Context())
		if err != nil {
			return err
		} else if len(list.Apps) == 0 {
			return a.print(list.Apps, "No apps yet. `archy app new ID` makes one.")
		}
		rows := [][]string{{"APP", "CHECK", "PREVIEW", "FOLDER"}}
		for _, project := range list.Apps {
			preview := unknown
			if project.Preview != nil {
				preview = cmp.Or(project.Preview.URL, string(project.Preview.State))
			}
			rows = append(rows, []string{project.Name, words.AppCheck(project.Check), preview, project.Dir})
		}
		return a.print(list.Apps, table(rows))
	}}
}

func (a *app) appPreviewCommand() *cobra.Command {
	var stop bool
	cmd := &cobra.Command{
		Use:  "preview [PATH]",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := fullPath(pathOrHere(args))
			if err != nil {
				return err
			} else if stop {
				project, err := a.client.StopPreview(cmd.Context(), dir)
				if err != nil {
					return err
				}
				preview := cmp.Or(project.Preview, &wire.AppPreview{State: wire.PreviewStopped})
				return a.print(preview, "The preview is stopped. Its data is kept.")
			}
			var line progressLine
			line.show(wire.Progress{What: "Building and starting the app"})
			project, err := a.client.Preview(cmd.Context(), dir)
			line.clear()
			if err != nil {
				return err
			}
			if !a.json {
				defer fmt.Fprintln(os.Stderr, "That works on this machine. "+
					"Elsewhere, use Preview on the Apps screen, or a paired tablet.")
			}
			return a.print(project.Preview, project.Preview.URL)
		},
	}
	cmd.Flags().BoolVar(&stop, "stop", false, "end the preview")
	return cmd
}

func (a *app) appKitCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "kit FOLDER",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := webkit.Files().Create(args[0], nil); errors.Is(err, fs.ErrExist) {
				return wire.Errorf(wire.Conflict, "%s already exists, and was left as it is. "+
					"Move it away, or name a new folder.", plain(args[0]))
			} else if err != nil {
				return err
			}
			made := map[string]string{"dir": args[0], "version": webkit.Version()}
			return a.print(made, fmt.Sprintf("The kit is in %s. Its gallery.html shows each part.", plain(args[0])))
		},
	}
}
