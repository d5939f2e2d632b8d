package helper

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/sessions"
)

func (s *service) Node(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		file, _ := s.config()
		node := wire.Node{
			Account: sessions.AccountName(os.Getuid()), Home: sessions.Home(), Workspace: sessions.DefaultWorkspace(),
			Addresses: addresses(), SessionLimit: file.Limits.Sessions,
			Editor: programName(sessions.Editor(file)), Agent: programName(sessions.Agent(file)),
			MemoryAvailable: memory("MemAvailable"), MemoryTotal: memory("MemTotal"),
		}
		node.Name, _ = os.Hostname()
		var disk unix.Statfs_t
		if unix.Statfs(node.Workspace, &disk) == nil || unix.Statfs(node.Home, &disk) == nil {
			node.DiskFree, node.DiskTotal = new(disk.Bavail*uint64(disk.Frsize)), new(disk.Blocks*uint64(disk.Frsize))
		}
		return node, nil
	})
}

func programName(argv []string) string {
	if len(argv) == 0 {
		return ""
	}
	return filepath.Base(argv[0])
}

// addresses returns those that another machine could reach, IPv4 first.
func addresses() []string {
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

// memory returns a field of /proc/meminfo in bytes.
func memory(field string) *uint64 {
	text, _ := os.ReadFile("/proc/meminfo")
	_, rest, _ := strings.Cut(string(text), field+":")
	var kibibytes uint64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return nil
	}
	return new(kibibytes << 10)
}
