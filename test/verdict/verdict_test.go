package verdict

import "testing"

func TestOnlyAMissLargerThanTheSpreadFails(t *testing.T) {
	steady := Of([]float64{10, 10, 10, 10, 10})
	noisy := Of([]float64{14, 10, 12, 11, 13})
	outlier := Of([]float64{12, 12, 12, 12, 12, 12, 12, 12, 900})
	for _, c := range []struct {
		verdict Verdict
		want    string
		fails   bool
	}{
		{noisy.Over(steady).AtMost(1.5, "times"), "1.2 ± 0.2 times (at most 1.5)", false},
		{noisy.Over(steady).AtMost(1.1, "times"), "1.2 ± 0.2 times (at most 1.1) missed, within its spread", false},
		{noisy.Over(steady).AtLeast(1.5, "times"), "1.2 ± 0.2 times (at least 1.5) MISSED", true},
		{outlier.Over(steady).AtMost(1.1, "times"), "1.2 ± 0 times (at most 1.1) MISSED", true},
		{noisy.Minus(noisy).AtLeast(3, "ms"), "0 ± 2.8 ms (at least 3) MISSED", true},
		{Of([]int64{7}).AtMost(6, "MB"), "7 ± 0 MB (at most 6) MISSED", true},
		{steady.Over(Figure{}).AtLeast(1, "times"), "+Inf ± NaN times (at least 1) MISSED", true},
	} {
		if got := c.verdict.String(); got != c.want || c.verdict.Failed() != c.fails {
			t.Errorf("got %q (fails: %v), want %q", got, c.verdict.Failed(), c.want)
		}
	}
}
