package codex

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAFolderInNoProjectIsTrustedUnasked(t *testing.T) {
	for name, test := range map[string]struct {
		file, config string
		empty        []string
		want         lentTrust
	}{
		"a plain folder":              {want: trustBoth},
		"below a trusted one":         {config: "[projects.'ROOT/a']\ntrust_level = 'trusted'", want: trustBoth},
		"in a repository":             {file: "a/.git/HEAD", want: trustInterface},
		"in a refused repository":     {file: "a/.git/HEAD", config: "[projects.'ROOT/a']\ntrust_level = 'untrusted'"},
		"with settings of its own":    {file: "a/b/.codex/config.toml"},
		"a linked worktree":           {file: "a/.git"},
		"with leftovers":              {empty: []string{"a/.git", "a/b/.git", "a/b/.codex"}, want: trustBoth},
		"a repository with leftovers": {file: "a/.git/HEAD", empty: []string{"a/.codex"}, want: trustInterface},
		"refused":                     {config: "[projects.'ROOT/a/b']\ntrust_level = 'untrusted'"},
		"below a refused one":         {config: "[projects.'ROOT/a']\ntrust_level = 'untrusted'"},
		"a broken config":             {config: "[projects"},
	} {
		root := t.TempDir()
		home := filepath.Join(root, ".codex")
		for _, folder := range append(test.empty, ".codex", "a/b", filepath.Dir(test.file)) {
			if err := os.MkdirAll(filepath.Join(root, folder), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		files := map[string]string{".codex/config.toml": strings.ReplaceAll(test.config, "ROOT", root)}
		if test.file != "" {
			files[test.file] = "text"
		}
		for file, text := range files {
			if err := os.WriteFile(filepath.Join(root, file), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := trustToLend(home, filepath.Join(root, "a", "b")); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
