package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/runs/attempt"
)

const maxHookBytes = 16 << 20

// hookCommand is what agents run as a hook. It never fails, since an agent would show that.
func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook [gate]", Hidden: true, Run: func(_ *cobra.Command, args []string) {
			input, _ := io.ReadAll(io.LimitReader(os.Stdin, maxHookBytes))
			if slices.Contains(args, "gate") {
				fmt.Printf("%s", attempt.Gate(input))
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
