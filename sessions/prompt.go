package sessions

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
	"archipelago-terminal/sessions/internal/tmux"
)

// withPrompt returns the command that starts an agent on a first prompt, which may be "".
func (m *Manager) withPrompt(choice agentChoice, prompt string) ([]string, error) {
	if prompt == "" {
		return m.agentProgram(choice), nil
	}
	if len(prompt) > wire.MaxPromptBytes {
		return nil, wire.Errorf(wire.Invalid, "A prompt may have at most %d KiB. Put the rest in a file, and name that.", wire.MaxPromptBytes>>10)
	}
	if choice.launch.Agent == "" {
		// Nothing is known of this program, but that config.toml names it.
		return append(slices.Clone(choice.command), "--", prompt), nil
	}
	memory, err := m.Dirs.MakeMemory()
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(memory, "prompt-*")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(prompt)
	choice.launch.PromptFile = file.Name()
	return m.agentProgram(choice), errors.Join(err, file.Close())
}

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
