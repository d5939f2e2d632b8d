package screen_test

import (
	"flag"
	"strings"
	"testing"

	"archipelago-terminal/terminal/screen"
)

var seeds = flag.Int("seeds", 120, "how many generated programs to compare with each tmux")

func TestGeneratedProgramsMatchTmux(t *testing.T) {
	t.Parallel()
	eachTmux(t, func(t *testing.T, program string) {
		m := startTmux(t, program, 20, 8)
		o := screen.Options{Cols: m.cols, Rows: m.rows, Widths: m.widths}
		compare := func(steps []string) error {
			output := strings.Join(steps, "")
			s := screen.New(o)
			s.Feed(output)
			m.write("\x1bc" + output)
			return m.snapshot().compare(s)
		}
		for seed := range uint64(*seeds) {
			steps := screen.Generate(seed, o)
			if compare(steps) == nil {
				continue
			}
			for n := range steps {
				if err := compare(steps[:n+1]); err != nil {
					t.Fatalf("seed %d differs after %q: %v", seed, strings.Join(steps[:n+1], ""), err)
				}
			}
			t.Fatalf("seed %d differed, but not when run again", seed)
		}
	})
}
