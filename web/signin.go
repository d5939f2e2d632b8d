package web

import (
	"cmp"
	"crypto/rand"
	"log"
	"strings"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
)

// greeting is all that a stranger learns, which is what the locked screen shows.
type greeting struct {
	Name   string       `json:"name"`
	Proofs []wire.Proof `json:"proofs"`
}

func (g *gateway) hello(c call) (any, error) {
	lock, err := g.lock.State(c.Context())
	hello := greeting{Name: lock.NodeName, Proofs: []wire.Proof{wire.PairingCode}}
	if err == nil && lock.Node != wire.NodeAbsent {
		hello.Proofs = append(hello.Proofs, wire.NodePassword)
	}
	if lock.HasPassphrase {
		hello.Proofs = append(hello.Proofs, wire.Passphrase)
	}
	return hello, nil
}

type signIn struct {
	Proof   wire.Proof
	Secret  string
	Pending string // From the answer to a password that needs a second factor.
}

func (g *gateway) signIn(c call, request signIn) (any, error) {
	forgive, heard := g.tries.Begin(c.from)
	if !heard {
		return nil, wire.Errorf(wire.Limit, "There have been too many wrong tries. Wait a minute.")
	}
	prove := g.proveToLock
	if request.Proof == wire.PairingCode {
		prove = g.provePairing
	}
	answer, err := prove(c, request)
	if err != nil {
		log.Printf("a sign-in from %s failed", c.from)
		return nil, err
	}
	forgive()
	return answer, nil
}

// signInAnswer has the device's token, or else what a second factor must come with.
type signInAnswer struct {
	Token   string `json:"token,omitempty"`
	Pending string `json:"pending,omitempty"`
}

func (g *gateway) provePairing(c call, request signIn) (signInAnswer, error) {
	opening, good := g.pairings.Take(plainCode(strings.ToUpper(request.Secret)))
	if !good {
		return signInAnswer{}, wire.Errorf(wire.Denied,
			"That code is wrong, used or too old. The node's screen has a new one.")
	}
	return g.addDevice(c, opening)
}

// proveToLock has the lock judge a secret, on a connection of its own, so nothing else is unlocked by it.
func (g *gateway) proveToLock(c call, request signIn) (signInAnswer, error) {
	owner, _, continued := g.signIns.Look(request.Pending)
	if !continued {
		owner = client.NewOwner(client.Options{})
	}
	lock, err := owner.UnlockRemote(c.Context(), request.Proof, request.Secret, c.from)
	switch {
	case lock.NeedsCode && continued:
		return signInAnswer{Pending: request.Pending}, err
	case lock.NeedsCode && err == nil:
		pending := rand.Text()
		until := g.signIns.Put(pending, owner)
		time.AfterFunc(time.Until(until), owner.Close)
		return signInAnswer{Pending: pending}, nil
	}
	g.signIns.Take(request.Pending)
	// The connection keeps the lock watching the password until the device is stored.
	defer owner.Close()
	switch {
	case err != nil:
		return signInAnswer{}, err
	case lock.Locked:
		return signInAnswer{}, signedOut("")
	case request.Proof == wire.Passphrase:
		return g.addDevice(c, wire.Opening{Proof: wire.Passphrase})
	}
	return g.addDevice(c, wire.Opening{Proof: wire.NodePassword, Password: &lock.Password})
}

func (g *gateway) addDevice(c call, opening wire.Opening) (signInAnswer, error) {
	browser := wire.Device{Name: deviceName(c.UserAgent()), Address: c.from.String(), Origin: c.origin}
	life := time.Duration(g.SignInDays * float64(24*time.Hour))
	token, err := g.devices.Add(wire.StoredDevice{Device: browser, Opening: opening}, life)
	if err != nil {
		return signInAnswer{}, err
	}
	log.Printf("%s signed in from %s, by %s", browser.Name, c.from, opening.Proof)
	return signInAnswer{Token: token}, nil
}

// deviceName uses our own words, so nothing that a browser says of itself reaches the owner's screen.
func deviceName(userAgent string) string {
	first := func(pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(userAgent, pairs[i]) {
				return pairs[i+1]
			}
		}
		return ""
	}
	browser := first(
		"Firefox", "Firefox", "FxiOS", "Firefox", "Edg", "Edge",
		"Chrom", "Chrome", "CriOS", "Chrome", "Safari", "Safari")
	system := first(
		"iPhone", " on iPhone", "iPad", " on iPad", "Android", " on Android",
		"Macintosh", " on Mac or iPad", "Windows", " on Windows", "Linux", " on Linux")
	return cmp.Or(browser, "A browser") + system
}

func (g *gateway) signOut(c call, _ struct{}) (any, error) { return done(g.revoke(c.device.ID, "")) }

// lateSignOut names a token that its browser dropped while it could not reach us.
type lateSignOut struct {
	Digest string // The token's SHA-256, in hexadecimal. It opens nothing.
}

// finishSignOut answers alike whether or not it knew the device.
func (g *gateway) finishSignOut(_ call, request lateSignOut) (any, error) {
	device := g.devices.WithDigest(request.Digest)
	if device == nil {
		return done(nil)
	}
	return done(g.revoke(device.ID, ""))
}
