package agents

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/internal/process/child"
)

// signInPatience is how long an agent may take to say whether it is signed in.
const signInPatience = 10 * time.Second

func (codexAdapter) HoldsSignIn(home string) bool {
	_, needsSignIn := configuredProvider(codexDescription.newestSettings(home, "config.toml"))
	return !needsSignIn || holdsAny(filepath.Join(home, codexCredentials), "OPENAI_API_KEY", "tokens.access_token")
}

func (codexAdapter) SignedOut(ctx context.Context, program, home string, env []string) bool {
	if _, err := os.Stat(home); os.IsNotExist(err) {
		return true
	}
	answer := askSignIn(ctx, env, program, "login", "status")
	return bytes.Contains(answer, []byte("Not logged in")) || bytes.Contains(answer, []byte("Error checking login"))
}

func (claudeAdapter) HoldsSignIn(home string) bool {
	return holdsAny(filepath.Join(home, ".credentials.json"), "claudeAiOauth.accessToken")
}

func (claudeAdapter) SignedOut(ctx context.Context, program, _ string, env []string) bool {
	answer := askSignIn(ctx, env, program, "auth", "status")
	return gjson.GetBytes(answer, "loggedIn").Type == gjson.False
}

// HoldsSignIn implements Adapter. We cannot tell, so we assume that the agent can work.
func (*Custom) HoldsSignIn(string) bool { return true }

// SignedOut implements Adapter.
func (*Custom) SignedOut(context.Context, string, string, []string) bool { return false }

// holdsAny reports whether a JSON file has a value for one of the keys.
func holdsAny(file string, keys ...string) bool {
	stored, _ := os.ReadFile(file)
	for _, key := range keys {
		if gjson.GetBytes(stored, key).Str != "" {
			return true
		}
	}
	return false
}

// newestSettings returns the copy of a settings file that an account would have if it were launched now.
func (d Description) newestSettings(home, name string) string {
	own := filepath.Join(home, name)
	shared := filepath.Join(d.DefaultHome(), name)
	ownInfo, ownErr := os.Stat(own)
	sharedInfo, sharedErr := os.Stat(shared)
	if sharedErr == nil && (ownErr != nil || sharedInfo.ModTime().After(ownInfo.ModTime())) {
		return shared
	}
	return own
}

func askSignIn(ctx context.Context, env []string, argv ...string) []byte {
	ctx, cancel := context.WithTimeout(ctx, signInPatience)
	defer cancel()
	cmd := child.Command(ctx, argv...)
	cmd.Env = env
	answer, _ := cmd.CombinedOutput() // Both agents exit with 1 when they are signed out.
	return answer
}
