package runs

import (
	"path/filepath"
	"strconv"
	"testing"

	"archipelago-terminal/test/testrig"
)

func TestEachKindOfProjectHasItsCommands(t *testing.T) {
	type files = map[string]string
	const (
		node    = `{"scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "4"}}`
		npmCI   = "npm ci --no-audit --no-fund"
		noLock  = "npm install --no-package-lock --no-audit --no-fund"
		app     = "\uFEFF[commands]\r\nprepare = ['./get', \"it's $HOME\"]\r\ntest = ['node', '--test']\r\n"
		members = `{"workspaces": ["web"]}`
	)
	home := testrig.NewHome(t)
	for i, c := range []struct {
		files                  files
		folder, prepare, check string
	}{
		{files{"README.md": ""}, "", "", ""},
		{files{"package.json": node, "package-lock.json": ""}, "", npmCI, "npm test"},
		{files{"package.json": node, "package-lock.json": "", ".gitignore": "*-lock.json"}, "", noLock, "npm test"},
		{files{"package.json": node, "pnpm-lock.yaml": ""}, "", "pnpm install --frozen-lockfile", "pnpm test"},
		{files{"package.json": members, "package-lock.json": "", "web/package.json": node}, "web", npmCI, "npm test"},
		{files{"package.json": "{}", "package-lock.json": "", "web/package.json": node}, "web", noLock, "npm test"},
		{files{"pyproject.toml": "", "uv.lock": ""}, "", "uv sync --locked", "uv run pytest"},
		{files{"pyproject.toml": "[project]\r\ndependencies = [\r\n  \"flask\",\r\n]"}, "",
			pythonEnvironment + "--editable .", ".venv/bin/python -m pytest"},
		{files{"pyproject.toml": "dependencies = []"}, "", "", "python3 -m pytest"},
		{files{"Cargo.toml": "", "Cargo.lock": ""}, "", "cargo fetch --locked", "cargo test"},
		{files{"go.mod": "", "go.sum": "", "package.json": "{}", "package-lock.json": "", "Makefile": "test:"}, "",
			npmCI + " && go mod download", "make test"},
		{files{"archy-app.toml": app}, "", `./get 'it'\''s $HOME'`, "node --test"},
	} {
		dir := filepath.Join(home.Repository(strconv.Itoa(i), c.files), c.folder)
		if prepare, check := suggest(dir); prepare != c.prepare || check != c.check {
			t.Errorf("%q: got %q and %q, want %q and %q", c.files, prepare, check, c.prepare, c.check)
		}
	}
}
