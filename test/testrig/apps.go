package testrig

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"archipelago-terminal/api/wire"
)

// NewApp makes an app from a starter in ~/Work, and returns its folder.
func (h *Home) NewApp(id, starter string) string {
	h.t.Helper()
	Need(h.t, "node")
	h.Write("Work/.keep", "")
	h.Archy("app", "new", id, "--starter", starter, "--dir", "Work")
	return filepath.Join(h.Dir, "Work", id)
}

// ShareNpm lets npm in this home use the account's own registry settings and cache.
func (h *Home) ShareNpm() {
	own, _ := os.UserHomeDir()
	h.Export("npm_config_prefer_offline", "true")
	settings := map[string]string{
		"npm_config_userconfig": filepath.Join(own, ".npmrc"),
		"npm_config_cache":      filepath.Join(own, ".npm"),
		"npm_config_registry":   "",
		"NODE_EXTRA_CA_CERTS":   "",
	}
	for name, usual := range settings {
		if value := cmp.Or(os.Getenv(name), usual); value != "" {
			h.Export(name, value)
		}
	}
}

// CheckApp runs `archy app check`, whose exit status must agree with its report.
func (h *Home) CheckApp(args ...string) (report wire.AppCheck) {
	h.t.Helper()
	cmd := h.Command(append([]string{"app", "check", "--json"}, args...)...)
	cmd.Stderr = h.t.Output()
	output, _ := cmd.Output()
	err := json.Unmarshal(output, &report)
	wantStatus := 1
	if report.Passed {
		wantStatus = 0
	}
	if err != nil || cmd.ProcessState.ExitCode() != wantStatus {
		h.t.Fatalf("the check ended with %v (%v):\n%s", cmd.ProcessState, err, output)
	}
	return report
}
