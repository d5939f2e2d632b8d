// Package machine reads what any account can know of this machine.
package machine

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"regexp"
	"runtime"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
)

const (
	// BackendVariable names another backend on loopback, or none with "off".
	BackendVariable = "ARCHY_NODE_URL"
	// backendProgram is the binary whose presence makes a machine a node.
	backendProgram = "/usr/local/bin/archipelago"
)

// Kind says which commands can work here.
func Kind() catalog.Machine {
	setting := os.Getenv(BackendVariable)
	hasBackend := setting != "off" && (setting != "" || exists(backendProgram))
	return catalog.Machine{Installed: accounts.Shared(), Node: hasBackend}
}

// Describe returns the machine's settings and hardware.
func Describe() wire.System {
	kind := Kind()
	s := wire.System{
		Addresses: Addresses(), Installed: kind.Installed, Node: kind.Node, Login: accounts.Login(),
		Keyboard: cmp.Or(find(`(?m)^XKBLAYOUT="?([^"\s]*)`, "/etc/default/keyboard")...),
		DNS:      find(`(?m)^nameserver\s+(\S+)`, "/etc/resolv.conf"),
		SSH:      ServesSSH(),
		OS:       cmp.Or(find(`(?m)^PRETTY_NAME="?([^"\n]*)`, "/etc/os-release")...),
		CPUs:     runtime.NumCPU(), Architecture: runtime.GOARCH, GPU: exists("/dev/dri"),
	}
	s.Hostname, _ = os.Hostname()
	s.Timezone = Timezone()
	state, err := unix.Adjtimex(new(unix.Timex))
	s.ClockSynced = err == nil && state != unix.TIME_ERROR
	return s
}

// ServesSSH reports whether something listens on port 22.
func ServesSSH() bool { return Listens(22) }

// Listens reports whether something listens on a TCP port.
func Listens(port int) bool {
	listening := fmt.Sprintf(`(:%04X) \S+ 0A `, port)
	return len(find(listening, "/proc/net/tcp", "/proc/net/tcp6")) > 0
}

// Addresses returns those that another machine could reach, IPv4 first.
func Addresses() []string {
	v4, v6 := []string{}, []string{}
	all, _ := net.InterfaceAddrs()
	for _, address := range all {
		if network, ok := address.(*net.IPNet); !ok || !network.IP.IsGlobalUnicast() {
			continue
		} else if network.IP.To4() != nil {
			v4 = append(v4, network.IP.String())
		} else {
			v6 = append(v6, network.IP.String())
		}
	}
	return append(v4, v6...)
}

// find returns the first group of each match in the files.
func find(pattern string, files ...string) []string {
	found, expression := []string{}, regexp.MustCompile(pattern)
	for _, file := range files {
		text, _ := os.ReadFile(file) // What cannot be read is unknown.
		for _, match := range expression.FindAllSubmatch(text, -1) {
			found = append(found, string(match[1]))
		}
	}
	return found
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
