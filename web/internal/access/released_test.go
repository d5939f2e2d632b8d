package access

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"archipelago-terminal/api/wire"
)

func TestADeviceOfTheFirstReleaseStaysUntilThePasswordChanges(t *testing.T) {
	const stored = `{%q:{"id":"k3x7qa","name":"Safari on iPad","address":"192.0.2.7","origin":"https://node:7443",` +
		`"signed_in_at":"2026-12-01T10:00:00Z","expires_at":"2126-12-31T10:00:00Z"}}`
	file := filepath.Join(t.TempDir(), "devices.json")
	if err := os.WriteFile(file, fmt.Appendf(nil, stored, digest("token")), 0o600); err != nil {
		t.Fatal(err)
	}
	devices, err := OpenDevices(file)
	if err != nil {
		t.Fatal(err)
	}
	device := devices.Find("token", "https://node:7443")
	if device == nil || device.Name != "Safari on iPad" {
		t.Fatalf("the device opened as %+v", device)
	}
	if !device.Stands(wire.PasswordWatch{Service: "new"}) {
		t.Error("the upgrade signed it out")
	}
	if device.Stands(wire.PasswordWatch{Service: "new", Changes: 1}) {
		t.Error("it outlasts a new password, which may be what let it in")
	}
}
