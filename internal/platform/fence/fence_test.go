package fence

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyLoadedRulesLetASessionStart(t *testing.T) {
	for _, c := range []struct{ name, file, text, want string }{
		{"never tried", "other", "", "(see `systemctl status archy-account`)"},
		{"failed", "fence-failure", "Error: not supported\n  table inet archy\n  ^^^^^\n", "(Error: not supported)"},
		{"loaded", "fenced", "", ""},
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, c.file), []byte(c.text), 0o644); err != nil {
			t.Fatal(err)
		}
		err := check(folder)
		if c.want == "" && err != nil {
			t.Errorf("%s: got %v, want no refusal", c.name, err)
		}
		if c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %v, want a refusal with %q", c.name, err, c.want)
		}
	}
}
