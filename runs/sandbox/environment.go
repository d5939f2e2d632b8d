package sandbox

import (
	"path/filepath"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

// temporaryFolder is not /tmp, since Codex distrusts a login that is inside the temporary folder.
const temporaryFolder = "/var/tmp"

var (
	// harmless are the variables that describe the account, the network and the toolchains.
	harmless = pattern.New(`^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LANGUAGE|LC_\w+|XDG_(CONFIG|DATA)_HOME` +
		`|SSL_CERT_(FILE|DIR)|\w+_CA_BUNDLE|GIT_SSL_CAINFO` +
		`|CC|CXX|(C|CXX|CPP|LD)FLAGS|PKG_CONFIG_PATH|LD_LIBRARY_PATH|JAVA_HOME|GO[A-Z0-9]+|(RUST|PYTHON)\w+` +
		`|((?i:npm_config)|NODE|COREPACK|PNPM|BUN|DENO|CGO|CARGO|UV|PIP|CONDA|GEM|DOTNET|HOMEBREW` +
		`|MISE|NVM|FNM|VOLTA|PYENV|RBENV|ASDF|SDKMAN)_\w+)=`)
	// proxy is passed on even with a password, since without it there would be no network.
	proxy = pattern.New(`(?i)^(http|https|all|no)_proxy=`)
)

// Environment returns the part of an environment that a confined program gets.
func (p Policy) Environment(env []string) (kept []string) {
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		safe := harmless().MatchString(entry) && !credential().MatchString(entry)
		if safe || proxy().MatchString(entry) || slices.Contains(p.Variables, name) {
			kept = append(kept, entry)
		}
	}
	kept = append(kept,
		wire.ConfinedVariable+"=1",
		"TMPDIR="+temporaryFolder,
		"MISE_TRUSTED_CONFIG_PATHS="+p.Worktree, // Whatever the project's own settings run is confined too.
		"HUSKY=0", // The repository's hooks and settings are read-only.
	)
	return append(kept, CacheVariables(CacheFolder)...)
}

// CacheVariables have the toolchains keep their downloads and their builds in one folder.
func CacheVariables(folder string) []string {
	variables := []string{"XDG_CACHE_HOME=" + folder, "UV_LINK_MODE=copy"}
	for _, cache := range [][2]string{
		{"npm_config_cache", "npm"},
		{"npm_config_store_dir", "pnpm"},
		{"pnpm_config_store_dir", "pnpm"},
		{"YARN_GLOBAL_FOLDER", "yarn"},
		{"BUN_INSTALL_CACHE_DIR", "bun"},
		{"GOCACHE", "go-build"},
		{"GOPATH", "go"},
		{"GOMODCACHE", "go/pkg/mod"},
		{"CARGO_HOME", "cargo"},
		{"UV_CACHE_DIR", "uv"},
		{"UV_PYTHON_INSTALL_DIR", "uv-python"},
		{"GRADLE_USER_HOME", "gradle"},
	} {
		variables = append(variables, cache[0]+"="+filepath.Join(folder, cache[1]))
	}
	return variables
}
