package loopback

import (
	"net"
	"testing"
)

func TestASocketNotYetAcceptedHasNoOwner(t *testing.T) {
	here := net.IPv4(127, 0, 0, 1)
	for inode, want := range map[string]bool{"0": false, "4410": true} {
		s := socket{local: "0100007F:0051", remote: "0100007F:C350", inode: inode}
		if found := s.joins(&net.TCPAddr{IP: here, Port: 81}, &net.TCPAddr{IP: here, Port: 50000}); found != want {
			t.Errorf("with inode %s: found %v, want %v", inode, found, want)
		}
	}
}
