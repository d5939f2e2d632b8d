package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

func TestTheOldTileIsFoundWithASafeWayOut(t *testing.T) {
	for _, c := range []struct {
		folder    string
		portInUse bool
		want      wire.Level
	}{
		{"apps/terminal-tile", false, wire.Passed},
		{"apps/archy-terminal", false, wire.Failure},
		{"web-ui/archipelago-runtime/apps/archy-terminal", false, wire.Failure},
		{"apps", true, wire.Warning},
	} {
		software := t.TempDir()
		if err := os.MkdirAll(filepath.Join(software, c.folder), 0o755); err != nil {
			t.Fatal(err)
		}
		finding := oldTile(software, c.portInUse)
		hasWayOut := strings.Contains(finding.Fix, "archy app uninstall archy-terminal --node")
		if finding.Level != c.want || hasWayOut == (c.want == wire.Passed) {
			t.Errorf("%+v gives %+v", c, finding)
		}
	}
}
