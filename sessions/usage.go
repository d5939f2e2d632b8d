package sessions

import (
	"math"
	"slices"
	"sync"
	"time"

	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/internal/store"
)

const (
	// SampleInterval is how often Sample should be called while somebody is watching.
	SampleInterval = 2 * time.Second

	sampleLife  = 5 * SampleInterval / 2 // An older sample says nothing about now.
	shortSample = 200 * time.Millisecond
)

// meter turns readings of CPU time into rates. It has no timer of its own.
type meter struct {
	mu       sync.Mutex
	readings map[string]reading // By scope folder.
}

type reading struct {
	at      time.Time
	ticks   uint64
	percent *float64 // Of one core, since the reading before.
}

func (m *meter) percent(scope string) *float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if last := m.readings[scope]; time.Since(last.at) < sampleLife {
		return last.percent
	}
	return nil
}

// record replaces the readings with the given CPU times.
func (m *meter) record(at time.Time, ticks map[string]uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	next := make(map[string]reading)
	for scope, total := range ticks {
		last := m.readings[scope]
		switch elapsed := at.Sub(last.at); {
		case elapsed < shortSample:
			next[scope] = last // Too soon for ticks of a hundredth of a second to mean much.
		case elapsed < sampleLife:
			seconds := float64(total-min(total, last.ticks)) / proc.TicksPerSecond
			next[scope] = reading{at: at, ticks: total, percent: new(math.Round(1000*seconds/elapsed.Seconds()) / 10)}
		default:
			next[scope] = reading{at: at, ticks: total}
		}
	}
	m.readings = next
}

// Sample reads the CPU time of the live sessions, and reports whether there are any.
func (m *Manager) Sample() bool {
	table := proc.All()
	ticks := make(map[string]uint64)
	for _, r := range m.all() {
		if _, running := scopeOf(r).Server.In(table); !running || r.State != store.Live || r.BootID != m.bootID {
			continue
		}
		supervisor, _ := scopeOf(r).Supervisor.In(table) // It is credited with the orphans that it reaps.
		for _, p := range append(scopeOf(r).Members(table), supervisor) {
			ticks[r.ScopeDir] += p.Ticks
		}
	}
	m.meter.record(time.Now(), ticks)
	return len(ticks) > 0
}

// Measure takes a moment to learn the CPU use of the live sessions, unless it is known.
func (m *Manager) Measure() {
	unmeasured := func(r store.Session) bool { return m.alive(r) && m.meter.percent(r.ScopeDir) == nil }
	if slices.ContainsFunc(m.all(), unmeasured) {
		m.Sample()
		time.Sleep(shortSample)
		m.Sample()
	}
}

func memoryOf(processes []proc.Process) (bytes uint64) {
	for _, p := range processes {
		bytes += p.Memory()
	}
	return bytes
}
