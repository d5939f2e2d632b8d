package kiosk

import (
	"slices"
	"testing"
)

func FuzzDisplaySettings(f *testing.F) {
	f.Add("export ARCHIPELAGO_KIOSK_SCALE='1.25'\r\nARCHIPELAGO_KIOSK_TARGET_CSS_WIDTH=1e3;", uint16(1920))
	f.Add("eDP-1 connected primary\nHDMI-1 connected\nDP-1 disconnected", uint16(0))
	f.Fuzz(func(t *testing.T, text string, width uint16) {
		if factor, _ := scale(int(width), text); factor != min(max(factor, 0.5), 4) {
			t.Errorf("the scale is %v", factor)
		}
		if args := oneOutput(text); args != nil && !slices.Contains(args, "--primary") {
			t.Errorf("%q leaves no output on", args)
		}
	})
}
