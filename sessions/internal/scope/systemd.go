package scope

import (
	"context"
	"fmt"
	"log"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/daemon"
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
var passable = regexp.MustCompile(`^([A-Za-z_][A-Za-z0-9_]*)=[^\x00-\x08\x0b-\x1f\x7f\x{fffd}]*$`)

// startUnit runs the supervisor as a service in the request's slice, and puts the limits on the slice.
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
		if match := passable.FindStringSubmatch(entry); match != nil {
			run = append(run, "--setenv="+match[1])
		}
	}
	if err := systemd(env, append(run, "--", request.Program, "helper", "scope")...); err != nil {
		return err
	}
	memory := "75%"
	if request.MemoryMB > 0 {
		memory = fmt.Sprint(request.MemoryMB, "M")
	}
	return systemd(env, "systemctl", "--user", "set-property", "--runtime", request.Unit, "MemoryMax="+memory, fmt.Sprint("TasksMax=", request.Tasks))
}

func stopUnit(slice string) {
	if err := systemd(nil, "systemctl", "--user", "stop", slice); err != nil {
		log.Printf("stopping %s: %v", slice, err)
	}
}

func systemd(env []string, argv ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = env
	if output, err := cmd.CombinedOutput(); err != nil {
		return wire.Errorf(wire.Failed, "%s failed (%v): %s. Check `systemctl --user status`.", argv[0], err, strings.TrimRight(string(output), ".\n"))
	}
	return nil
}

// Warnings says what could end sessions although nobody asked for it.
func Warnings() []string {
	account, err := user.Current()
	if err != nil || !daemon.Systemd() || exists("/var/lib/systemd/linger", account.Username) {
		return nil
	}
	return []string{"Sessions stop when this account's last login ends. To keep them running, run `loginctl enable-linger`."}
}
