// Package kiosk puts the window on a node's own screen, beside the dashboard's kiosk.
// Its system and debian folders hold the units and the rest of the Debian package.
package kiosk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"time"
)

// The virtual terminals. Ours is the first on which logind starts no login.
const (
	dashboardVT = 1
	ourVT       = 7
	loginVT     = 8
)

const (
	dashboardUnit = "archipelago-kiosk.service"
	holdTime      = 3 * time.Second
)

// DashboardPresent reports whether the node's dashboard has a kiosk, running or due to start.
func DashboardPresent() bool {
	enabled, _ := filepath.Glob("/etc/systemd/system/*.wants/" + dashboardUnit)
	return len(enabled) > 0 || running(dashboardUnit)
}

// WayBack tells a person how to return from the dashboard.
func WayBack() string {
	return fmt.Sprintf("To come back, hold one finger still anywhere on the screen for %.0f seconds. "+
		"With a keyboard, press Ctrl+Alt+F%d.", holdTime.Seconds(), ourVT)
}

// ShowDashboard asks the guard to bring the dashboard's kiosk to the front, which it refuses while locked.
func ShowDashboard(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", guardSocket)
	if err != nil {
		return fmt.Errorf("the dashboard opens only from the node's own screen: %w", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	answer, err := io.ReadAll(conn)
	switch {
	case err != nil:
		return err
	case len(answer) == 0:
		return errors.New("the console guard stopped before it answered; try again")
	case string(answer) != granted:
		return errors.New(string(answer))
	}
	return nil
}
