package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/web/internal/access"
)

const (
	maxBodyBytes    = 64 << 10
	requestPatience = 45 * time.Second
)

var (
	errSignedOut = wire.Errorf(wire.SignIn, "This device is signed out. Your sessions are still running.")
	errForeign   = wire.Errorf(wire.Denied, "Only the terminal's own page may ask that.")

	statuses = map[wire.Kind]int{
		wire.Invalid:     http.StatusBadRequest,
		wire.SignIn:      http.StatusUnauthorized,
		wire.Denied:      http.StatusForbidden,
		wire.NotFound:    http.StatusNotFound,
		wire.Limit:       http.StatusTooManyRequests,
		wire.Unavailable: http.StatusServiceUnavailable,
		wire.Failed:      http.StatusInternalServerError,
		wire.Storage:     http.StatusInternalServerError,
	}
)

// call is a request, with who sent it and to which origin.
type call struct {
	*http.Request
	origin string
	from   netip.Addr
	device *access.Device // Nil before a sign-in.
}

// locate believes a proxy's headers only from a configured proxy, and only what that proxy itself added.
func (g *gateway) locate(r *http.Request) call {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	c := call{Request: r, origin: "https://" + r.Host, from: peer.Addr().Unmap().WithZone("")}
	if !within(g.TrustedProxies, c.from) {
		return c
	}
	last := func(name string) string {
		all := strings.Join(r.Header.Values(name), ",")
		return strings.TrimSpace(all[strings.LastIndexByte(all, ',')+1:])
	}
	c.origin = cmp.Or(last("X-Forwarded-Proto"), "https") + "://" + cmp.Or(last("X-Forwarded-Host"), r.Host)
	if client, err := netip.ParseAddr(last("X-Forwarded-For")); err == nil {
		c.from = client.Unmap()
	}
	return c
}

// admit refuses what another origin sends, even one on this host name. A browser leaves Origin out only of a plain GET.
func (g *gateway) admit(r *http.Request) (call, error) {
	c := g.locate(r)
	origin, site := r.Header.Get("Origin"), cmp.Or(r.Header.Get("Sec-Fetch-Site"), "same-origin")
	reads := r.Method == http.MethodGet && r.Header.Get("Upgrade") == ""
	// A browser leaves the origin out of a plain read of its own site.
	ownOrigin := origin == c.origin || origin == "" && reads
	if !strings.HasPrefix(c.origin, "https://") || !g.nearby(c.from) || site != "same-origin" || !ownOrigin {
		return c, errForeign
	}
	return c, nil
}

// open serves JSON to anyone at our own origin.
func open[In any](g *gateway, method func(call, In) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		limits := http.NewResponseController(w)
		deadline := time.Now().Add(requestPatience)
		_ = limits.SetReadDeadline(deadline)
		_ = limits.SetWriteDeadline(deadline)
		var input In
		var result any
		c, err := g.admit(r)
		body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if err == nil && r.Method != http.MethodGet && body.Decode(&input) != nil {
			err = wire.Errorf(wire.Invalid, "The request must be JSON, of up to %d KiB.", maxBodyBytes>>10)
		}
		if err == nil {
			result, err = method(c, input)
		}
		respond(w, result, err)
	}
}

// signedIn is open for a device that shows its token. Signing it out abandons the call.
func signedIn[In any](g *gateway, method func(call, In) (any, error)) http.HandlerFunc {
	return open(g, func(c call, input In) (any, error) {
		token := strings.TrimPrefix(c.Header.Get("Authorization"), "Bearer ")
		c.device = g.devices.Find(token, c.origin)
		if c.device == nil {
			return nil, errSignedOut
		}
		ctx, cancel := c.whileSignedIn(c.device)
		defer cancel()
		c.Request = c.WithContext(ctx)
		return method(c, input)
	})
}

func (c call) whileSignedIn(device *access.Device) (context.Context, func()) {
	ctx, cancel := context.WithCancel(c.Context())
	release := context.AfterFunc(device.Life, cancel)
	return ctx, func() { release(); cancel() }
}

func respond(w http.ResponseWriter, result any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		result = wire.Error{Kind: wire.KindOf(err), Message: err.Error()}
		w.WriteHeader(cmp.Or(statuses[wire.KindOf(err)], http.StatusConflict))
	}
	_ = json.NewEncoder(w).Encode(result) // The browser has gone.
}
