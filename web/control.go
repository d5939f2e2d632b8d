package web

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
)

// obey takes the owner service's orders, on a socket in a folder that only their shared account can enter.
func (g *gateway) obey(ctx context.Context, files paths.Web) error {
	return files.Control(func(socket string) error {
		_ = os.Remove(socket)
		orders, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
		if err != nil {
			return err
		}
		orders.SetUnlinkOnClose(false) // Its path will not last.
		context.AfterFunc(ctx, func() { orders.Close() })
		go func() {
			for conn, err := orders.Accept(); !errors.Is(err, net.ErrClosed); conn, err = orders.Accept() {
				if err == nil {
					g.answer(conn)
				}
			}
		}()
		return nil
	})
}

func (g *gateway) answer(conn net.Conn) {
	defer conn.Close()
	var order wire.GatewayOrder
	if conn.SetDeadline(time.Now().Add(5*time.Second)) != nil {
		return
	}
	if json.NewDecoder(io.LimitReader(conn, maxBodyBytes)).Decode(&order) != nil {
		return
	}
	var reply wire.GatewayReply
	var pairing *wire.Pairing
	switch order.Verb {
	case "pair":
		pairing = g.pair(order.Subject, order.Password)
	case "unpair":
		g.pairings.Take(plainCode(order.Subject))
	case "revoke":
		if err := g.revoke(order.Subject, "This device was signed out from the node."); err != nil {
			reply.Error = &wire.Error{Kind: wire.KindOf(err), Message: err.Error()}
		}
	case "stop":
		defer g.stop()
	}
	reply.Gateway = g.status()
	reply.Gateway.Pairing = pairing
	_ = json.NewEncoder(conn).Encode(reply) // The caller sees that none came.
}

// plainCode forgives how a code was typed. No code has a 0, 1 or 8, so those stand for the letters like them.
var plainCode = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B").Replace

// pair returns a code of 50 bits: the given one while that has a minute left, and otherwise a new one.
func (g *gateway) pair(code string, password *wire.PasswordWatch) *wire.Pairing {
	_, until, _ := g.pairings.Look(plainCode(code))
	if time.Until(until) < time.Minute {
		g.pairings.Take(plainCode(code))
		fresh := rand.Text()
		code = fresh[:5] + "-" + fresh[5:10]
		until = g.pairings.Put(plainCode(code), wire.Opening{Proof: wire.PairingCode, Password: password})
	}
	return &wire.Pairing{Code: code, URL: g.urls()[0] + "#pair=" + code, ExpiresAt: until}
}

// revoke signs out one device, or "all". Each is told the reason when it next calls.
func (g *gateway) revoke(subject, reason string) error {
	if subject == "all" {
		g.pairings.Clear()
		g.signIns.Clear()
	}
	err := g.devices.Revoke(subject, reason)
	if err == nil {
		log.Printf("signed out: %s", subject)
	}
	return err
}
