//go:build bench

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// TestBenchAgentSession weighs a session whose Codex has a server beside one whose Codex runs alone,
// after one turn. Each is measured with no other Codex running, since they would share pages.
func TestBenchAgentSession(t *testing.T) {
	const (
		shared, own = "a session, shared pages divided (MB)", "a session, its own pages (MB)"
		cpu         = "the helper beside an idle Codex (% of a core)"
		ours, alone = "with a server", "Codex alone"
		allowed     = 1.5
	)
	r := newReport(t)
	home := testrig.NewHome(t)
	home.InstallCodex()
	home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	helper := home.Client()
	for round := range 3 {
		for name, flags := range map[string]string{ours: "", alone: "--no-daemon"} {
			program := []string{"bash", "-lic", "codex " + flags + " 'say hello'"}
			session, err := helper.Create(t.Context(), wire.NewSession{Program: program})
			must(t, err)
			awaitAnswer(t, helper, session.ID)
			chat, err := helper.Chat(t.Context(), wire.ChatRequest{Session: session.ID})
			must(t, err)
			if hasServer := chat.Closed == ""; hasServer != (name == ours) {
				t.Fatalf("%s: Chat says %q", name, chat.Closed)
			}
			time.Sleep(2 * time.Second)

			var sharedMB, ownMB float64
			for _, p := range home.Processes() {
				if p.Getenv(wire.SessionVariable) == session.ID {
					sharedMB += rollupMB(t, p.PID, "Pss:")
					ownMB += rollupMB(t, p.PID, "Anonymous:")
				}
			}
			r.add(shared, name, sharedMB)
			r.add(own, name, ownMB)
			if name == ours && round == 0 {
				status, err := helper.Status(t.Context())
				must(t, err)
				r.add(cpu, ours, idlePercent(t, status.PID))
			}
			home.Archy("session", "end", session.ID, "--yes")
		}
	}
	for _, measure := range []string{shared, own} {
		r.expect(measure, r.ratio(measure, ours, alone).AtMost(allowed, "times Codex alone"))
	}
	r.expect(cpu, r.figure(cpu, ours).AtMost(0.1, "%"))
}

func awaitAnswer(t *testing.T, helper *client.Client, id string) {
	testrig.Eventually(t, func() error {
		session, err := helper.Session(t.Context(), id)
		if err != nil || session.Agent == nil || session.Agent.Conversation == "" ||
			session.Agent.Attention != wire.Finished {
			return fmt.Errorf("the agent is %+v (%w)", session.Agent, err)
		}
		return nil
	})
}

// rollupMB returns a figure of all of a process's mappings, or 0 if it has exited.
func rollupMB(t *testing.T, pid int, field string) float64 {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, rest, found := strings.Cut(string(rollup), "\n"+field)
	if !found {
		return 0
	}
	var kibibytes float64
	_, err := fmt.Sscan(rest, &kibibytes)
	must(t, err)
	return kibibytes / 1024
}
