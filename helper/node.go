package helper

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/sessions"
)

func (s *service) Node(sender dbus.Sender) (string, *dbus.Error) {
	return s.report(sender, func(sessions.Actor) (any, error) {
		file, _ := s.config()
		node := wire.Node{
			Account:         sessions.AccountName(os.Getuid()),
			Home:            sessions.Home(),
			Workspace:       s.sessions.DefaultWorkspace(),
			Addresses:       machine.Addresses(),
			Login:           accounts.Login(),
			SSH:             machine.ServesSSH(),
			Installed:       machine.Kind().Installed,
			Backend:         machine.Kind().Node,
			SessionLimit:    file.Limits.Sessions,
			Editor:          programName(s.sessions.Editor()),
			Agent:           s.roster.AgentName(),
			MemoryAvailable: memory("MemAvailable"),
			MemoryTotal:     memory("MemTotal"),
		}
		node.Name, _ = os.Hostname()
		var disk unix.Statfs_t
		if unix.Statfs(node.Workspace, &disk) == nil || unix.Statfs(node.Home, &disk) == nil {
			node.DiskFree = new(disk.Bavail * uint64(disk.Frsize))
			node.DiskTotal = new(disk.Blocks * uint64(disk.Frsize))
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
