package words

import (
	"fmt"

	"archipelago-terminal/api/wire"
)

// KeyAdvice says what to do with the account's public key.
const KeyAdvice = "Add this public key at your Git host. Every session and its agent can use the key, " +
	"so a deploy key for one repository is safer than a key for your whole account."

// CloneProgress says what a clone is doing, and how far that is.
func CloneProgress(state wire.CloneState) string {
	if state.Percent == nil {
		return state.Stage + "…"
	}
	return fmt.Sprintf("%s (%d %%)", state.Stage, *state.Percent)
}
