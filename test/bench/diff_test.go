//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// rewriteInATurn makes a session whose agent has changed every line of a file, for a diff of so many lines.
func rewriteInATurn(t *testing.T, home *testrig.Home, lines int) (session string) {
	var before, after strings.Builder
	for n := range lines / 2 {
		fmt.Fprintf(&before, "export const tide%d = level(%d, 'low') // Measured at the harbour.\n", n, n)
		fmt.Fprintf(&after, "export const tide%d = level(%d, 'high') // Measured at the pier.\n", n, n+1)
	}
	c := home.Client()
	agent := home.StartPuppet(c, home.Repository("tides", map[string]string{"tides.ts": before.String()}))
	await := func(working bool, changed int) {
		testrig.Eventually(t, func() error {
			change, err := c.Change(t.Context(), wire.ChangeRequest{Subject: wire.Subject{Session: agent.Session}})
			if err == nil && (change.Working != working || change.Added+change.Removed != changed) {
				return fmt.Errorf("the change is %q", change.Summary)
			}
			return err
		})
	}
	agent.Report("working")
	await(true, 0)
	home.Write("tides/tides.ts", after.String())
	agent.Report("done")
	await(false, lines)
	return agent.Session
}

func TestBenchOpeningADiff(t *testing.T) {
	const measure, short, long = "a tap on Changes to the diff's first line (ms)", "500 lines", "50,000 lines"
	r, display := newReport(t), testrig.NewDisplay(t, width, height)
	homes := map[string]*testrig.Home{}
	sessions := map[string]string{}
	for column, lines := range map[string]int{short: 500, long: 50_000} {
		homes[column] = testrig.NewHome(t)
		sessions[column] = rewriteInATurn(t, homes[column], lines)
	}

	for range 5 {
		for column, session := range sessions {
			w := testrig.OpenWindow(t, display, homes[column], "--session", session, "--size", "1280x800")
			tab := w.Find("Changes 1")
			began := time.Now()
			w.Touch(tab)
			for !w.Look().Shows("export const tide0 ") { // See would look too seldom for a measurement.
				if time.Since(began) > 30*time.Second {
					t.Fatalf("the diff never opened: %q", w.Look().Names())
				}
				time.Sleep(4 * time.Millisecond)
			}
			r.add(measure, column, millisecondsSince(began))
			w.Kill()
		}
	}
	r.expect(measure, r.ratio(measure, long, short).AtMost(2, "times as long"))
}
