// Package access knows who may use the gateway: the signed-in devices, and the short-lived tickets that they are given.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
)

const (
	maxDevices = 32
	// farewellLife is how long a device that was signed out can still learn why.
	farewellLife = 30 * 24 * time.Hour
	expired      = "This device's sign-in has expired."
)

// Device is a signed-in browser.
type Device struct {
	wire.StoredDevice
	// Life ends at its logout, revocation or expiry.
	Life context.Context `json:"-"`
	end  func(reason string)
}

// Farewell says why the device was signed out, once it has been.
func (d *Device) Farewell() string { return context.Cause(d.Life).Error() }

// Devices is safe for concurrent use. Its file holds only digests of the tokens.
type Devices struct {
	file     string
	mu       sync.Mutex
	byDigest map[string]*Device
	// farewells say why devices were signed out, by the digests of their tokens.
	farewells Tickets[string]
}

func digest(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// OpenDevices reads those that are still signed in.
func OpenDevices(file string) (*Devices, error) {
	d := &Devices{file: file, farewells: Tickets[string]{Life: farewellLife, Most: 2 * maxDevices}}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte("{}"), nil
	}
	if err == nil {
		err = json.Unmarshal(text, &d.byDigest)
	}
	hasNull := d.byDigest == nil || slices.Contains(slices.Collect(maps.Values(d.byDigest)), nil)
	if err != nil || hasNull {
		return nil, wire.Errorf(wire.Storage, "%s cannot be read. "+
			"`archy web revoke all` removes it, and devices then sign in again.", file)
	}
	for _, device := range d.byDigest {
		device.begin()
	}
	return d, nil
}

func (d *Device) begin() {
	revocable, revoke := context.WithCancelCause(context.Background())
	life, release := context.WithDeadlineCause(revocable, d.ExpiresAt, wire.Errorf(wire.SignIn, expired))
	d.Life = life
	d.end = func(reason string) {
		revoke(wire.Errorf(wire.SignIn, "%s", reason))
		release()
	}
}

// prune also goes by the wall clock, since a timer does not run while the machine sleeps. d.mu is held.
func (d *Devices) prune() {
	for tokenDigest, device := range d.byDigest {
		if time.Now().After(device.ExpiresAt) {
			device.end(expired)
		}
		if device.Life.Err() != nil {
			d.farewells.Put(tokenDigest, device.Farewell())
			delete(d.byDigest, tokenDigest)
		}
	}
}

func (d *Devices) save() error {
	d.prune()
	text, _ := json.Marshal(d.byDigest) // It holds only plain values.
	return renameio.WriteFile(d.file, text, 0o600)
}

// Add signs a browser in, and returns its token.
func (d *Devices) Add(browser wire.StoredDevice, life time.Duration) (token string, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.prune()
	if len(d.byDigest) >= maxDevices {
		return "", wire.Errorf(wire.Limit, "%d devices are signed in already. "+
			"Sign one out on the node's screen.", maxDevices)
	}
	now := time.Now().Round(0)
	browser.ID, browser.SignedInAt, browser.ExpiresAt = strings.ToLower(rand.Text()[:6]), now, now.Add(life)
	device, token := &Device{StoredDevice: browser}, rand.Text()+rand.Text()
	device.begin()
	d.byDigest[digest(token)] = device
	if err := d.save(); err != nil {
		device.end("")
		return "", wire.Errorf(wire.Storage, "The sign-in could not be stored (%v). "+
			"Free some disk space, and try again.", err)
	}
	return token, nil
}

// Find returns the device that holds a token, if it was issued to this origin, or nil.
func (d *Devices) Find(token, origin string) *Device {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.prune()
	if device := d.byDigest[digest(token)]; device != nil && device.Origin == origin {
		return device
	}
	return nil
}

// WithDigest returns the device whose token has this SHA-256, or nil.
func (d *Devices) WithDigest(tokenDigest string) *Device {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.prune()
	return d.byDigest[tokenDigest]
}

// Farewell says why a token no longer works, or is "" if that is not known.
func (d *Devices) Farewell(token string) string {
	reason, _, _ := d.farewells.Look(digest(token))
	return reason
}

// List returns the devices, oldest first.
func (d *Devices) List() []wire.Device {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.prune()
	list := []wire.Device{}
	for _, device := range d.byDigest {
		list = append(list, device.Device)
	}
	slices.SortFunc(list, func(a, b wire.Device) int { return a.SignedInAt.Compare(b.SignedInAt) })
	return list
}

// DependingOnPassword returns the devices that a new dashboard password would sign out.
func (d *Devices) DependingOnPassword() []wire.StoredDevice {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.prune()
	var list []wire.StoredDevice
	for _, device := range d.byDigest {
		if device.DependsOnPassword() {
			list = append(list, device.StoredDevice)
		}
	}
	return list
}

// Revoke signs out one device, or "all", for a reason that it is told.
func (d *Devices) Revoke(id, reason string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	found := id == "all"
	for _, device := range d.byDigest {
		if id == "all" || id == device.ID {
			found = true
			device.end(reason)
		}
	}
	if !found {
		return wire.Errorf(wire.NotFound, "No device has the id %q. `archy web status` lists them.", id)
	} else if d.save() != nil {
		return os.Remove(d.file) // On a full disk, a restart then signs everyone out, and lets nobody back.
	}
	return nil
}
