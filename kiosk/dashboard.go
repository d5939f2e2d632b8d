// Package kiosk puts the window on a node's own screen, beside the dashboard's kiosk.
// Its system folder holds the units and the rest of the Debian package.
package kiosk

import (
	"context"
	"fmt"
	"os"
	"time"

	"archipelago-terminal/kiosk/internal/vt"
)

// The virtual terminals. Ours is the first on which logind starts no login.
const (
	dashboardVT = 1
	ourVT       = 7
)

const (
	// dashboardRunning is the link that systemd keeps while the dashboard's kiosk unit is started.
	dashboardRunning = "/run/systemd/units/invocation:archipelago-kiosk.service"
	switchTimeout    = 5 * time.Second
	holdTime         = 3 * time.Second
)

// DashboardPresent reports whether the node's dashboard has a kiosk to switch to.
func DashboardPresent() bool {
	_, err := os.Lstat(dashboardRunning)
	return err == nil
}

// WayBack tells a person how to return from the dashboard.
func WayBack() string {
	return fmt.Sprintf("To come back, hold one finger still anywhere on the screen for %.0f seconds. With a keyboard, press Ctrl+Alt+F%d.", holdTime.Seconds(), ourVT)
}

// ShowDashboard brings the dashboard's kiosk to the front. It works
// only in the window that the kiosk unit runs, and only while that is unlocked.
func ShowDashboard(ctx context.Context) error {
	if err := show(ctx, vt.Own, dashboardVT); err != nil {
		return fmt.Errorf("the dashboard opens only from the node's own screen, once it is unlocked (%w)", err)
	}
	return nil
}

func show(ctx context.Context, console vt.Console, number int) error {
	if err := console.Show(number); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, switchTimeout)
	defer cancel()
	return vt.Await(ctx, number)
}
