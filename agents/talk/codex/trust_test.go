package codex

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAFolderInNoProjectIsTrustedUnasked(t *testing.T) {
	for name, test := range map[string]struct {
		folder, config string
		want           lentTrust
	}{
		"a plain folder":           {want: trustBoth},
		"below a trusted one":      {config: "[projects.'ROOT/a']\ntrust_level = 'trusted'", want: trustBoth},
		"in a repository":          {folder: "a/.git", want: trustInterface},
		"in a refused repository":  {folder: "a/.git", config: "[projects.'ROOT/a']\ntrust_level = 'untrusted'"},
		"with settings of its own": {folder: "a/b/.codex"},
		"refused":                  {config: "[projects.'ROOT/a/b']\ntrust_level = 'untrusted'"},
		"below a refused one":      {config: "[projects.'ROOT/a']\ntrust_level = 'untrusted'"},
		"a broken config":          {config: "[projects"},
	} {
		root := t.TempDir()
		home := filepath.Join(root, ".codex")
		for _, folder := range []string{".codex", "a/b", test.folder} {
			if err := os.MkdirAll(filepath.Join(root, folder), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		config := strings.ReplaceAll(test.config, "ROOT", root)
		if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := trustToLend(home, filepath.Join(root, "a", "b")); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
