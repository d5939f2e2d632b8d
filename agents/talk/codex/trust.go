package codex

import (
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
)

// Beside a server, Codex's interface chooses its sandbox once, by the trust that it finds at its start, and the
// server decides whether the owner is asked. Left so, a folder that Codex alone may write in would be read-only.
// Trust for one launch gives the same sandbox as Codex alone has. It is only given to a folder that the owner
// has not refused, and that has no settings of its own for trust to enable.

// lentTrust says who is told, for one launch, that the folder is trusted.
type lentTrust int

const (
	trustNobody lentTrust = iota
	// trustInterface is for a repository. The owner is still asked, and no conversation starts without a yes.
	trustInterface
	// trustBoth is for a folder in no project, about which Codex alone would not ask.
	trustBoth
)

func trustToLend(home, dir string) lentTrust {
	var config struct {
		Projects map[string]struct {
			Trust string `toml:"trust_level"`
		}
	}
	text, err := os.ReadFile(filepath.Join(home, "config.toml"))
	if err != nil && !os.IsNotExist(err) {
		return trustNobody
	}
	if toml.Unmarshal(text, &config) != nil || config.Projects[dir].Trust != "" {
		return trustNobody
	}

	user, _ := os.UserHomeDir()
	for ; ; dir = filepath.Dir(dir) {
		settings := filepath.Join(dir, ".codex")
		hasSettings := dir != user && settings != home && hasContent(settings)
		if hasSettings || config.Projects[dir].Trust == "untrusted" {
			return trustNobody
		}
		if git := filepath.Join(dir, ".git"); hasContent(git) {
			// A linked worktree has the trust of its main checkout, which may have been refused.
			if !isFolder(git) || config.Projects[dir].Trust != "" {
				return trustNobody
			}
			return trustInterface
		}
		if dir == filepath.Dir(dir) {
			return trustBoth
		}
	}
}

// hasContent reports whether a path is anything but an empty folder. While a command runs, Codex's sandbox puts an
// empty .git and .codex in each folder that it may write in, and they stay if it is killed.
func hasContent(path string) bool {
	entries, err := os.ReadDir(path)
	if err != nil {
		return !os.IsNotExist(err)
	}
	return len(entries) > 0
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
