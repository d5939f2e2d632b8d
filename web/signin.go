package web

import (
	"cmp"
	"crypto/rand"
	"log"
	"strings"
	"time"

	"archipelago-terminal/helper/client"
	"archipelago-terminal/helper/wire"
)

// pairingProof joins the lock's own proofs.
const pairingProof wire.Proof = "pairing"

// greeting is all that a stranger learns, which is what the locked screen shows.
type greeting struct {
	Name   string       `json:"name"`
	Proofs []wire.Proof `json:"proofs"`
}

func (g *gateway) hello(c call, _ struct{}) (any, error) {
	lock, err := g.lock.State(c.Context())
	hello := greeting{Name: lock.NodeName, Proofs: []wire.Proof{pairingProof}}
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
	pending, err := g.prove(c, request)
	if err != nil {
		log.Printf("a sign-in from %s failed", c.from)
		return nil, err
	} else if forgive(); pending != "" {
		return map[string]string{"pending": pending}, nil
	}
	browser := wire.Device{Name: deviceName(c.UserAgent()), Address: c.from.String(), Origin: c.origin}
	token, err := g.devices.Add(browser, time.Duration(g.SignInDays*float64(24*time.Hour)))
	if err == nil {
		log.Printf("%s signed in from %s, by %s", browser.Name, c.from, request.Proof)
	}
	return map[string]string{"token": token}, err
}

// prove has the lock judge a password, on a connection of its own, so nothing else is unlocked by it.
func (g *gateway) prove(c call, request signIn) (pending string, _ error) {
	if request.Proof == pairingProof {
		if _, good := g.pairings.Take(plainCode(strings.ToUpper(request.Secret))); !good {
			return "", wire.Errorf(wire.Denied, "That code is wrong, used or too old. The node's screen has a new one.")
		}
		return "", nil
	}
	owner, _, continued := g.signIns.Look(request.Pending)
	if !continued {
		owner = client.NewOwner(client.Options{})
	}
	lock, err := owner.Unlock(c.Context(), request.Proof, request.Secret)
	switch {
	case lock.NeedsCode && continued:
		return request.Pending, err
	case lock.NeedsCode && err == nil:
		pending = rand.Text()
		time.AfterFunc(time.Until(g.signIns.Put(pending, owner)), owner.Close)
		return pending, nil
	}
	g.signIns.Take(request.Pending)
	if owner.Close(); err == nil && lock.Locked {
		err = errSignedOut
	}
	return "", err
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
	browser := first("Firefox", "Firefox", "FxiOS", "Firefox", "Edg", "Edge", "Chrom", "Chrome", "CriOS", "Chrome", "Safari", "Safari")
	system := first("iPhone", " on iPhone", "iPad", " on iPad", "Android", " on Android", "Macintosh", " on Mac or iPad", "Windows", " on Windows", "Linux", " on Linux")
	return cmp.Or(browser, "A browser") + system
}

func (g *gateway) signOut(c call, _ struct{}) (any, error) { return struct{}{}, g.revoke(c.device.ID) }
