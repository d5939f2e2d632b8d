package codex

import (
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
)

// Codex alone does not ask about a folder that is no project, and may write there. Beside a server it would ask,
// or else be read-only. Trusting such a folder for one launch gives the same sandbox as before, and enables
// nothing, since the folder has no settings of its own.

// needsNoQuestion reports whether a folder is in no project, and the owner has not decided about it.
func needsNoQuestion(home, dir string) bool {
	var config struct {
		Projects map[string]struct {
			Trust string `toml:"trust_level"`
		}
	}
	text, err := os.ReadFile(filepath.Join(home, "config.toml"))
	if err != nil && !os.IsNotExist(err) {
		return false
	}
	if toml.Unmarshal(text, &config) != nil || config.Projects[dir].Trust != "" {
		return false
	}

	user, _ := os.UserHomeDir()
	for ; ; dir = filepath.Dir(dir) {
		settings := filepath.Join(dir, ".codex")
		hasSettings := dir != user && settings != home && exists(settings)
		if hasSettings || exists(filepath.Join(dir, ".git")) || config.Projects[dir].Trust == "untrusted" {
			return false
		}
		if dir == filepath.Dir(dir) {
			return true
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
