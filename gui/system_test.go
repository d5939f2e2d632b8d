package gui

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/guitest"
)

// recordChanges has the owner service describe a machine and accept every change. It returns a check
// of the changes that have been asked for since the last check.
func (d *desk) recordChanges(status wire.System) (wantChanges func(...string)) {
	var mu sync.Mutex
	var changes []string
	d.owner.Handle("Perform", func(args ...any) (any, error) {
		switch args[0] {
		case "status":
			return status, nil
		case "app list":
			return guitest.InstalledApps(), nil
		case "wifi list":
			return []wire.WiFi{{SSID: "Quay", Signal: 55}}, nil
		}
		mu.Lock()
		defer mu.Unlock()
		changes = append(changes, fmt.Sprint(args[0], " ", args[1]))
		return wire.Changed{Message: "It is done."}, nil
	})
	return func(want ...string) {
		d.T.Helper()
		d.Settle()
		mu.Lock()
		defer mu.Unlock()
		if !slices.Equal(changes, want) {
			d.T.Errorf("the changes are %q, want %q", changes, want)
		}
		changes = nil
	}
}

func TestEachOfSystemsRowsChangesItsValue(t *testing.T) {
	status := guitest.System()
	cases := []struct {
		taps   []string
		change string
	}{
		{[]string{"Name", "Save"}, "hostname [" + status.Hostname + "]"},
		{[]string{"Time zone", "Save"}, "timezone [" + status.Timezone + "]"},
		{[]string{"Wi-Fi and addresses", "Quay", "Join"}, "wifi join [Quay ]"},
		{[]string{"DNS", "Quad9", "Save"}, "dns [quad9]"},
		{[]string{"SSH", "Turn on"}, "ssh on []"},
		{[]string{"Keyboard layout", "Deutsch"}, "keyboard [de]"},
		{[]string{"Restart", "Restart now"}, "reboot []"},
		{[]string{"Shut down", "Shut down now"}, "shutdown []"},
	}
	for _, c := range cases {
		guitest.Run(t, c.taps[0], func(w *guitest.Window) {
			d := newDesk(w)
			wantChanges := d.recordChanges(status)
			d.open(System)
			last := len(c.taps) - 1
			d.Tap(c.taps[:last]...)
			wantChanges()
			d.Fits()
			d.Tap(c.taps[last])
			wantChanges(c.change)
			if d.Stage.Covered() {
				d.T.Error("a dialog is still open")
			}
		})
	}
}

func TestAPreviewSaysWhyItChangesNothing(t *testing.T) {
	guitest.Run(t, "preview", func(w *guitest.Window) {
		d := newDesk(w)
		wantChanges := d.recordChanges(wire.System{Hostname: "laptop"})
		d.open(System)
		d.Tap("Name")
		d.See("A preview changes no setting")
		d.SeeNo("Machine name")
		if d.Look().Offers("Shut down") {
			d.T.Error("a preview offers to shut down")
		}
		wantChanges()
	})
}
