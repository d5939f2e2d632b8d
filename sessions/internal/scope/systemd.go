package scope

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/fence"
	"archipelago-terminal/internal/process/daemon"

	"archipelago-terminal/internal/pattern"
)

// Unit names the slice for a scope's folder, or is empty without a user manager. A dash
// in a slice's name nests it, so every session is inside archy.slice.
func Unit(dir string) string {
	if !daemon.Systemd() {
		return ""
	}
	return "archy-" + filepath.Base(dir) + ".slice"
}

// systemd refuses a whole unit for one variable with another name, or with control characters.
var passable = pattern.New(`^([A-Za-z_][A-Za-z0-9_]*)=[^\x00-\x08\x0b-\x1f\x7f\x{fffd}]*$`)

// startUnit runs the supervisor as a service in the request's slice, which carries the limits.
func startUnit(request Request) error {
	env := append(request.Env[:len(request.Env):len(request.Env)], daemon.Marker+"=1")
	run := []string{
		"systemd-run", "--user", "--quiet", "--collect",
		"--unit=" + strings.TrimSuffix(request.Unit, ".slice") + ".service",
		"--slice=" + request.Unit,
		"--description=Archipelago Terminal session " + request.Label.Session,
		"--working-directory=" + request.Dir,
		"--property=OOMPolicy=continue",
		// Only the supervisor is asked to stop, and it ends the rest in order.
		"--property=KillMode=mixed",
		"--property=TimeoutStopSec=10",
		"--property=TasksMax=infinity",
	}
	for _, entry := range env {
		// Given only a name, systemd-run copies its own value, which keeps secrets off the command line.
		if match := passable().FindStringSubmatch(entry); match != nil {
			run = append(run, "--setenv="+match[1])
		}
	}
	if err := limit(request); err != nil {
		return err
	}
	return systemd(env, append(run, "--", request.Program, "helper", "scope")...)
}

// limit comes before the start, so that no program runs for a moment without it.
func limit(request Request) error {
	memory := "75%"
	if request.MemoryMB > 0 {
		memory = fmt.Sprint(request.MemoryMB, "M")
	}
	// With swap unbounded, a runaway would fill it before it met the limit.
	return systemd(nil, "systemctl", "--user", "set-property", "--runtime", request.Unit,
		"MemoryMax="+memory, "MemorySwapMax="+memory, fmt.Sprint("TasksMax=", request.Tasks))
}

func stopUnit(slice string) {
	if err := systemd(nil, "systemctl", "--user", "stop", slice); err != nil {
		log.Printf("stopping %s: %v", slice, err)
	}
	// The limits' files would pile up until a reboot, and `systemctl revert` reloads the whole manager.
	if runtime := paths.LoginRuntime(); runtime != "" {
		_ = os.RemoveAll(filepath.Join(runtime, "systemd", "user.control", slice+".d"))
	}
}

func systemd(env []string, argv ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = env
	if output, err := cmd.CombinedOutput(); err != nil {
		said := strings.TrimRight(string(output), ".\n")
		return wire.Errorf(wire.Failed, "%s failed (%v): %s. Check `systemctl --user status`.", argv[0], err, said)
	}
	return nil
}

// lowSpace is the share of a node's disk, in percent, below which its own dashboard warns too.
const lowSpace = 15

// Warnings says what could end or harm sessions although nobody asked for it.
func Warnings() (warnings []string) {
	account, err := user.Current()
	if err != nil {
		return nil
	}
	if daemon.Systemd() && !exists("/var/lib/systemd/linger", account.Username) {
		warnings = append(warnings, "Sessions stop when this account's last login ends. "+
			"To keep them running, run `loginctl enable-linger`.")
	}
	if err := fence.Check(); err != nil {
		warnings = append(warnings, err.Error())
	}
	var disk unix.Statfs_t
	if accounts.Shared() && unix.Statfs(account.HomeDir, &disk) == nil && disk.Bavail*100 < disk.Blocks*lowSpace {
		free := humanize.IBytes(disk.Bavail * uint64(disk.Frsize))
		warnings = append(warnings, fmt.Sprintf("Only %s is free on the disk that holds the workspaces. "+
			"Delete what you no longer need in %s.", free, account.HomeDir))
	}
	return warnings
}
