package codex

import (
	"path/filepath"
	"slices"
	"strings"
)

var (
	// sharedFlags take a value, and configure both the server and the interface.
	sharedFlags = []string{"-c", "--config", "--enable", "--disable"}
	// permissionFlags take a value. Beside a server, Codex refuses them when it resumes a conversation.
	permissionFlags = []string{"-s", "--sandbox", "-a", "--ask-for-approval"}
	folderFlags     = []string{"-C", "--cd"}
	otherFlags      = []string{"-m", "--model", "-i", "--image", "--local-provider"}

	permissionSwitches = []string{"--yolo", "--dangerously-bypass-approvals-and-sandbox"}
	otherSwitches      = []string{"--oss", "--no-alt-screen", "--last", "--all"}

	// permissionKeys begin the settings that do what permissionFlags do.
	permissionKeys = []string{"approval", "sandbox", "permissions", "default_permissions"}
)

// flags is what we need to know of Codex's arguments.
type flags struct {
	shared    []string // What the server must be given too.
	hasFolder bool
}

// readFlags also names the first argument that is not known to mean the same beside a server, if any.
// Such an argument could be dropped silently, and the owner's permissions with it.
func readFlags(args []string, dir string) (found flags, obstacle string) {
	var command, permission string
	for len(args) > 0 && args[0] != "--" {
		name, value, hasValue := splitFlag(args[0])
		args = args[1:]
		takesValue := slices.Contains(slices.Concat(sharedFlags, permissionFlags, folderFlags, otherFlags), name)
		if takesValue && !hasValue && len(args) > 0 {
			value = args[0]
			args = args[1:]
		}

		switch {
		case slices.Contains(sharedFlags, name):
			found.shared = append(found.shared, name, value)
			if slices.ContainsFunc(permissionKeys, func(key string) bool { return strings.HasPrefix(value, key) }) {
				permission = name
			}
		case slices.Contains(permissionFlags, name), slices.Contains(permissionSwitches, name):
			permission = name
		case slices.Contains(folderFlags, name):
			// Codex chooses its sandbox by the folder that it starts in.
			if value != "." && filepath.Clean(value) != dir {
				return found, name
			}
			found.hasFolder = true
		case slices.Contains(otherFlags, name), slices.Contains(otherSwitches, name):
		case strings.HasPrefix(name, "-"):
			return found, name
		case command == "" && (name == "resume" || name == "fork"):
			command = name
		case command == "" && looksLikeCommand(name):
			return found, "a command of its own"
		}
	}
	if command != "" && permission != "" {
		return found, command + " and " + permission
	}
	return found, ""
}

// splitFlag separates a value that is joined to its flag, as in --model=x or -mx.
func splitFlag(arg string) (name, value string, hasValue bool) {
	switch {
	case strings.HasPrefix(arg, "--"):
		return strings.Cut(arg, "=")
	case strings.HasPrefix(arg, "-") && len(arg) > 2:
		return arg[:2], strings.TrimPrefix(arg[2:], "="), true
	}
	return arg, "", false
}

// looksLikeCommand tells a subcommand, of which some are hidden, from a prompt.
func looksLikeCommand(word string) bool {
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}
