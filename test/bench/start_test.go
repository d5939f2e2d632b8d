//go:build bench

package bench

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/test/testrig"
)

// TestBenchSessionStart times `archy session new`, beside the last release's, up to the moment
// at which what it started can act.
func TestBenchSessionStart(t *testing.T) {
	const (
		rounds          = 40
		shell, program  = "a shell, to its prompt (ms)", "a program, to its first act (ms)"
		profile         = "the profile alone (ms)"
		ours, released  = "ours", "released"
		allowed         = 1.1
		signalOwnPrompt = `PS1='$ '; unset HISTFILE; PROMPT_COMMAND='echo >~/started'`
	)
	r := newReport(t)
	homes := map[string]*testrig.Home{ours: testrig.NewHome(t), released: testrig.NewHome(t)}
	homes[released].Program = testrig.Released(t)
	for _, home := range homes {
		home.Write(".bash_profile", signalOwnPrompt)
		must(t, syscall.Mkfifo(home.Dir+"/started", 0o600))
		home.Archy("helper", "status")
	}
	for range rounds {
		for name, home := range homes {
			r.add(shell, name, timeStart(t, home))
			r.add(program, name, timeStart(t, home, "--", "sh", "-c", "echo >~/started; exec sleep 600"))
		}
		// The release gave a program no profile at all.
		read := exec.Command("bash", "-lic", "true")
		read.Env = homes[ours].Env()
		read.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		began := time.Now()
		must(t, read.Run())
		r.add(profile, ours, millisecondsSince(began))
	}
	r.expect(shell, r.ratio(shell, ours, released).AtMost(allowed, "times the release"))
	unprofiled := r.figure(program, ours).Minus(r.figure(profile, ours))
	r.expect(
		program,
		unprofiled.Over(r.figure(program, released)).AtMost(allowed, "times the release, without the profile"),
	)
}

// timeStart returns the milliseconds until a new session has written to the pipe in its home.
func timeStart(t *testing.T, home *testrig.Home, args ...string) float64 {
	create := home.Command(append([]string{"session", "new", "--name", "timed"}, args...)...)
	began := time.Now()
	must(t, create.Start())
	_, err := os.ReadFile(home.Dir + "/started")
	took := millisecondsSince(began)
	must(t, err)
	must(t, create.Wait())
	home.Archy("session", "end", "timed", "--yes")
	home.Archy("session", "forget", "timed")
	time.Sleep(100 * time.Millisecond) // For the helper to finish with that.
	return took
}
