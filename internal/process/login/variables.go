package login

import (
	"maps"
	"os"
	"slices"
	"strings"
)

// variables is an environment, by name.
type variables map[string]string

// parse reads NAME=VALUE entries. Of two with one name, the later counts.
func parse(entries []string) variables {
	env := variables{}
	for _, entry := range entries {
		name, value, found := strings.Cut(entry, "=")
		if found && name != "" {
			env[name] = value
		}
	}
	return env
}

func (env variables) list() []string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}

// readFile adds the assignments of a file in pam_env's format. A missing file has none.
func (env variables) readFile(path string) {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		name, value, found := strings.Cut(line, "=")
		if found && !strings.HasPrefix(name, "#") {
			env[name] = strings.Trim(value, `"'`)
		}
	}
}
