//go:build bench

package bench

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"archipelago-terminal/test/verdict"
)

// report gathers samples, and prints their medians with a row for each measure and a column for each terminal.
type report struct {
	t        *testing.T
	measures []string
	columns  []string
	samples  map[[2]string][]float64
	verdicts map[string][]string
	began    machineTime
}

func newReport(t *testing.T) *report {
	r := &report{t: t, samples: map[[2]string][]float64{}, verdicts: map[string][]string{}, began: readMachineTime()}
	t.Cleanup(r.print)
	return r
}

func (r *report) add(measure, column string, sample float64) {
	if !slices.Contains(r.measures, measure) {
		r.measures = append(r.measures, measure)
	}
	if !slices.Contains(r.columns, column) {
		r.columns = append(r.columns, column)
	}
	key := [2]string{measure, column}
	r.samples[key] = append(r.samples[key], sample)
}

// figure returns the median of a measure's samples, with its spread.
func (r *report) figure(measure, column string) verdict.Figure {
	return verdict.Of(r.samples[[2]string{measure, column}])
}

func (r *report) median(measure, column string) float64 { return r.figure(measure, column).Value }

// ratio compares two columns of a measure.
func (r *report) ratio(measure, column, base string) verdict.Figure {
	return r.figure(measure, column).Over(r.figure(measure, base))
}

// expect records how a measure stands to its target. A failure fails the run, once all is printed.
func (r *report) expect(measure string, v verdict.Verdict) {
	r.verdicts[measure] = append(r.verdicts[measure], v.String())
	if v.Failed() {
		r.t.Fail()
	}
}

// judge is expect for a fact, such as a count of lost keys, which noise does not excuse.
func (r *report) judge(measure string, met bool, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !met {
		text += " MISSED"
		r.t.Fail()
	}
	r.verdicts[measure] = append(r.verdicts[measure], text)
}

func (r *report) print() {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	defer func() {
		table.Flush()
		now := readMachineTime()
		stolen := (now.stolen - r.began.stolen) / (now.all - r.began.all)
		fmt.Printf("The hypervisor withheld %.1f %% of the processors' time.\n", 100*stolen)
	}()
	for _, column := range r.columns {
		fmt.Fprint(table, "\t", column)
	}
	fmt.Fprintln(table, "\t")
	for _, measure := range r.measures {
		fmt.Fprint(table, measure)
		for _, column := range r.columns {
			fmt.Fprint(table, "\t")
			if r.samples[[2]string{measure, column}] != nil {
				fmt.Fprintf(table, "%.4g", r.median(measure, column))
			}
		}
		fmt.Fprintln(table, "\t"+strings.Join(r.verdicts[measure], "; "))
	}
}

// machineTime is in ticks. A busy host slows every wake-up, and so draws all terminals towards the PTY's own rate.
type machineTime struct{ all, stolen float64 }

func readMachineTime() (m machineTime) {
	stat, _ := os.ReadFile("/proc/stat")
	for _, field := range strings.Fields(string(stat))[1:9] {
		m.stolen, _ = strconv.ParseFloat(field, 64) // The eighth.
		m.all += m.stolen
	}
	return m
}
