//go:build bench

package bench

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"archipelago-terminal/internal/process/barepty"
	"archipelago-terminal/test/testrig"
	"archipelago-terminal/test/verdict"
)

const (
	// Terminals take turns, so that a slow spell of the machine falls on all of them.
	// The kernel's PTY alone varies threefold from one second to the next, so the rounds are many.
	rounds       = 9
	keysPerRound = 14
	// No target depends on xterm or kitty, and one round of xterm takes over a minute.
	roundsOfAll = 2

	emptyLatency   = "key to pixel, empty screen (ms)"
	fullLatency    = "key to pixel, full screen (ms)"
	memory         = "memory after the output (MB)"
	idle           = "idle CPU (% of a core)"
	barePTY        = "bare PTY"
	timesAlacritty = "times Alacritty"
	emptyWindow    = "empty Fyne window"
)

func (w workload) rate() string { return w.name + " output (MB/s)" }

func TestBenchTerminal(t *testing.T) {
	s, home, r := newScreen(t), testrig.NewHome(t), newReport(t)
	terminals := []terminal{ours(t), alacritty(t), xterm(t), kitty(t)}
	files := map[string]string{}
	for _, w := range workloads {
		files[w.name] = w.save(t)
	}
	for round := range rounds {
		if testing.Short() || round == roundsOfAll {
			terminals = terminals[:2]
		}
		for _, term := range terminals {
			g := s.host(home, term)
			if round == 0 {
				r.add(idle, term.name, idlePercent(t, g.Process.Pid))
			}
			size := g.do(order{Print: "\x1b[?25l$ "})
			r.add("columns", term.name, float64(size.Cols))
			r.add("rows", term.name, float64(size.Rows))
			s.timeKeys(g, func(ms float64) { r.add(emptyLatency, term.name, ms) })
			g.do(order{Print: fullScreen(size)})
			s.timeKeys(g, func(ms float64) { r.add(fullLatency, term.name, ms) })
			for _, w := range workloads {
				frames := s.frames.Load()
				result := g.do(order{File: files[w.name]})
				r.add(w.rate(), term.name, float64(result.Bytes)/1e6/result.Elapsed.Seconds())
				r.add(w.name+" output (frames/s)", term.name, float64(s.frames.Load()-frames)/result.Elapsed.Seconds())
				time.Sleep(300 * time.Millisecond) // For the last frame.
			}
			r.add(memory, term.name, residentMB(t, g.Process.Pid))
			g.stop()
		}
		for _, w := range workloads {
			r.add(w.rate(), barePTY, drainRate(t, files[w.name]))
		}
	}
	empty := s.start(home, testrig.Build(t, "./test/bench/testdata/emptywindow"))
	s.manage()
	r.add(idle, emptyWindow, idlePercent(t, empty.Process.Pid))
	r.add(memory, emptyWindow, residentMB(t, empty.Process.Pid))

	for _, w := range []workload{plain, trueColour, nonASCII} {
		r.expect(w.rate(), r.besideAlacritty(w.rate()).AtLeast(1.25, timesAlacritty))
	}
	r.expectLeadOrLimit(region.rate())
	r.expect(emptyLatency, r.besideAlacritty(emptyLatency).AtMost(3, timesAlacritty))
	r.expect(memory, r.besideAlacritty(memory).AtMost(1.5, timesAlacritty))
	r.expect(idle, r.figure(idle, "ours").Minus(r.figure(idle, emptyWindow)).AtMost(1, "points on an empty window"))
}

func (r *report) besideAlacritty(measure string) verdict.Figure {
	return r.ratio(measure, "ours", "Alacritty")
}

// expectLeadOrLimit asks for the usual lead where the PTY could carry that, and otherwise for the PTY's own rate.
func (r *report) expectLeadOrLimit(measure string) {
	const lead = 1.25
	if possible := r.ratio(measure, barePTY, "Alacritty").Value; possible < lead {
		unit := fmt.Sprintf("times the bare PTY, which is only %.2f times Alacritty", possible)
		r.expect(measure, r.ratio(measure, "ours", barePTY).AtLeast(0.9, unit))
		return
	}
	r.expect(measure, r.besideAlacritty(measure).AtLeast(lead, timesAlacritty))
}

// drainRate is the most that any terminal could reach: the file's bytes are read from a PTY and thrown away.
func drainRate(t *testing.T, file string) float64 {
	info, err := os.Stat(file)
	must(t, err)
	program, err := barepty.Start([]string{"cat", file}, nil, image.Pt(160, 44))
	must(t, err)
	defer program.Close()
	began := time.Now()
	for buffer := make([]byte, 64<<10); err == nil; {
		_, err = program.Read(buffer)
	}
	return float64(info.Size()) / 1e6 / time.Since(began).Seconds()
}

// timeKeys times keys from the X server's press to the answer's pixels. It presses at uneven
// intervals, so as not to keep step with frames.
func (s *screen) timeKeys(g guest, sample func(ms float64)) {
	g.begin(order{Keys: keysPerRound})
	time.Sleep(300 * time.Millisecond)
	for key := range keysPerRound {
		time.Sleep(40*time.Millisecond + rand.N(30*time.Millisecond))
		began := time.Now()
		s.press(keyA)
		s.awaitMarker(key%2 == 0)
		sample(millisecondsSince(began))
	}
	g.finish()
}

func millisecondsSince(began time.Time) float64 { return time.Since(began).Seconds() * 1000 }

func TestBenchSoak(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes ten minutes")
	}
	const minutes, slack = 10, 1.05
	s, r := newScreen(t), newReport(t)
	g := s.host(testrig.NewHome(t), ours(t))
	peaks, batch := make([]float64, minutes), 0
	for minute := range peaks {
		for began := time.Now(); time.Since(began) < time.Minute; {
			batch++
			g.do(order{Unique: batch})
			peaks[minute] = max(peaks[minute], residentMB(t, g.Process.Pid))
		}
		r.add(fmt.Sprintf("peak memory in minute %d (MB)", minute+1), "ours", peaks[minute])
	}
	const total = "unique output (MB)"
	r.add(total, "ours", float64(batch))
	growth := slices.Max(peaks[minutes/2:]) / slices.Max(peaks[:minutes/2])
	r.judge(total, growth <= slack, "the second half peaks at %.3f times the first (at most %g)", growth, slack)
}
