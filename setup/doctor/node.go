package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/fence"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions"

	"archipelago-terminal/internal/pattern"
)

const (
	// nodeAccount is the only one whose containers the node's doctor knows.
	nodeAccount     = "archipelago"
	nodeDoctorTimer = "/etc/systemd/system/archipelago-doctor.timer"
	// podmanSettings, in the home folder, makes Podman use the package's container monitor.
	podmanSettings = ".config/containers/containers.conf.d/10-archipelago-terminal.conf"
)

// doomedMonitor matches the command lines that the node's doctor looks for.
var doomedMonitor = pattern.New(`conmon.*--exit-command`)

// Firewall checks the package's rules. It needs no helper, which does not start without them.
func Firewall() []wire.Finding {
	if !accounts.Shared() {
		return nil
	}
	finding := passed("Sessions are kept from the dashboard's browser and from the gateway's ports.")
	if err := fence.Check(); err != nil {
		finding = found(wire.Failure, err.Error(), "`journalctl -b -u archy-account` has the whole error.")
	}
	finding.Check = "firewall"
	return []wire.Finding{finding}
}

// nodeChecks are those of the sessions' account that mean something only on a node.
func nodeChecks() []check {
	if _, err := os.Stat(nodeDoctorTimer); err != nil {
		return nil
	}
	return []check{{"containers", containers}}
}

func containers(context.Context) wire.Finding {
	const danger = "Within five minutes the node's doctor ends "
	if accounts.Is(os.Getuid(), nodeAccount) {
		return passed("The node's doctor knows this account's containers.")
	}
	if !accounts.Shared() {
		return found(wire.Warning, danger+"each container of this account, development databases included.",
			"Use the package's sessions, whose containers it leaves alone.")
	}
	if _, err := os.Stat(filepath.Join(sessions.Home(), podmanSettings)); err != nil {
		return found(wire.Warning, danger+"each container that a session starts.", "sudo systemctl start archy-account")
	}
	if count := doomedMonitors(); count > 0 {
		return found(wire.Warning, fmt.Sprintf("%s%d of the running containers.", danger, count),
			"Restart them, with no conmon_path of your own in Podman's settings.")
	}
	return passed("Containers and development databases outlive the node's doctor.")
}

func doomedMonitors() int {
	count := 0
	for _, process := range proc.All() {
		if process.Name == "conmon" && isOurs(process) &&
			doomedMonitor().MatchString(strings.Join(process.Args(), " ")) {
			count++
		}
	}
	return count
}

func isOurs(process proc.Process) bool {
	info, err := os.Stat(fmt.Sprint("/proc/", process.PID))
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
