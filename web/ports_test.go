package web

import (
	"slices"
	"testing"
)

func TestPortsCoverTheDefaultsAndTheOwnersChoice(t *testing.T) {
	for _, c := range []struct {
		listen, preview string
		want            []int
	}{
		{"", "", []int{7443, 7444}},
		{"[::1]:8443", "", []int{7443, 7444, 8443, 8444}},
		{":7443", "10.0.0.2:9000", []int{7443, 7444, 9000}},
		{":65535", ":0", []int{7443, 7444, 65535}},
		{"8443", ":70000", []int{7443, 7444}},
	} {
		got := Settings{Listen: c.listen, PreviewListen: c.preview}.Ports()
		if !slices.Equal(got, c.want) {
			t.Errorf("listen %q and preview_listen %q give %v, want %v", c.listen, c.preview, got, c.want)
		}
	}
}
