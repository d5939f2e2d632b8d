package testrig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
)

// Puppet is an agent in a real session that does nothing but report the states that a test gives it.
// Between "working" and "done", the test's own edits are the agent's.
type Puppet struct {
	Session string

	home   *Home
	states *os.File
}

const puppetScript = `#!/bin/sh
while read -r state; do printf '\033]7501;state=%s\033\\' "$state"; done < "$0.states"
`

// StartPuppet starts one in a folder, and waits until the helper follows it.
func (h *Home) StartPuppet(c *client.Client, dir string) *Puppet {
	h.t.Helper()
	must := func(err error) {
		h.t.Helper()
		if err != nil {
			h.t.Fatal(err)
		}
	}
	program := filepath.Join(h.t.TempDir(), "puppet")
	h.Write(program, puppetScript)
	h.Write(filepath.Join(h.ArchyHome, "config", "agents.toml"),
		fmt.Sprintf("[[agent]]\nname = \"puppet\"\ncommand = [%q]\n", program))
	must(syscall.Mkfifo(program+".states", 0o600))
	states, err := os.OpenFile(program+".states", os.O_RDWR, 0)
	must(err)
	h.t.Cleanup(func() { states.Close() })

	session, err := c.StartAgent(h.t.Context(), wire.NewAgent{Agent: "puppet", Dir: dir})
	must(err)
	p := &Puppet{Session: session.ID, home: h, states: states}
	// What it reports before its pane is tapped is lost.
	Eventually(h.t, func() error {
		fmt.Fprintln(states, "idle")
		return p.hasReported(wire.Finished)
	})
	return p
}

// Report has the puppet say "working" or "done", and waits until the session has noted that. It needs no helper.
func (p *Puppet) Report(state string) {
	p.home.t.Helper()
	// The clock that stamps files is coarse, and no real agent edits one in the same instant.
	const tick = 15 * time.Millisecond
	time.Sleep(tick)
	fmt.Fprintln(p.states, state)
	Eventually(p.home.t, func() error { return p.hasReported(wire.Attention(state)) })
	time.Sleep(tick)
}

func (p *Puppet) hasReported(attention wire.Attention) error {
	files, _ := filepath.Glob(filepath.Join(p.home.ArchyHome, "run", "scopes", "*", "status*"))
	for _, file := range files {
		if status, _ := os.ReadFile(file); strings.Contains(string(status), `"`+string(attention)+`"`) {
			return nil
		}
	}
	return fmt.Errorf("none of %q says %q", files, attention)
}
