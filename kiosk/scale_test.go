package kiosk

import (
	"strings"
	"testing"
)

func TestScaleFollowsTheNodesRule(t *testing.T) {
	scales := map[int]float64{480: 1, 1280: 1, 1366: 1, 1600: 1.25, 1920: 1.5, 2559: 2, 2560: 1.25, 3840: 2, 7680: 3}
	for width, want := range scales {
		if got, err := scale(width, ""); got != want || err != nil {
			t.Errorf("a panel %d wide gets %v (%v), want %v", width, got, err, want)
		}
	}
}

func TestScaleHonoursTheDashboardsPreset(t *testing.T) {
	for overrides, want := range map[string]float64{
		"ARCHIPELAGO_KIOSK_SCALE=2":                                           2,
		"\ufeffexport ARCHIPELAGO_KIOSK_SCALE=\"1.75\"\r\n\r\n":               1.75,
		"ARCHIPELAGO_KIOSK_SCALE=2\nARCHIPELAGO_KIOSK_SCALE='1' # native":     1,
		"ARCHIPELAGO_KIOSK_TARGET_CSS_WIDTH=960":                              2,
		"ARCHIPELAGO_KIOSK_SCALE=1\nARCHIPELAGO_KIOSK_TARGET_CSS_WIDTH=960\n": 1,
		"# ARCHIPELAGO_KIOSK_SCALE=3\nARCHIPELAGO_KIOSK_SCALE=\n":             1.5,
	} {
		if got, err := scale(1920, overrides); got != want || err != nil {
			t.Errorf("%q gives %v (%v), want %v", overrides, got, err, want)
		}
	}
}

func TestAnUnusableScaleIsNamedAndLeftOut(t *testing.T) {
	for _, value := range []string{"big", "0", "-1", "99", "NaN", "$OTHER"} {
		got, err := scale(1920, "ARCHIPELAGO_KIOSK_SCALE="+value)
		if got != 1.5 || err == nil || !strings.Contains(err.Error(), "ARCHIPELAGO_KIOSK_SCALE="+value) {
			t.Errorf("%q gives %v (%v), want 1.5 and an error that names it", value, got, err)
		}
	}
}

func TestAnExternalOutputComesBeforeTheBuiltInOne(t *testing.T) {
	const builtIn = "eDP-1 connected primary 1366x768+0+0\n   1366x768 60.00*+\nDP-1 disconnected (normal)\n"
	for listing, want := range map[string]string{
		builtIn: "",
		builtIn + "HDMI-1 connected 1920x1080+0+0\n": "--output HDMI-1 --auto --primary --pos 0x0 --output eDP-1 --off",
		builtIn + "DSI-1 connected\n":                "--output eDP-1 --auto --primary --pos 0x0 --output DSI-1 --off",
	} {
		if got := strings.Join(oneOutput(listing), " "); got != want {
			t.Errorf("%q gives %q, want %q", listing, got, want)
		}
	}
}
