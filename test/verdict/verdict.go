// Package verdict judges a benchmark's figure against its target. A benchmark fails only on a miss
// that is larger than the spread of its own samples, since a smaller one may be the machine's noise.
package verdict

import (
	"fmt"
	"math"
	"slices"
)

// Figure is a measurement, and how far to either side of it the truth may lie.
type Figure struct{ Value, Spread float64 }

// Of returns the median of some samples. Its spread is half the width of the median's 95 % confidence
// interval, which is taken from the samples' ranks and so assumes no distribution. One sample has none.
func Of[T ~float64 | ~int64](samples []T) Figure {
	sorted := slices.Sorted(slices.Values(samples))
	count := len(sorted)
	median := float64(sorted[(count-1)/2]+sorted[count/2]) / 2
	const normal95 = 1.96
	outside := max(int((float64(count)-normal95*math.Sqrt(float64(count)))/2), 0)
	return Figure{Value: median, Spread: float64(sorted[count-1-outside]-sorted[outside]) / 2}
}

// Over returns the ratio of two independent figures.
func (f Figure) Over(g Figure) Figure {
	ratio := f.Value / g.Value
	return Figure{Value: ratio, Spread: math.Hypot(f.Spread, ratio*g.Spread) / math.Abs(g.Value)}
}

// Minus returns the difference of two independent figures.
func (f Figure) Minus(g Figure) Figure {
	return Figure{Value: f.Value - g.Value, Spread: math.Hypot(f.Spread, g.Spread)}
}

// Verdict is how a figure stands to its target.
type Verdict struct {
	figure Figure
	unit   string
	target string
	miss   float64 // It is not above zero if the target is met.
}

// AtMost holds the figure to a limit. The unit is the words that follow it, such as "times Git".
func (f Figure) AtMost(limit float64, unit string) Verdict {
	return Verdict{figure: f, unit: unit, target: fmt.Sprint("at most ", limit), miss: f.Value - limit}
}

// AtLeast is the opposite of AtMost.
func (f Figure) AtLeast(limit float64, unit string) Verdict {
	return Verdict{figure: f, unit: unit, target: fmt.Sprint("at least ", limit), miss: limit - f.Value}
}

// Failed reports a miss that is larger than the spread. A figure that is no finite number fails too.
func (v Verdict) Failed() bool {
	sum := v.figure.Value + v.figure.Spread
	return math.IsNaN(sum) || math.IsInf(sum, 0) || v.miss > v.figure.Spread
}

// String gives the figure, its spread and its target. It names every miss, also one that does not fail.
func (v Verdict) String() string {
	text := fmt.Sprintf("%.3g ± %.2g %s (%s)", v.figure.Value, v.figure.Spread, v.unit, v.target)
	switch {
	case v.Failed():
		return text + " MISSED"
	case v.miss > 0:
		return text + " missed, within its spread"
	default:
		return text
	}
}
