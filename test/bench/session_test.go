//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

const (
	sessionRounds = 7

	launch    = "launch to restored screen (ms)"
	interrupt = "Ctrl+C during yes to prompt (ms)"
	// The prompt paints its row in the marker's colour, so it shows when a command's last line is on screen.
	markedPrompt = `PS1='\[` + markerSGR + `\e[K\e[m\]$ '`
)

func (w workload) sessionTime() string { return w.name + " output, to the last line (ms)" }

func TestBenchSession(t *testing.T) {
	s, home, r := newScreen(t), testrig.NewHome(t), newReport(t)
	helper := home.Client()
	// Both attach to a session of the helper's, so that tmux and its settings are the same.
	socket := markedSession(t, home, helper, "Alacritty")
	contestants := []terminal{
		{"ours", []string{testrig.Build(t, "."), "--size", fmt.Sprintf("%dx%d", width, height), "--session", "ours"}},
		{"Alacritty", alacritty(t).running("tmux", "-u", "-T", "RGB", "-S", socket, "attach")},
	}
	markedSession(t, home, helper, "ours")
	files := map[string]string{plain.name: plain.save(t), trueColour.name: trueColour.save(t)}
	for round := range 1 + sessionRounds {
		for _, term := range contestants {
			began := time.Now()
			window := s.start(home, term.argv...)
			s.awaitMarker(true)
			if round > 0 { // The first launch of each fills its shader cache.
				r.add(launch, term.name, millisecondsSince(began))
				s.manage()
				for _, w := range []workload{plain, trueColour} {
					frames, began := s.run("cat " + files[w.name])
					s.awaitMarker(true)
					r.add(w.sessionTime(), term.name, millisecondsSince(began))
					r.add(w.name+" output, frames painted", term.name, float64(s.frames.Load()-frames))
				}
				s.run("yes")
				time.Sleep(time.Second)
				began = time.Now()
				s.press(keyControl, keyC)
				s.awaitMarker(true)
				r.add(interrupt, term.name, millisecondsSince(began))
			}
			window.stop()
			s.awaitMarker(false)
			time.Sleep(500 * time.Millisecond)
		}
	}
	r.expect(plain.sessionTime(), r.besideAlacritty(plain.sessionTime()).AtMost(1.1, timesAlacritty))
	r.expect(trueColour.sessionTime(), r.besideAlacritty(trueColour.sessionTime()).AtMost(1.1, timesAlacritty))
	r.expect(launch, r.besideAlacritty(launch).AtMost(2, timesAlacritty))
	r.expect(interrupt, r.besideAlacritty(interrupt).AtMost(3, timesAlacritty))
}

// run enters a command, and returns once its output has pushed the prompt off the screen.
func (s *screen) run(command string) (frames int64, began time.Time) {
	s.Type(command)
	time.Sleep(200 * time.Millisecond)
	frames, began = s.frames.Load(), time.Now()
	s.press(keyReturn)
	s.awaitMarker(false)
	return frames, began
}

// markedSession starts a shell with the marked prompt under a screen of text, and returns its tmux socket.
func markedSession(t *testing.T, home *testrig.Home, helper *client.Client, name string) string {
	rc := filepath.Join(home.Dir, "rc")
	script := markedPrompt + "\nunset HISTFILE\nseq -f 'line %g of what was running yesterday' 500\n"
	must(t, os.WriteFile(rc, []byte(script), 0o600))
	request := wire.NewSession{Name: name, Program: []string{"bash", "--rcfile", rc}, Cols: 150, Rows: 40}
	session, err := helper.Create(t.Context(), request)
	must(t, err)
	status, err := helper.Status(t.Context())
	must(t, err)
	for _, scope := range status.Scopes {
		if scope.Session == session.ID {
			return scope.Socket
		}
	}
	t.Fatalf("%s has no scope in %+v", name, status)
	return ""
}

func TestBenchIdleHelper(t *testing.T) {
	const cpu, resident = "CPU with 8 sessions (% of a core)", "memory with 8 sessions (MB)"
	helper, r := testrig.NewHome(t).Client(), newReport(t)
	for range 8 {
		_, err := helper.Create(t.Context(), wire.NewSession{})
		must(t, err)
	}
	status, err := helper.Status(t.Context())
	must(t, err)
	time.Sleep(2 * time.Second)
	for name, pid := range map[string]int{"helper": status.PID, "one session's supervisor": status.Scopes[0].PID} {
		r.add(cpu, name, idlePercent(t, pid))
		r.add(resident, name, residentMB(t, pid))
	}
	r.expect(cpu, r.figure(cpu, "helper").AtMost(0.1, "%"))
	r.expect(resident, r.figure(resident, "helper").AtMost(40, "MB"))
}
