package helper

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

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
			SSH:             servesSSH(),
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

// sshMemory is how long the last look for an SSH server stands. The kernel walks its whole table of connections
// for each look, which takes longer than all the rest of a screen's refresh.
const sshMemory = 10 * time.Second

var lastSSHLook struct {
	sync.Mutex
	at     time.Time
	serves bool
}

func servesSSH() bool {
	lastSSHLook.Lock()
	defer lastSSHLook.Unlock()
	if time.Since(lastSSHLook.at) > sshMemory {
		lastSSHLook.serves = machine.ServesSSH()
		lastSSHLook.at = time.Now()
	}
	return lastSSHLook.serves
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
