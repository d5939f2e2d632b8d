package agents

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/internal/child"
)

// signInPatience is how long an agent may take to say whether it is signed in.
const signInPatience = 10 * time.Second

// HoldsSignIn reports whether a config folder has what its agent needs to work, as far as its files show.
// If not, the agent may still have a key from elsewhere, which only SignedOut can tell.
func (d Description) HoldsSignIn(home string) bool {
	has := func(file string, secrets ...string) bool {
		stored, _ := os.ReadFile(filepath.Join(home, file))
		for _, secret := range secrets {
			if gjson.GetBytes(stored, secret).Str != "" {
				return true
			}
		}
		return false
	}
	switch d.Name {
	case CodexName:
		_, needsSignIn := configuredProvider(d.newestSettings(home, "config.toml"))
		return !needsSignIn || has("auth.json", "OPENAI_API_KEY", "tokens.access_token")
	case ClaudeName:
		return has(".credentials.json", "claudeAiOauth.accessToken")
	}
	return true
}

// newestSettings returns the copy of a settings file that a login would have if it were launched now.
func (d Description) newestSettings(home, name string) string {
	own, shared := filepath.Join(home, name), filepath.Join(d.DefaultHome(), name)
	ownInfo, ownErr := os.Stat(own)
	sharedInfo, sharedErr := os.Stat(shared)
	if sharedErr == nil && (ownErr != nil || sharedInfo.ModTime().After(ownInfo.ModTime())) {
		return shared
	}
	return own
}

// SignedOut asks an agent's program, in the environment that selects one login, whether that login is
// signed out. It takes no network. An agent that gives no clear answer is not called signed out.
func (d Description) SignedOut(ctx context.Context, program, home string, env []string) bool {
	ctx, cancel := context.WithTimeout(ctx, signInPatience)
	defer cancel()
	ask := func(args ...string) []byte {
		cmd := child.Command(ctx, append([]string{program}, args...)...)
		cmd.Env = env
		answer, _ := cmd.CombinedOutput() // Both agents exit with 1 when they are signed out.
		return answer
	}
	switch d.Name {
	case CodexName:
		if _, err := os.Stat(home); os.IsNotExist(err) {
			return true
		}
		answer := ask("login", "status")
		return bytes.Contains(answer, []byte("Not logged in")) || bytes.Contains(answer, []byte("Error checking login"))
	case ClaudeName:
		return gjson.GetBytes(ask("auth", "status"), "loggedIn").Type == gjson.False
	}
	return false
}
