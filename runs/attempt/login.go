package attempt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"archipelago-terminal/agents"
	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/runs/sandbox"
)

// scopeVariable names a folder that is removed with the attempt's session, even if the supervisor is killed.
const scopeVariable = "ARCHY_SCOPE"

// loginCopy is the throwaway login of a confined agent. Only its logs and its renewed credentials outlast it.
type loginCopy struct {
	agents.PrivateLogin
	folder   string
	logs     string
	mounts   []sandbox.Mount
	readable []string
	agreed   []byte // The credentials, as both sides last had them.
}

// copyLogin makes one. Its logs are kept in a folder called name.
func copyLogin(login agents.PrivateLogin, name string) (*loginCopy, error) {
	folder, err := os.MkdirTemp(os.Getenv(scopeVariable), "login-")
	if err != nil {
		return nil, err
	}
	c := &loginCopy{PrivateLogin: login, folder: folder}
	if login.Home != "" {
		err = c.copyHome(name)
	} else {
		err = c.copyFolders()
	}
	if err != nil {
		c.remove()
		return nil, fmt.Errorf("its login could not be copied: %w", err)
	}
	return c, nil
}

func (c *loginCopy) copyHome(name string) error {
	c.logs = filepath.Join(c.Home, c.LogArchive, name)
	if err := os.MkdirAll(c.logs, 0o700); err != nil {
		return err
	}
	c.mounts = []sandbox.Mount{{From: c.folder, To: c.Home}, {From: c.logs, To: filepath.Join(c.Home, c.LogFolder)}}

	files := map[string][]byte{}
	for _, file := range append([]string{c.Credentials}, c.Settings...) {
		text, err := os.ReadFile(filepath.Join(c.Home, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		files[file] = text
	}
	c.agreed = files[c.Credentials]
	if state, err := os.ReadFile(c.State); err == nil {
		files[agents.ClaudeStateFile] = agents.AccountOnly(state)
	}
	for file, text := range files {
		if err := os.WriteFile(filepath.Join(c.folder, file), text, 0o600); err != nil {
			return err
		}
	}

	// Each skill is shown by itself, since Codex unpacks its own into a dot folder beside them.
	for _, shelf := range c.Skills {
		skills, _ := os.ReadDir(shelf) // There may be none.
		for _, skill := range skills {
			if !strings.HasPrefix(skill.Name(), ".") {
				c.readable = append(c.readable, filepath.Join(shelf, skill.Name()))
			}
		}
	}
	return nil
}

// copyFolders serves an agent of agents.toml. Nothing is known of its files, so none is ever copied back.
func (c *loginCopy) copyFolders() error {
	for i, original := range c.Copies {
		copied := filepath.Join(c.folder, strconv.Itoa(i))
		if err := os.CopyFS(copied, os.DirFS(original)); err != nil {
			return fmt.Errorf("%s: %w", original, err)
		}
		c.mounts = append(c.mounts, sandbox.Mount{From: copied, To: original})
	}
	return nil
}

// exchange carries renewed credentials from either side to the other. Renewing a token voids the old one,
// so without this a run would sign the owner out, or the reverse. If both have changed, the owner's win.
func (c *loginCopy) exchange() error {
	if c.agreed == nil {
		return nil
	}
	original := Real(filepath.Join(c.Home, c.Credentials))
	owners, err := os.ReadFile(original)
	if err != nil || !json.Valid(owners) {
		return nil // The owner has signed out, or the file is being written.
	}
	newer, stale := owners, filepath.Join(c.folder, c.Credentials)
	if bytes.Equal(owners, c.agreed) {
		renewed, err := ReadInside(c.folder, c.Credentials)
		if err != nil || bytes.Equal(renewed, c.agreed) || !isRenewal(c.agreed, renewed) {
			return nil
		}
		newer, stale = renewed, original
	}
	if err := renameio.WriteFile(stale, newer, 0o600, renameio.WithTempDir(filepath.Dir(stale))); err != nil {
		return err
	}
	c.agreed = newer
	return nil
}

// renewable are the parts of Codex's and Claude Code's credentials that change when a token is renewed.
var renewable = []string{"tokens", "last_refresh", "auth_mode", "claudeAiOauth"}

// isRenewal reports whether only the tokens differ, so that an agent can neither sign the owner out nor add a key.
func isRenewal(before, after []byte) bool {
	var rest [2][]byte
	for i, text := range [][]byte{before, after} {
		var fields map[string]any
		if json.Unmarshal(text, &fields) != nil || fields["tokens"] == nil && fields["claudeAiOauth"] == nil {
			return false
		}
		maps.DeleteFunc(fields, func(name string, value any) bool {
			return value == nil || slices.Contains(renewable, name)
		})
		rest[i], _ = json.Marshal(fields) // They have just been parsed.
	}
	return bytes.Equal(rest[0], rest[1])
}

func (c *loginCopy) remove() {
	_ = tree.Remove(c.folder) // The session's end removes whatever is left.
	_ = os.Remove(c.logs)     // It goes only if it is empty.
}
