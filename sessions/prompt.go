package sessions

import (
	"os"
	"path/filepath"
	"strconv"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/sessions/internal/tmux"
)

// typeWaitingPrompt runs in a pane's tap, each time that its agent is ready for a prompt.
func typeWaitingPrompt(pane string) {
	server := tmux.Own(strconv.Itoa(os.Getppid()))
	memory := paths.Resolve("").Memory()
	waiting := filepath.Join(memory, wire.WaitingPrompt(server.Dir, pane))
	// Renamed first, so that it is typed once.
	claimed := waiting + ".claimed"
	if memory == "" || os.Rename(waiting, claimed) != nil {
		return
	}
	defer os.Remove(claimed)
	_ = server.Submit(pane, claimed) // It fails only if the pane has closed.
}
