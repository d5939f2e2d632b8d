package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/web/internal/access"
)

const (
	maxBodyBytes = 64 << 10
	// maxProseBytes leaves room for the longest prompt, with JSON's escapes.
	maxProseBytes   = 4 * wire.MaxPromptBytes
	requestPatience = 45 * time.Second
)

var (
	errForeign = wire.Errorf(wire.Denied, "Only the terminal's own page may ask that.")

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

// endpoint answers a call that has been admitted.
type endpoint func(http.ResponseWriter, call)

// open serves anyone at our own origin.
func (g *gateway) open(serve endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		extendDeadlines(w)
		c, err := g.admit(r)
		if err != nil {
			respond(w, nil, err)
			return
		}
		serve(w, c)
	}
}

// signedIn is open for a device that shows its token. Signing it out abandons the call.
func (g *gateway) signedIn(serve endpoint) http.HandlerFunc {
	return g.open(func(w http.ResponseWriter, c call) {
		token := strings.TrimPrefix(c.Header.Get("Authorization"), "Bearer ")
		c.device = g.devices.Find(token, c.origin)
		if c.device == nil {
			respond(w, nil, signedOut(g.devices.Farewell(token)))
			return
		}
		ctx, cancel := c.whileSignedIn(c.device)
		defer cancel()
		c.Request = c.WithContext(ctx)
		serve(w, c)
	})
}

// signedOut is the refusal of a device that is not signed in. The reason may be unknown.
func signedOut(reason string) error {
	reason = cmp.Or(reason, "This device is signed out.")
	return wire.Errorf(wire.SignIn, "%s Your sessions are still running.", reason)
}

// extendDeadlines gives a request some more time. A stream calls it whenever it has made progress.
func extendDeadlines(w http.ResponseWriter) {
	limits := http.NewResponseController(w)
	deadline := time.Now().Add(requestPatience)
	_ = limits.SetReadDeadline(deadline)
	_ = limits.SetWriteDeadline(deadline)
}

// reads makes an endpoint of a method that takes no body.
func reads(method func(call) (any, error)) endpoint {
	return func(w http.ResponseWriter, c call) {
		result, err := method(c)
		respond(w, result, err)
	}
}

// takes makes an endpoint of a method that takes JSON.
func takes[In any](method func(call, In) (any, error)) endpoint {
	return takesUpTo(maxBodyBytes, method)
}

// takesProse is takes for a body that holds the owner's words to an agent.
func takesProse[In any](method func(call, In) (any, error)) endpoint {
	return takesUpTo(maxProseBytes, method)
}

func takesUpTo[In any](limit int64, method func(call, In) (any, error)) endpoint {
	return func(w http.ResponseWriter, c call) {
		var input In
		body := json.NewDecoder(http.MaxBytesReader(w, c.Body, limit))
		if c.ContentLength > limit || body.Decode(&input) != nil {
			respond(w, nil, wire.Errorf(wire.Invalid, "The request must be JSON, of up to %d KiB.", limit>>10))
			return
		}
		result, err := method(c, input)
		respond(w, result, err)
	}
}

// done is the answer of a call that has nothing to report.
func done(err error) (any, error) { return struct{}{}, err }

// id is the session, run or request that the path names.
func (c call) id() string { return c.PathValue("id") }

func (c call) query(name string) string { return c.URL.Query().Get(name) }

func (c call) flag(name string) bool { return c.query(name) == "true" }

// number reads a count from the query. Anything else there stands for the default, which is 0.
func (c call) number(name string) int {
	number, _ := strconv.Atoi(c.query(name))
	return number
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
