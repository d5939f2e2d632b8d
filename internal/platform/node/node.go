// Package node is the client of the node's backend. It speaks only over loopback,
// and only to an account that may be trusted with the owner's password.
package node

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
)

const (
	defaultAddress = "127.0.0.1:5678"
	callTimeout    = 10 * time.Second
	maxReplyBytes  = 8 << 20
)

// Backend is a node's RPC endpoint. Its failures are *wire.Error: Denied when it judged
// a request and refused it, Conflict when the session is over, Limit, or Unavailable.
type Backend struct {
	url    string
	http   *http.Client
	client netip.Addr // On whose behalf calls are made. The zero value is this machine.
}

// localBrowser stands for a browser that reaches the gateway over loopback, as through a tunnel.
var localBrowser = netip.MustParseAddr("127.0.0.2")

// For returns the backend as it is called for a browser. The node limits wrong passwords by address,
// so those of a browser must not count against this machine's. For the zero Addr it is unchanged.
func (b *Backend) For(client netip.Addr) *Backend {
	if client.IsLoopback() {
		client = localBrowser
	}
	return &Backend{url: b.url, http: b.http, client: client.WithZone("")}
}

// Find returns this machine's backend, or nil if it has none.
func Find() (*Backend, error) {
	setting := os.Getenv(machine.BackendVariable)
	if !machine.Kind().Node {
		return nil, nil
	}
	if setting == "" {
		return at(defaultAddress, dialTrusted), nil
	}
	address, ok := loopbackAddress(setting)
	if !ok {
		return nil, wire.Errorf(wire.Invalid, "%s must be an http address on loopback with its port, "+
			"such as http://%s, or \"off\". Correct or unset it.", machine.BackendVariable, defaultAddress)
	}
	return at(address, dialTrusted), nil
}

// loopbackAddress resolves no name, so nothing can lead it off the machine.
func loopbackAddress(setting string) (string, bool) {
	parsed, err := url.Parse(setting)
	if err != nil || parsed.Scheme != "http" || parsed.User != nil {
		return "", false
	}
	path := strings.TrimSuffix(parsed.Path, "/")
	if path != "" && path != "/rpc/v1" {
		return "", false
	}

	host := parsed.Hostname()
	if host == "localhost" {
		host = "127.0.0.1"
	}
	address, err := netip.ParseAddrPort(net.JoinHostPort(host, parsed.Port()))
	return address.String(), err == nil && address.Addr().IsLoopback()
}

// Dialer makes one connection to a backend.
type Dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// Through returns another machine's backend.
// The dialer must reach its loopback, and is responsible for who listens there.
func Through(dial Dialer) *Backend { return at(defaultAddress, dial) }

// Healthy reports whether the backend has finished starting.
func (b *Backend) Healthy(ctx context.Context) bool {
	var health struct {
		Recovered bool `json:"crash_recovery_complete"`
	}
	return b.call(ctx, new(Session), "health", nil, &health) == nil && health.Recovered
}

func at(address string, dial Dialer) *Backend {
	return &Backend{url: "http://" + address + "/rpc/v1", http: &http.Client{
		Transport:     &http.Transport{DialContext: dial, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// answer is the backend's reply, or nginx's, which may not be JSON.
type answer struct {
	status int
	Result json.RawMessage
	Error  *struct{ Message string }
}

// holds reads a successful answer's result. For nil, any will do.
func (a answer) holds(result any) bool {
	if a.status != http.StatusOK || a.Result == nil {
		return false
	}
	return result == nil || json.Unmarshal(a.Result, result) == nil
}

// post invokes a method with a session's cookies, and keeps those that come back.
func (b *Backend) post(ctx context.Context, session *Session, method string, params map[string]any) (answer, error) {
	body, err := json.Marshal(struct {
		Method string         `json:"method"`
		Params map[string]any `json:"params,omitempty"`
	}{method, params})
	if err != nil {
		return answer{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.url, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if b.client.IsValid() {
		request.Header.Set("X-Real-IP", b.client.String()) // The backend believes it from loopback.
	}
	session.sign(request)
	response, err := b.http.Do(request)
	if stranger, ok := errors.AsType[*wire.Error](err); ok {
		return answer{}, stranger
	}
	if err != nil {
		return answer{}, errDown
	}
	defer response.Body.Close()
	session.keep(response.Cookies())
	reply := answer{status: response.StatusCode}
	limited := io.LimitReader(response.Body, maxReplyBytes)
	_ = json.NewDecoder(limited).Decode(&reply) // What is not JSON holds no result.
	return reply, nil
}

var (
	errDown = wire.Errorf(wire.Unavailable, "The node's backend is not answering. "+
		"Try again in a moment, or use the local passphrase if one is set.")
	errStrange = wire.Errorf(wire.Unavailable, "The node's backend gave an answer "+
		"that this version does not understand. Use the local passphrase, and update Archipelago Terminal.")
)

// call is for signing in. It goes by the status first, because nginx's failures are not in the backend's form.
func (b *Backend) call(ctx context.Context, session *Session, method string, params map[string]any, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := b.post(ctx, session, method, params)
	switch {
	case err != nil:
		return err
	case reply.status == http.StatusTooManyRequests:
		return wire.Errorf(wire.Limit, "The node has had too many failed sign-ins. "+
			"Wait a minute, or use the local passphrase if one is set.")
	case reply.status == http.StatusUnauthorized:
		return errExpired
	case reply.status >= http.StatusInternalServerError:
		return errDown
	case reply.status == http.StatusOK && reply.Error != nil:
		return refusal(strings.ToLower(reply.Error.Message))
	case !reply.holds(result):
		return errStrange
	}
	return nil
}

// refusal uses our own words, so that nothing a backend says reaches a locked screen.
func refusal(message string) error {
	switch {
	case message == "password incorrect":
		return wire.Errorf(wire.Denied, "That is not the dashboard's password. "+
			"Check the keyboard layout and try again.")
	case strings.Contains(message, "session"):
		return errExpired
	}
	return wire.Errorf(wire.Denied, "The node refused the sign-in. "+
		"Try again; `journalctl -u archipelago` has its reason.")
}
