package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/setup/payload"
)

// trustedKey, if an administrator has put it there, must have signed the package's tools.
const trustedKey = "/etc/archipelago-terminal/payload.pub"

// payloadCommand needs no helper, because the package's build and its root scripts use it too.
func (a *app) payloadCommand() *cobra.Command {
	var folder, key string
	root := func() payload.Root {
		if folder == "" && accounts.Shared() && !accounts.Is(os.Getuid(), accounts.Sessions) {
			return payload.System
		}
		return cmp.Or(payload.Root(folder), payload.Own(paths.Resolve("")))
	}
	held := func() []payload.Tool {
		if folder == "" && root() != payload.System {
			return append(root().Tools(), payload.System.Tools()...)
		}
		return root().Tools()
	}
	sub := func(use string, args cobra.PositionalArgs, run func(context.Context, []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer stop()
			if err := run(ctx, args); errors.Is(err, fs.ErrPermission) {
				return wire.Errorf(wire.Denied, "%v. The package's tools are changed with sudo.", err)
			} else if err != nil {
				return err
			}
			return a.printPayload(held())
		}}
	}
	verify := sub("verify", cobra.NoArgs, func(context.Context, []string) error { return verifyPayload(held(), key) })
	verify.Flags().StringVar(&key, "key", "", "a minisign public key's `FILE`, which must have signed every manifest")
	cmd := group("payload", "Manage the pinned Codex, mise and ngit", verify,
		sub("status", cobra.NoArgs, func(context.Context, []string) error { return nil }),
		sub("install TOOL...", cobra.MinimumNArgs(1), func(ctx context.Context, tools []string) error {
			return installPinned(ctx, root(), tools)
		}),
		sub("adopt FOLDER", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			if _, err := os.Stat(trustedKey); err == nil {
				if err := verifyPayload(payload.Root(args[0]).Tools(), trustedKey); err != nil {
					return err
				}
			}
			return root().Adopt(ctx, payload.Root(args[0]))
		}),
		sub("restore TOOL", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			return root().Restore(ctx, args[0])
		}))
	cmd.PersistentFlags().StringVar(&folder, "root", "", "the payload's `FOLDER` (default: "+
		"the package's, or else this account's)")
	return cmd
}

func (a *app) printPayload(tools []payload.Tool) error {
	if len(tools) == 0 {
		return a.print([]payload.Tool{}, "No pinned tool is held. `archy payload install codex` fetches one.")
	}
	rows := [][]string{{"TOOL", "CURRENT", "PREVIOUS", "FOLDER"}}
	for _, tool := range tools {
		rows = append(rows, []string{tool.Name, tool.Current, cmp.Or(tool.Previous, unknown), string(tool.Root)})
	}
	return a.print(tools, table(rows))
}

func verifyPayload(tools []payload.Tool, key string) error {
	if len(tools) == 0 {
		return wire.Errorf(wire.NotFound, "No pinned tool is held, so nothing was verified.")
	}
	for _, tool := range tools {
		toolKey := key
		if _, err := os.Stat(trustedKey); err == nil && tool.Root == payload.System {
			toolKey = cmp.Or(key, trustedKey)
		}
		if err := tool.Verify(toolKey); err != nil {
			return err
		}
	}
	return nil
}

func installPinned(ctx context.Context, root payload.Root, tools []string) error {
	pins, err := payload.LoadPins(paths.Resolve(""))
	if tomlfile.Unusable(err) {
		return err
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "archy:", err)
	}
	var line progressLine
	defer line.clear()
	var shown time.Time
	for _, tool := range tools {
		pin, found := pins.Download(tool)
		if !found {
			return wire.Errorf(wire.NotFound, "%q is not a pinned tool. Choose codex, mise or ngit.", tool)
		}
		err := root.Install(ctx, pin, func(p wire.Progress) {
			if p.Done == 0 || time.Since(shown) > 200*time.Millisecond {
				shown = time.Now()
				line.show(p)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
