package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"archipelago-terminal/internal/files/paths"
)

// Description holds the facts about an agent that never change.
type Description struct {
	Name, Title, Program string

	// Offered is set if setup can install the agent, so we prepare for it even while it is absent.
	Offered bool
	// LocalModels is set if the agent can use a model of Ollama's, which needs no sign-in.
	LocalModels bool

	// HomeVariable names the config folder, which is otherwise HomeFolder in the user's home.
	// An agent that has no such variable has only one account.
	HomeVariable, HomeFolder string
	// XDGFolder is where, in the XDG config folder, some versions kept their config folder.
	XDGFolder string

	LogFolders  []string // The folders of logs, within the config folder.
	StateFolder string   // The folder that Present reads, if it is worth watching for changes.
	Shared      []string // The settings and skills that a named account takes from the default one.
	Bulk        []string // A log line that has one of these near its start holds no figures.
	SignIn      []string // The arguments that sign in.
	Errands     []string // The subcommands that hold no conversation.

	// UserSkills is a folder of skills in the user's home that serves all of the agent's accounts.
	UserSkills string
	// SystemSkills is the folder of skills that the machine's administrator keeps.
	SystemSkills string
	// Guarded are the folders that its sandbox keeps read-only, in each folder that it may write.
	Guarded []string
}

// DefaultHome returns the config folder that the agent would use if we were to start it now.
func (d Description) DefaultHome() string {
	if d.HomeVariable == "" {
		return d.Name // This is no folder, but it still identifies the account.
	}
	home, _ := os.UserHomeDir()
	folder, _ := filepath.Abs(cmp.Or(os.Getenv(d.HomeVariable), filepath.Join(home, d.HomeFolder)))
	return folder
}

// SkillFolders returns the folder in which to install a skill, and the others that the agent reads.
func (d Description) SkillFolders() (install string, others []string) {
	install = filepath.Join(d.DefaultHome(), "skills")
	if d.UserSkills != "" {
		others = append(others, install)
		home, _ := os.UserHomeDir()
		install = filepath.Join(home, d.UserSkills)
	}
	if d.SystemSkills != "" {
		others = append(others, d.SystemSkills)
	}
	return install, others
}

// Enter prepares the account in a config folder, and returns the variables that select it.
func (d Description) Enter(dirs paths.Dirs, home string) map[string]string {
	if home == d.DefaultHome() {
		return nil
	}
	if strings.HasPrefix(home, dirs.Accounts()+"/") {
		for _, name := range d.Shared {
			share(filepath.Join(d.DefaultHome(), name), filepath.Join(home, name))
		}
	}
	return map[string]string{d.HomeVariable: home}
}

// share gives a named account a link to a folder of the default account, or a copy of a file.
// Failures are ignored, because the agent works without either.
func share(from, to string) {
	source, err := os.Stat(from)
	if err != nil {
		return
	}
	if source.IsDir() {
		_ = os.Symlink(from, to)
		return
	}

	copied, err := os.Lstat(to)
	if err == nil && !source.ModTime().After(copied.ModTime()) {
		return // The account's own copy is newer.
	}
	if settings, err := os.ReadFile(from); err == nil {
		_ = renameio.WriteFile(to, settings, 0o600)
	}
}
