package kiosk

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/kiosk/internal/vt"
)

const (
	unit      = "archy-kiosk.service"
	guardUnit = "archy-kiosk-guard.service"
	unitFile  = "/usr/lib/systemd/system/" + unit
	frontFile = "/etc/archipelago-terminal/front"
)

// Screen is something that the machine's display can show.
type Screen string

// The screens.
const (
	Terminal  Screen = "terminal"
	Dashboard Screen = "dashboard"
	Console   Screen = "console"
	NoScreen  Screen = "none" // The machine has no virtual terminals.
)

// Status describes the kiosk.
type Status struct {
	Enabled   bool   `json:"enabled"` // It starts at boot.
	Running   bool   `json:"running"`
	Front     Screen `json:"front"` // What is shown at boot.
	Showing   Screen `json:"showing"`
	Dashboard bool   `json:"dashboard"` // The dashboard has a kiosk too.
}

// Describe returns the kiosk's status. Any account may ask.
func Describe(ctx context.Context) (Status, error) {
	if err := checkInstalled(); err != nil {
		return Status{}, err
	}
	status := Status{
		Enabled:   systemctl(ctx, "is-enabled", unit) == nil,
		Running:   booted() && systemctl(ctx, "is-active", unit) == nil,
		Front:     chosenFront(),
		Showing:   Console,
		Dashboard: DashboardPresent(),
	}
	switch active := vt.Active(); {
	case active == 0:
		status.Showing = NoScreen
	case active == ourVT && status.Running:
		status.Showing = Terminal
	case active == dashboardVT && status.Dashboard:
		status.Showing = Dashboard
	}
	return status, nil
}

// Enable starts the kiosk now and at every boot. An empty front keeps the earlier choice.
func Enable(ctx context.Context, front Screen) error {
	if front != "" && front != Terminal && front != Dashboard {
		return wire.Errorf(wire.Invalid, "%q cannot be in front. Choose terminal or dashboard.", front)
	}
	if err := checkMayChange(); err != nil {
		return err
	}
	if front != "" {
		if err := os.MkdirAll(filepath.Dir(frontFile), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(frontFile, []byte(front+"\n"), 0o644); err != nil {
			return err
		}
	}
	return systemctl(ctx, "enable", "--now", unit)
}

// Disable stops the kiosk, keeps it from starting at boot, and hands the screen back. Sessions keep running.
func Disable(ctx context.Context) error {
	if err := checkMayChange(); err != nil {
		return err
	}
	if err := systemctl(ctx, "disable", "--now", unit); err != nil {
		return err
	}
	if !booted() || vt.Active() != ourVT {
		return nil
	}
	if err := systemctl(ctx, "stop", guardUnit); err != nil {
		return err
	}
	return handBack(ctx)
}

// handBack shows the first console, once the guard has stopped.
func handBack(ctx context.Context) error {
	if err := vt.Pin(false); err != nil { // A guard that had crashed left its pin.
		return err
	}
	return show(ctx, dashboardVT)
}

func chosenFront() Screen {
	text, _ := os.ReadFile(frontFile) // There is none until a choice is made.
	if Screen(strings.Trim(string(text), "\ufeff \t\r\n")) == Dashboard {
		return Dashboard
	}
	return Terminal
}

func checkInstalled() error {
	if _, err := os.Stat(unitFile); err != nil {
		return wire.Errorf(wire.NotFound,
			"The kiosk comes with the Debian package, which is not installed. `make deb` builds it.")
	}
	return nil
}

func checkMayChange() error {
	if err := checkInstalled(); err != nil {
		return err
	}
	if os.Geteuid() != 0 {
		return wire.Errorf(wire.Denied,
			"Changing the kiosk needs root. Run the command with sudo, from an administrator's login.")
	}
	return nil
}

// booted reports whether systemd is running, which in an image builder's chroot it is not.
func booted() bool {
	_, err := os.Stat("/run/systemd/system")
	return err == nil
}

func systemctl(ctx context.Context, args ...string) error {
	output, err := exec.CommandContext(ctx, "systemctl", args...).CombinedOutput()
	if err != nil {
		command := strings.Join(args, " ")
		return wire.Errorf(wire.Failed, "`systemctl %s` failed (%v): %s", command, err, bytes.TrimSpace(output))
	}
	return nil
}
