package web

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"archipelago-terminal/internal/platform/accounts"
)

const (
	maxConnections, maxFromOneAddress = 256, 64
	maxHeaderBytes                    = 32 << 10
	tlsHandshake                      = 0x16 // The first byte of one.
)

// tailnets is where Tailscale's addresses are.
var tailnets = netip.MustParsePrefix("100.64.0.0/10")

// nearby reports whether an address is private, or on one of this machine's own networks, or allowed by the owner.
func (s Settings) nearby(address netip.Addr) bool {
	local := address.IsPrivate() || address.IsLoopback() || address.IsLinkLocalUnicast() || tailnets.Contains(address)
	if local || within(s.Allow, address) || within(s.TrustedProxies, address) {
		return true
	}
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.Contains(address.AsSlice())
	})
}

func within(networks []network, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(n network) bool { return n.Contains(address) })
}

// listener hangs up on strangers and on more connections than are allowed.
type listener struct {
	*net.TCPListener
	settings Settings

	mu   sync.Mutex
	all  int
	from map[netip.Addr]int
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		tcp, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		address := tcp.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap().WithZone("")
		c := &connection{Conn: tcp, release: sync.OnceFunc(func() { l.count(address, -1) })}
		if l.count(address, 1) && l.settings.nearby(address) {
			return c, nil
		}
		c.Close()
	}
}

// count reports whether the limits still hold.
func (l *listener) count(address netip.Addr, by int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all += by
	l.from[address] += by
	if l.from[address] == 0 {
		delete(l.from, address)
	}
	return l.all <= maxConnections && l.from[address] <= maxFromOneAddress
}

// connection answers plain HTTP itself, with a pointer and nothing more.
type connection struct {
	net.Conn
	release func()
	begun   bool
}

func (c *connection) Close() error {
	c.release()
	return c.Conn.Close()
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if first := !c.begun && n > 0; first && p[0] != tlsHandshake {
		c.point(io.MultiReader(strings.NewReader(string(p[:n])), io.LimitReader(c.Conn, maxHeaderBytes)))
		return 0, io.EOF
	}
	c.begun = c.begun || n > 0
	return n, err
}

const pointer = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="dark"><title>Archipelago Terminal</title>
<h1>This needs a secure connection</h1><p>Open <a href="https://%[1]s/">https://%[1]s/</a></p>
<p>Or use SSH: <code>ssh -t %s@%s archy session resume</code></p>`

func (c *connection) point(plain io.Reader) {
	request, err := http.ReadRequest(bufio.NewReader(plain))
	if err != nil {
		return
	}
	address := html.EscapeString(request.Host)
	body := fmt.Sprintf(pointer, address, html.EscapeString(accounts.Login()), html.EscapeString(hostOf(request.Host)))
	response := &http.Response{
		StatusCode: http.StatusUpgradeRequired, ProtoMajor: 1, ProtoMinor: 1, Close: true,
		ContentLength: int64(len(body)), Body: io.NopCloser(strings.NewReader(body)),
		Header: http.Header{
			"Content-Type":            {"text/html; charset=utf-8"},
			"Content-Security-Policy": {"default-src 'none'"},
		},
	}
	_ = response.Write(c.Conn) // The connection ends either way.
}

func hostOf(hostAndPort string) string {
	if host, _, err := net.SplitHostPort(hostAndPort); err == nil {
		return host
	}
	return strings.Trim(hostAndPort, "[]")
}
