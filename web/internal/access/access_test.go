package access

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"archipelago-terminal/api/wire"
)

func TestADeviceOutlivesARestartButNotItsTimeOrOrigin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "devices.json")
		first, _ := OpenDevices(file)
		token, err := first.Add(wire.StoredDevice{Device: wire.Device{Origin: "https://node:7443"}}, time.Hour)
		if stored, _ := os.ReadFile(file); err != nil || strings.Contains(string(stored), token) {
			t.Fatalf("the file holds %s (%v)", stored, err)
		}
		second, _ := OpenDevices(file)
		device := second.Find(token, "https://node:7443")
		if device == nil || second.Find(token, "https://node:8400") != nil {
			t.Fatalf("the token does not hold at its own origin alone: %+v", second.List())
		}
		time.Sleep(time.Hour + time.Second)
		if device.Life.Err() == nil || second.Find(token, "https://node:7443") != nil {
			t.Error("the device outlived its sign-in")
		}
	})
}

func TestTicketsExpireAndAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tickets := Tickets[int]{Life: time.Minute, Most: 2}
		for i, secret := range []string{"a", "b", "c"} {
			tickets.Put(secret, i)
			time.Sleep(time.Second)
		}
		_, oldest := tickets.Take("a")
		value, good := tickets.Take("b")
		_, again := tickets.Take("b")
		time.Sleep(time.Minute)
		if _, late := tickets.Take("c"); oldest || !good || value != 1 || again || late {
			t.Errorf("past the bound %v, fresh %v, again %v, late %v", oldest, good, again, late)
		}
	})
}

func TestGuessesAreBoundedByNetworkAndForgottenInAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tries Tries
		heard := func(address string) bool { _, ok := tries.Begin(netip.MustParseAddr(address)); return ok }
		for _, last := range "12345" {
			heard("fd00::" + string(last))
		}
		if heard("fd00::6") || !heard("192.168.1.2") {
			t.Error("the sixth guess was heard, or another machine's first was not")
		}
		time.Sleep(61 * time.Second)
		if !heard("fd00::6") {
			t.Error("the bound never lifts")
		}
	})
}
