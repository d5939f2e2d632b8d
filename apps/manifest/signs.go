package manifest

import (
	"cmp"
	"net/netip"
	"strings"
	"time"
)

// The node's defaults for a health check.
const (
	defaultInterval = 30 * time.Second
	defaultRetries  = 3
)

// Signs are the ways in which a node can show that an app works. A worker may have none.
type Signs struct {
	// HealthWithin is how long the app's health check can take to reach a verdict. It is 0 if the
	// node will never report one, as for a tcp check or one without an endpoint.
	HealthWithin time.Duration
	// Page is set if the app declares a page, which the node then requests.
	Page bool
	// Port is where the app takes TCP connections on the node's loopback. It may be the zero value.
	Port netip.AddrPort
}

// Signs returns what to wait for after an install.
func (m *Manifest) Signs() Signs {
	main := m.app.get("interfaces", "main")
	return Signs{
		HealthWithin: m.healthWithin(),
		Page:         main.present() && cmp.Or(main.get("type").text(), "ui") == "ui",
		Port:         m.mainPort(),
	}
}

func (m *Manifest) healthWithin() time.Duration {
	health := m.app.get("health_check")
	kind := health.get("type").text()
	if (kind != "http" && kind != "cmd") || strings.TrimSpace(health.get("endpoint").text()) == "" {
		return 0
	}
	interval, err := time.ParseDuration(health.get("interval").text())
	if err != nil || interval <= 0 {
		interval = defaultInterval
	}
	retries, given := health.get("retries").number()
	if !given {
		retries = defaultRetries
	}
	// The bounds keep the product from overflowing. An install stops waiting long before them.
	return min(interval, time.Hour) * time.Duration(min(retries, 100)+1)
}

// mainPort prefers the port that the health check names, then the main interface's, then the first.
func (m *Manifest) mainPort() netip.AddrPort {
	endpoint := m.app.get("health_check", "endpoint").text()
	var best netip.AddrPort
	for _, port := range m.app.get("ports").items() {
		address, reachable := loopbackAddress(port)
		switch {
		case !reachable:
		case strings.HasSuffix(endpoint, ":"+port.get("container").text()):
			return address
		case !best.IsValid(), port.get("host").text() == m.app.get("interfaces", "main", "port").text():
			best = address
		}
	}
	return best
}

func loopbackAddress(port value) (address netip.AddrPort, reachable bool) {
	number, isNumber := port.get("host").number()
	host, err := netip.ParseAddr(cmp.Or(port.get("bind").text(), "0.0.0.0"))
	if !isNumber || err != nil || port.get("protocol").text() == "udp" {
		return address, false
	}
	switch host {
	case netip.IPv4Unspecified():
		host = netip.MustParseAddr("127.0.0.1")
	case netip.IPv6Unspecified():
		host = netip.IPv6Loopback()
	}
	return netip.AddrPortFrom(host, uint16(number)), host.IsLoopback()
}
