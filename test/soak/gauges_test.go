//go:build soak

package soak

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"testing"

	"archipelago-terminal/internal/display/inspect"
)

// slack is how far each measure may rise, beyond a tenth, and still be level. SQLite reuses its log from 4 MB on.
var slack = map[string]float64{
	"goroutines": 4, "descriptors": 3, "heap, MB": 2, "resident, MB": 8,
	"growth, kB": 16, "growth, rows": 8, "log, MB": 1,
}

// gauges are series of readings, by measure.
type gauges map[string][]float64

func (g gauges) add(measure string, reading float64) { g[measure] = append(g[measure], reading) }

func (g gauges) readProcess(t *testing.T, pid int) {
	var vitals inspect.Vitals
	conn, err := net.Dial("unix", inspect.VitalsSocket(pid))
	must(t, err)
	defer conn.Close()
	must(t, json.NewDecoder(conn).Decode(&vitals))
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	must(t, err)
	var size, resident int
	pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, err = fmt.Sscan(string(pages), &size, &resident)
	must(t, err)
	g.add("goroutines", float64(vitals.Goroutines))
	g.add("descriptors", float64(len(descriptors)))
	g.add("heap, MB", float64(vitals.HeapBytes)/1e6)
	g.add("resident, MB", float64(resident*os.Getpagesize())/1e6)
}

// judge compares the medians of the second and the last quarter. In the first, caches fill.
func (g gauges) judge(t *testing.T, subject string) {
	median := func(readings []float64) float64 { return slices.Sorted(slices.Values(readings))[len(readings)/2] }
	for _, measure := range slices.Sorted(maps.Keys(g)) {
		readings, verdict := g[measure], "level"
		quarter := max(len(readings)/4, 1)
		early, late := median(readings[quarter:2*quarter]), median(readings[len(readings)-quarter:])
		if late > 1.1*early+slack[measure] {
			verdict = fmt.Sprintf("RISING: %.4g", readings)
			t.Fail()
		}
		fmt.Printf("%-9s %-22s %8.4g to %-8.4g %s\n", subject, measure, early, late, verdict)
	}
}
