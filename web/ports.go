package web

import (
	"net"
	"slices"
)

// Ports returns those on which a browser may expect the gateway or its previews.
// The default ones always count, since a bookmark outlives a change of settings.
func (s Settings) Ports() []int {
	var ports []int
	for _, address := range []string{":" + DefaultPort, s.Listen} {
		if port := portOf(address); port != 0 {
			ports = append(ports, port, min(port+1, maxPort))
		}
	}
	if port := portOf(s.PreviewListen); port != 0 {
		ports = append(ports, port)
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

const maxPort = 65535

// portOf returns 0 for an address that names no fixed port.
func portOf(address string) int {
	_, service, err := net.SplitHostPort(address)
	if err != nil {
		return 0
	}
	port, err := net.LookupPort("tcp", service)
	if err != nil {
		return 0
	}
	return port
}
