package ledger

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"
)

// ControlFolder holds, in a run's worktree, what agents are told and what they hand in. Git ignores it.
const ControlFolder = ".archy-run"

// Everything is the scope of a whole repository.
const Everything = "."

// Within reports whether a path is one of some files, or is inside one of some folders.
func Within(path string, scope []string) bool {
	return slices.ContainsFunc(scope, func(s string) bool {
		return s == Everything || path == s || strings.HasPrefix(path, s+"/")
	})
}

// Overlap reports whether two scopes share anything.
func Overlap(a, b []string) bool {
	withinA := func(path string) bool { return Within(path, a) }
	withinB := func(path string) bool { return Within(path, b) }
	return slices.ContainsFunc(a, withinB) || slices.ContainsFunc(b, withinA)
}

// Outside returns the paths that a scope does not hold.
func Outside(paths, scope []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return Within(path, scope) })
}

// CheckPath says why a path cannot be part of a scope. Brackets are allowed, since web frameworks name files with them.
func CheckPath(path string) error {
	parts := strings.Split(path, "/")
	switch {
	case slices.Contains(parts, "..") || strings.HasPrefix(path, "/"):
		return fmt.Errorf("%q escapes the repository; write a path inside it, with no \"..\" part", path)
	case strings.ContainsAny(path, "*?"):
		return fmt.Errorf("%q is a pattern; name files or folders exactly", path)
	case !fs.ValidPath(path) || strings.ContainsFunc(path, unicode.IsControl):
		return fmt.Errorf("%q is not a plain relative path", path)
	case slices.Contains(parts, ".git") || parts[0] == ControlFolder:
		return fmt.Errorf("%q is not source", path)
	}
	return nil
}

// Listed names the first few of some paths.
func Listed(paths []string) string {
	const most = 5
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
