package backup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// These are restic's patterns for what a backup leaves out, each within some folder.
var (
	// Downloads and container images, which can be fetched again, and a file that each boot writes.
	homeCaches = []string{
		".cache", ".npm", ".bun/install/cache", ".cargo/registry", ".cargo/git", ".rustup", "go/pkg/mod",
		".local/share/containers", ".local/share/mise", ".local/share/pnpm/store", ".local/share/Trash",
		".local/share/claude/versions", ".config/containers/containers.conf.d/10-archipelago-terminal.conf",
	}
	// A lock of Git's that was restored would block its repository.
	cachesAnywhere = []string{"node_modules", "__pycache__", ".git/**/*.lock"}
	// The live databases have consistent copies in their place. The rest describes running
	// processes, or this machine's lock and paired devices. Snapshots are short-lived copies of the workspaces.
	ownState = []string{"archy.db*", "usage.db*", "helper.*", "run", "last-good", "owner", "backup", "changes"}
	// Codex rebuilds its index from the conversations. A shell snapshot holds the environment.
	loginCaches = []string{
		"state_*.sqlite*", "logs_*.sqlite*", "log", "tmp", ".tmp", "cache", "packages", "thread-writer-locks",
		"shell_snapshots", "shell-snapshots",
	}

	homeSignIns = []string{
		".ssh", ".gnupg", ".git-credentials", ".config/git/credentials", ".netrc", ".npmrc", ".pypirc",
		".config/gh/hosts.yml", ".docker/config.json", ".config/containers/auth.json", ".cargo/credentials*",
		".aws", ".local/share/keyrings", ".claude.json*", ".codex/auth.json", ".claude/.credentials.json",
	}
	loginSignIns = []string{"auth.json", ".credentials.json", ".claude.json*", "backups"}
)

// roots returns the folders to back up: the home, and whatever of ours lies outside it.
func roots(l layout, places Places) []string {
	candidates := []string{l.home, l.config, l.state, l.data}
	for _, dir := range slices.Concat([]string{l.work}, places.Workspaces, places.Logins) {
		// A session that was opened in / or /etc does not make that a workspace.
		dir = realPath(dir)
		if ownFolder(dir) && !within(l.home, dir) && !withinAny(dir, systemFolders) {
			candidates = append(candidates, dir)
		}
	}
	slices.Sort(candidates)
	var found []string
	for _, dir := range candidates {
		if _, err := os.Stat(dir); err == nil && !withinAny(dir, found) {
			found = append(found, dir)
		}
	}
	return found
}

// systemFolders matter only where the sessions run as root, who owns them.
var systemFolders = []string{"/dev", "/etc", "/proc", "/run", "/sys", "/usr"}

// ownFolder reports whether dir is this account's, and not one that all share, as /tmp is.
func ownFolder(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || !filepath.IsAbs(dir) || !info.IsDir() || info.Mode()&os.ModeSticky != 0 {
		return false
	}
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}

// excludeFlags leaves out caches, the given folders, and sign-ins unless they are wanted.
func excludeFlags(l layout, places Places, signIns bool, folders ...string) []string {
	flags := []string{"--exclude-caches"}
	exclude := func(dir string, patterns []string) {
		for _, pattern := range patterns {
			flags = append(flags, "--exclude", filepath.Join(literal(dir), pattern))
		}
	}
	for _, dir := range folders {
		flags = append(flags, "--exclude", literal(realPath(dir)))
	}
	exclude("", cachesAnywhere)
	exclude(l.home, homeCaches)
	exclude(l.state, ownState)
	exclude(l.data, []string{"payload", "caches"})
	if !signIns {
		exclude(l.home, homeSignIns)
	}
	for _, login := range places.Logins {
		exclude(realPath(login), loginCaches)
		if !signIns {
			exclude(realPath(login), loginSignIns)
		}
	}
	return flags
}

// literal returns the pattern that matches a path and no other.
var literal = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace
