package testrig

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Ccusage prepares the peer's daily report, in UTC, on the folders codex and claude under dir. It gets no network.
func Ccusage(t testing.TB, dir, agent string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Need(t, "unshare"), "--user", "--map-current-user", "--net",
		Need(t, filepath.Join(Root(), ".tools", "ccusage", "bin", "ccusage")), agent, "daily", "--offline", "--json")
	cmd.Env = []string{"HOME=" + dir, "TZ=UTC", "CODEX_HOME=" + dir + "/codex", "CLAUDE_CONFIG_DIR=" + dir + "/claude"}
	return cmd
}
