package hold

import (
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOnlyAStillFingerKeepsHolding(t *testing.T) {
	down, up := event{Type: unix.EV_KEY, Code: buttonTouch, Value: 1}, event{Type: unix.EV_KEY, Code: buttonTouch}
	x := func(value int32) event { return event{Type: unix.EV_ABS, Code: axisX, Value: value} }
	y := func(value int32) event { return event{Type: unix.EV_ABS, Code: axisY, Value: value} }
	for name, test := range map[string]struct {
		reports [][]event
		want    []change
	}{
		"a wobble":    {[][]event{{down, x(500), y(300)}, {x(508)}, {y(291)}}, []change{landed, nothing, nothing}},
		"a tap":       {[][]event{{x(500), y(300), down}, {up}}, []change{landed, left}},
		"a slow drag": {[][]event{{down, x(500), y(300)}, {y(294)}, {y(288)}}, []change{landed, nothing, left}},
		"a second touch": {
			[][]event{{down, x(500)}, {up}, {down, x(900)}, {x(901)}},
			[]change{landed, left, landed, nothing},
		},
		"another axis": {[][]event{{down}, {{Type: unix.EV_ABS, Code: 0x18, Value: 999}}}, []change{landed, nothing}},
	} {
		f := finger{wobble: [2]int32{10, 10}}
		var got []change
		for _, report := range test.reports {
			for _, e := range report {
				f.follow(e)
			}
			got = append(got, f.follow(event{Type: unix.EV_SYN}))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
