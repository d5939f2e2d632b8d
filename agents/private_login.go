package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// PrivateLogin is what a confined agent needs of its login. The rest of the login's folder holds other
// projects' conversations, and settings that would run programs in the owner's next session.
type PrivateLogin struct {
	Home        string // The login's folder, which the agent sees in its usual place.
	Credentials string // The file in it that the agent renews.
	// The agent writes its logs in LogFolder, and they are kept under LogArchive, where their usage is counted.
	// It offers none of those for resuming, and so trusts nothing that they say.
	LogFolder, LogArchive string

	Settings  []string // Files in Home, of which it gets copies.
	State     string   // Claude Code's record of the account and of every project.
	Skills    []string // Folders of skills, which it may read.
	Copies    []string // The folders of an agent of agents.toml.
	Variables []string // Those that hold its key.
}

// PrivateLoginOf describes the login in a config folder.
func PrivateLoginOf(adapter Adapter, home string) PrivateLogin {
	user, _ := os.UserHomeDir()
	switch adapter := adapter.(type) {
	case codexAdapter:
		return PrivateLogin{
			Home: home, Credentials: codexCredentials, LogFolder: "sessions", LogArchive: "archived_sessions",
			Settings:  []string{"config.toml", "AGENTS.md", "hooks.json", "models_cache.json"},
			Skills:    []string{filepath.Join(home, "skills"), filepath.Join(user, ".agents", "skills")},
			Variables: codexKeyVariables(home),
		}
	case claudeAdapter:
		state := filepath.Join(home, ClaudeStateFile)
		usual := home == filepath.Join(user, claudeDescription.HomeFolder)
		if usual && os.Getenv(claudeDescription.HomeVariable) == "" {
			state = filepath.Join(user, ClaudeStateFile)
		}
		return PrivateLogin{
			Home: home, Credentials: claudeCredentials, LogFolder: "projects", LogArchive: "projects",
			Settings: []string{"settings.json", "CLAUDE.md"}, State: state,
			Skills: []string{filepath.Join(home, "skills")},
		}
	case *Custom:
		var login PrivateLogin
		for _, folder := range adapter.Login {
			if !filepath.IsAbs(folder) {
				folder = filepath.Join(user, strings.TrimPrefix(folder, "~/"))
			}
			login.Copies = append(login.Copies, folder)
		}
		return login
	}
	return PrivateLogin{}
}

const (
	codexCredentials  = "auth.json"
	claudeCredentials = ".credentials.json"
	// ClaudeStateFile is the name of a PrivateLogin's State.
	ClaudeStateFile = ".claude.json"
)

// codexKeyVariables returns the variable from which the chosen model provider takes its key, if it has one.
func codexKeyVariables(home string) []string {
	var config struct {
		Chosen    string `toml:"model_provider"`
		Providers map[string]struct {
			Variable string `toml:"env_key"`
		} `toml:"model_providers"`
	}
	text, _ := os.ReadFile(filepath.Join(home, "config.toml"))
	_ = toml.Unmarshal(text, &config) // Codex reports its own mistakes.
	if name := config.Providers[config.Chosen].Variable; name != "" {
		return []string{name}
	}
	return nil
}

var accountKeys = []string{"oauthAccount", "primaryApiKey", "customApiKeyResponses", "userID", "hasCompletedOnboarding"}

// AccountOnly returns the part of Claude Code's state that says who is signed in.
func AccountOnly(state []byte) []byte {
	var whole map[string]json.RawMessage
	_ = json.Unmarshal(state, &whole) // Claude Code starts afresh without it.
	part := map[string]json.RawMessage{}
	for _, key := range accountKeys {
		if whole[key] != nil {
			part[key] = whole[key]
		}
	}
	text, _ := json.Marshal(part) // Its values have just been parsed.
	return text
}
