package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk/claude"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/runs/attempt"
)

const (
	maxHookBytes = 16 << 20
	eventHook    = `"$ARCHY_PROGRAM" hook`
	// requestHook takes its shell's place, so that its parent is Claude Code.
	requestHook = `exec "$ARCHY_PROGRAM" hook request`
)

// hooksFor returns the commands of a launch's hooks, or "". consents is nil if the helper could not be asked.
// The hook for requests tells no one anything until the owner agrees, so it is added unless they have refused.
func hooksFor(consents wire.Consents, configured, typed []string) (event, request string) {
	isSettings := func(arg string) bool { return arg == "--settings" || strings.HasPrefix(arg, "--settings=") }
	if consents == nil || slices.ContainsFunc(slices.Concat(configured, typed), isSettings) {
		return "", "" // Claude Code would read only one of the owner's settings and ours.
	}
	agreed, answered := consents[wire.Hooks]
	// A flag before a command that we do not know could make a prompt of it.
	mayBeCommand := len(typed) > 0 && !strings.HasPrefix(typed[0], "-") && !strings.Contains(typed[0], " ")
	switch {
	case agreed:
		return eventHook, requestHook
	case answered || mayBeCommand:
		return "", ""
	}
	return "", requestHook
}

// hookCommand is what agents run as a hook. It never fails, since an agent would show that.
func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook [gate|request]", Hidden: true, Run: func(_ *cobra.Command, args []string) {
			input, _ := io.ReadAll(io.LimitReader(os.Stdin, maxHookBytes))
			if slices.Contains(args, "gate") {
				fmt.Printf("%s", attempt.Gate(input))
				return
			}
			if slices.Contains(args, "request") {
				holdRequest(input)
				return
			}
			event := agents.ReadHook(input)
			if event.Name == "UserPromptSubmit" {
				a.beforePrompt()
			}
			a.tell(event, paneEventPatience)
			slices.SortFunc(event.Windows, func(a, b wire.Window) int { return a.Minutes - b.Minutes })
			for _, w := range event.Windows {
				fmt.Printf("%s %.0f%%  ", words.WindowName(w), w.Percent)
			}
		},
	}
}

// holdRequest waits for the owner's answer to a request of Claude Code's. If it cannot, the terminal still asks.
func holdRequest(input []byte) {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	hook := claude.Hook{Scope: os.Getenv("ARCHY_SCOPE"), HelperLock: paths.Resolve("").Lock()}
	_ = hook.Hold(ctx, input, os.Stdout)
}
