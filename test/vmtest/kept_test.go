//go:build vm

package vmtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"archipelago-terminal/internal/process/proc"
)

// keepVariable names a folder in which the guest stays booted, so that later runs start at their first step.
const keepVariable = "ARCHY_KEEP_GUEST"

const keptFile = "guest.json"

// keptState is what a later run needs to find the guest again.
type keptState struct {
	QEMU proc.ID `json:"qemu"`
	Port int     `json:"ssh_port"`
}

func (g guest) remember() {
	if !g.kept {
		return
	}
	text, err := json.Marshal(keptState{QEMU: g.qemu, Port: g.port})
	g.check(err)
	g.check(os.WriteFile(g.file(keptFile), text, 0o600))
}

// keptGuest returns the guest that an earlier run left in dir, if that is still running.
func keptGuest(t *testing.T, dir string) (g guest, running bool) {
	if dir == "" {
		return guest{}, false
	}
	if !filepath.IsAbs(dir) {
		t.Fatalf("%s must be an absolute path", keepVariable)
	}
	g = guest{t: t, machine: &machine{base: builtGuest(), dir: dir, home: home, kept: true}}
	g.check(os.MkdirAll(dir, 0o700))
	text, err := os.ReadFile(g.file(keptFile))
	if os.IsNotExist(err) {
		return guest{}, false
	}
	g.check(err)
	var state keptState
	g.check(json.Unmarshal(text, &state))
	g.qemu, g.port = state.QEMU, state.Port
	return g, g.qemu.Alive()
}
