package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"
)

func TestAMistakeInTheSettingsNeverWidensWhoMayConnect(t *testing.T) {
	for broken, want := range map[string]string{
		"lisen = ':1'":             "line 1: lisen is not a setting",
		"listen = '7443'":          "line 1: listen: write an address and a port",
		"listen = 7443":            "line 1: listen: write text in quotes",
		"\nallow = ['10.0.0/8']":   `write an address or a network, like "10.0.0.0/8"`,
		"\nsign_in_days = nan":     "line 2: sign_in_days",
		"origin = 'http://a.test'": "line 1: origin",
	} {
		dir := t.TempDir()
		files := paths.Web{Folder: dir, Settings: filepath.Join(dir, "web.toml")}
		load := func(text string) (Settings, error) {
			if err := os.WriteFile(files.Settings, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			return LoadSettings(files)
		}
		if _, err := load(broken); !tomlfile.Unusable(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a refusal with %q", broken, err, want)
		}
		if _, err := load("listen = '127.0.0.1:9000'"); err != nil {
			t.Fatal(err)
		}
		if got, err := load(broken); got.Listen != "127.0.0.1:9000" || err == nil || tomlfile.Unusable(err) {
			t.Errorf("%q: got %+v and %v, want the last good address and a warning", broken, got, err)
		}
	}
}
