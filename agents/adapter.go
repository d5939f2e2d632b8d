package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
)

// Adapter is all that the product knows of one agent's command line.
type Adapter interface {
	Describe() Description
	// Arguments returns ours for a launch. The owner's follow them.
	Arguments(Launch) []string
	// Present says what a running agent's own files show: the conversations that it has open, and perhaps its state.
	Present(home string, pids []int) (conversations []string, state Signal)
	// Count reads the figures in one line of a log. It reports whether the line was well formed.
	Count(line []byte, context *LogContext, found *Findings) bool
	// Tell reads the words in one line of a log.
	Tell(line []byte, story *Story)
	// Unattended returns the arguments for work with no terminal, around the owner's flags. The prompt is also on standard input.
	Unattended(l Launch, flags []string) []string
	// Narrate reads one line of what such work prints, and returns it in words.
	Narrate(line []byte, report *Report) string
}

// Description is an agent's fixed facts.
type Description struct {
	Name, Title, Program string
	// HomeVariable names its config folder, which is otherwise HomeFolder in the account's home. One without has a single login.
	HomeVariable, HomeFolder string
	LogFolders               []string // Within the config folder.
	StateFolder              string   // Where Present looks, if a change there is news.
	Shared                   []string // The settings and skills that a named login takes from the default one.
	Bulk                     []string // A line that has one of these near its start holds no figures.
	SignIn                   []string
	Errands                  []string // Its commands that hold no conversation.
}

// DefaultHome returns the config folder that the agent would use if we were to start it now.
func (d Description) DefaultHome() string {
	if d.HomeVariable == "" {
		return d.Name // No folder, but it still names the login.
	}
	home, _ := os.UserHomeDir()
	folder, _ := filepath.Abs(cmp.Or(os.Getenv(d.HomeVariable), filepath.Join(home, d.HomeFolder)))
	return folder
}

// Enter readies the login in a config folder, and returns the variables that select it.
func (d Description) Enter(dirs paths.Dirs, home string) map[string]string {
	if home == d.DefaultHome() {
		return nil
	} else if strings.HasPrefix(home, dirs.Accounts()+"/") {
		d.share(home)
	}
	return map[string]string{d.HomeVariable: home}
}

// share gives a named login the default one's settings afresh, and links to its skills. What cannot be shared is done without.
func (d Description) share(home string) {
	for _, name := range d.Shared {
		from, to := filepath.Join(d.DefaultHome(), name), filepath.Join(home, name)
		source, err := os.Stat(from)
		if err != nil {
			continue
		} else if source.IsDir() {
			_ = os.Symlink(from, to)
		} else if copied, err := os.Lstat(to); err != nil || source.ModTime().After(copied.ModTime()) { // Else the login's own is the newer word.
			if settings, err := os.ReadFile(from); err == nil {
				_ = renameio.WriteFile(to, settings, 0o600)
			}
		}
	}
}

// Launch is what we ask of an agent. With neither Resume nor Prompt, the owner typed it.
type Launch struct {
	Home, Dir      string
	Resume, Prompt string
	PromptFile     string // It holds Prompt.
	Hook           string // The shell command for its hooks, if the owner has agreed to them.
	Trust          bool   // Answer its question about Dir, unless it has an answer.
	Log            string // A file for its diagnostics.

	// The rest is for unattended work.
	Model    string   // Empty for its usual one.
	Cache    string   // Where its commands keep downloads and builds.
	Writable []string // What else they may write, beside Dir.
}

// Signal is a state, and when the agent gave it.
type Signal struct {
	Attention wire.Attention `json:"attention"`
	Detail    string         `json:"detail"`
	At        time.Time      `json:"at"`
}
