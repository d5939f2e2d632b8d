package gateway

import (
	"encoding/json"
	"os"
	"time"

	"archipelago-terminal/api/wire"
)

// Pair returns a pairing code: the given one while that is good, and otherwise a new one. If the
// dashboard's password unlocked whoever asks, password is the lock's watch on it.
func (g Gateway) Pair(code string, password *wire.PasswordWatch) (wire.Gateway, error) {
	return g.send(wire.GatewayOrder{Verb: "pair", Subject: code, Password: password})
}

// DependsOnPassword reports whether a new dashboard password would sign any browser out. It reads
// the stored devices, so it holds while the gateway restarts.
func (g Gateway) DependsOnPassword() bool {
	var devices map[string]wire.StoredDevice
	text, _ := os.ReadFile(g.Files.Devices()) // A file that cannot be read signs nobody in.
	_ = json.Unmarshal(text, &devices)
	for _, device := range devices {
		if device.DependsOnPassword() && time.Now().Before(device.ExpiresAt) {
			return true
		}
	}
	return false
}
