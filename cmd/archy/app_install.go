package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/apps"
	"archipelago-terminal/apps/install"
	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/internal/platform/accounts"
)

// nodeVisit is what installing and uninstalling share.
type nodeVisit struct {
	target install.Target
	yes    bool
}

func newNodeVisit(cmd *cobra.Command) *nodeVisit {
	n, flags := new(nodeVisit), cmd.Flags()
	flags.StringVar(&n.target.Login, "node", "", "an operator's SSH login, as `USER@HOST[:PORT]`")
	flags.StringVar(&n.target.SSHConfig, "ssh-config", "", "ssh's configuration `FILE` (default: your own)")
	flags.IntVar(&n.target.BackendPort, "backend-port", 5678, "the backend's port on the node's loopback")
	flags.BoolVarP(&n.yes, "yes", "y", false, "do not ask")
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if n.target.Login == "" {
			return fmt.Errorf("name the node, as in --node archipelago@node.local")
		}
		return nil
	})
	return n
}

func (n *nodeVisit) do(ctx context.Context, work func(context.Context, *install.Visit) error) error {
	if inSession() || accounts.Is(os.Getuid(), accounts.Sessions) {
		return wire.Errorf(wire.Denied, "This takes passwords, which an agent in a session could read. "+
			"The owner uses Install on the Apps screen, or runs it from their own login.")
	}
	visit := &install.Visit{Secret: takeSecret, Say: func(news string) { fmt.Fprintln(os.Stderr, plain(news)) }}
	if err := visit.Connect(ctx, n.target); err != nil {
		return err
	}
	defer visit.Close()
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return work(ctx, visit)
}

// bundle asks the helper for a folder that only the sessions' account can read.
func (a *app) bundle(ctx context.Context, path string) ([]byte, error) {
	if _, err := os.Stat(path); err != nil && !sharesFiles() {
		text, err := a.client.AppBundle(ctx, path)
		return []byte(text), err
	}
	project, err := apps.Open(path)
	if err != nil {
		return nil, err
	}
	return project.Bundle(ctx)
}

func (a *app) appInstallCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "install [PATH] --node TARGET", Args: cobra.MaximumNArgs(1)}
	a.installs(cmd, "", func(ctx context.Context, args []string) ([]byte, error) {
		return a.bundle(ctx, pathOrHere(args))
	})
	return cmd
}

// installs makes cmd put the app that source gives on a node, in place of the app with the id
// replaces, if that is not empty.
func (a *app) installs(cmd *cobra.Command, replaces string, source func(context.Context, []string) ([]byte, error)) {
	node := newNodeVisit(cmd)
	planOnly := cmd.Flags().Bool("plan", false, "show the plan, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		bundle, err := source(cmd.Context(), args)
		if err != nil {
			return err
		}
		candidate, err := install.Prepare(bundle)
		if err != nil {
			return err
		}
		candidate.Replaces = replaces
		return node.do(cmd.Context(), func(ctx context.Context, visit *install.Visit) error {
			plan, err := visit.Plan(ctx, candidate)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, fact := range plan {
				rows = append(rows, []string{fact.Label, plain(fact.Value)})
			}
			result := map[string]any{
				"id": candidate.Manifest.ID, "image": candidate.Image, "plan": plan, "ready": !*planOnly,
			}
			if *planOnly {
				return a.print(result, wrapped(rows))
			}
			fmt.Fprintf(os.Stderr, "%s\n\n", wrapped(rows))
			if !node.yes && !confirm("Install it?") {
				return wire.Errorf(wire.Conflict, "Nothing was installed. Add --yes to go ahead without being asked.")
			}
			// Not sooner, or Ctrl+C could not end the question. From here it still signs out.
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
			defer stop()
			if err := visit.Install(ctx, candidate); err != nil {
				return err
			}
			return a.print(result, plain(candidate.Manifest.Name)+" is ready. It is among the dashboard's apps.")
		})
	}
}

func (a *app) appUninstallCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "uninstall ID --node TARGET", Args: cobra.ExactArgs(1)}
	node := newNodeVisit(cmd)
	erase := cmd.Flags().Bool("delete-data", false, "also delete the app's data, for good")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := manifest.CheckRemovable(args[0], !*erase); err != nil {
			return err
		}
		if *erase && !node.yes && !confirm("Delete /var/lib/archipelago/"+args[0]+" for good?") {
			return wire.Errorf(wire.Conflict, "Nothing was removed. Add --yes to delete the data without being asked.")
		}
		return node.do(cmd.Context(), func(ctx context.Context, visit *install.Visit) error {
			if err := visit.Uninstall(ctx, args[0], !*erase); err != nil {
				return err
			}
			fate := "kept"
			if *erase {
				fate = "deleted"
			}
			result := map[string]any{"id": args[0], "data_kept": !*erase}
			return a.print(result, fmt.Sprintf("%s is uninstalled, and its data is %s.", args[0], fate))
		})
	}
	return cmd
}
