package sessions

import (
	"slices"

	"archipelago-terminal/api/catalog"
)

// Installed reports whether a session could run a program.
func Installed(program string) bool { return program != "" && locate(program, "/") != "" }

// Tools returns the names of the shell's tools that are installed, and the packages of those that are not.
func Tools() (found, missing []string) {
	for _, tool := range catalog.Tools {
		if slices.ContainsFunc(tool.Names, Installed) {
			found = append(found, tool.Names[0])
		} else {
			missing = append(missing, tool.Package)
		}
	}
	return found, missing
}
