package runs

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"

	"archipelago-terminal/internal/pattern"
)

// A rule gives a command for a folder that has a file, if the file matches the pattern.
type rule struct {
	file, pattern, command string
	// A lock file counts only if it is committed, since a worktree has nothing else. It may be
	// in a folder above, as in a workspace of several packages, if this folder has the file beside.
	beside string
}

const (
	nodeDependencies   = `"(dev)?[dD]ependencies"\s*:\s*\{\s*"`
	nodeTests          = `"test"\s*:\s*"(?:[^e]|e[^c])` // Not npm's own, which only echoes an error.
	pythonDependencies = `(?m)^dependencies\s*=\s*\[\s*["'#]`
	pythonEnvironment  = "python3 -m venv .venv && .venv/bin/pip install --quiet pytest "
)

// preparations has a list for each language. The first rule of each list that applies is taken.
// None of the commands changes a lock file, or writes one.
var preparations = [][]rule{
	{
		{file: "pnpm-lock.yaml", beside: "package.json", command: "pnpm install --frozen-lockfile"},
		{file: "yarn.lock", beside: "package.json", pattern: `(?m)^__metadata:`, command: "yarn install --immutable"},
		{file: "yarn.lock", beside: "package.json", command: "yarn install --frozen-lockfile"},
		{file: "bun.lock", beside: "package.json", command: "bun install --frozen-lockfile"},
		{file: "package-lock.json", beside: "package.json", command: "npm ci --no-audit --no-fund"},
		{file: "package.json", pattern: nodeDependencies,
			command: "npm install --no-package-lock --no-audit --no-fund"},
	},
	{
		{file: "uv.lock", beside: "pyproject.toml", pattern: `name = "pytest", marker = "extra ==`,
			command: "uv sync --locked --all-extras"},
		{file: "uv.lock", beside: "pyproject.toml", command: "uv sync --locked"},
		{file: "requirements.txt", command: pythonEnvironment + "--requirement requirements.txt"},
		{file: "pyproject.toml", pattern: pythonDependencies, command: pythonEnvironment + "--editable ."},
	},
	{{file: "go.sum", beside: "go.mod", command: "go mod download"}},
	{{file: "Cargo.lock", beside: "Cargo.toml", command: "cargo fetch --locked"}},
}

var checks = []rule{
	{file: "Makefile", pattern: `(?m)^test\s*:`, command: "make test"},
	{file: "package.json", pattern: nodeTests, command: "npm test"},
	{file: "go.mod", command: "go test ./..."},
	{file: "Cargo.toml", command: "cargo test"},
	{file: "uv.lock", beside: "pyproject.toml", command: "uv run pytest"},
	{file: "requirements.txt", command: ".venv/bin/python -m pytest"},
	{file: "pyproject.toml", pattern: pythonDependencies, command: ".venv/bin/python -m pytest"},
	{file: "pyproject.toml", command: plainPytest},
}

const plainPytest = "python3 -m pytest"

// suggest returns the commands that install a project's dependencies and run its tests. Either may be empty.
func suggest(dir string) (prepare, check string) {
	var steps []string
	for _, language := range preparations {
		if command := firstRule(dir, language); command != "" {
			steps = append(steps, command)
		}
	}
	prepare, check = strings.Join(steps, " && "), firstRule(dir, checks)
	if manager, _, _ := strings.Cut(prepare, " "); check == "npm test" && (manager == "pnpm" || manager == "yarn") {
		check = manager + " test"
	}
	if info, err := os.Stat(filepath.Join(dir, "src")); check == plainPytest && err == nil && info.IsDir() {
		check = "PYTHONPATH=src " + check // Nothing installs the package.
	}

	var app struct {
		Commands struct{ Prepare, Test []string }
	}
	text, _ := os.ReadFile(filepath.Join(dir, wire.ProjectFile))
	_ = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &app) // `archy app check` reports its mistakes.
	if len(app.Commands.Prepare) > 0 {
		prepare = commandLine(app.Commands.Prepare)
	}
	if len(app.Commands.Test) > 0 {
		check = commandLine(app.Commands.Test)
	}
	return prepare, check
}

func firstRule(dir string, rules []rule) string {
	for _, r := range rules {
		file := filepath.Join(dir, r.file)
		if r.beside != "" {
			file = findLock(dir, r)
		}
		if text, err := os.ReadFile(file); err == nil && regexp.MustCompile(r.pattern).Match(text) {
			return r.command
		}
	}
	return ""
}

// findLock returns the path of a rule's lock file, or "".
func findLock(dir string, r rule) string {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	committed := func(object string) bool {
		return child.Command(context.Background(), "git", "-C", dir, "cat-file", "-e", object).Run() == nil
	}
	if !exists(r.beside) {
		return ""
	}
	// Before its first commit, a project is judged by its files.
	if exists(r.file) && (committed("HEAD:./"+r.file) || !committed("HEAD")) {
		return filepath.Join(dir, r.file)
	}
	for !exists(".git") && dir != "/" {
		dir = filepath.Dir(dir)
		if exists(r.file) && isWorkspace(dir, r.beside) && committed("HEAD:./"+r.file) {
			return filepath.Join(dir, r.file)
		}
	}
	return ""
}

var workspaceSetting = pattern.New(`(?m)"workspaces"\s*:|^\[(tool\.uv\.)?workspace\]`)

// isWorkspace reports whether a folder's lock file also serves the packages below it.
func isWorkspace(dir, manifest string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, manifest))
	_, err := os.Stat(filepath.Join(dir, "pnpm-workspace.yaml"))
	return workspaceSetting().Match(text) || manifest == "package.json" && err == nil
}

var plainWord = pattern.New(`^[\w./:@,+-][\w./:@,+=-]*$`)

// commandLine writes arguments so that a shell passes each on unchanged.
func commandLine(argv []string) string {
	quoted := make([]string, len(argv))
	for i, word := range argv {
		if !plainWord().MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
