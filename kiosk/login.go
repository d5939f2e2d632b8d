package kiosk

import (
	"context"
	"os"

	"archipelago-terminal/kiosk/internal/vt"
)

// loginUnit asks for an operator's password on loginVT. The kiosk starts it when X keeps failing.
// The other consoles stay closed meanwhile, because the first may log the operator in without a password.
const loginUnit = "archy-kiosk-login.service"

// ShowLogin brings the login prompt's console to the front. It needs root.
func ShowLogin(ctx context.Context) error {
	return takeScreen(ctx, loginVT)
}

// LeaveLogin returns to our screen, whose X server then tries again, or
// to the first console if the kiosk has been turned off. It needs root.
func LeaveLogin(ctx context.Context) error {
	if vt.Active() != loginVT {
		return nil
	}
	if running(guardUnit) {
		return takeScreen(ctx, ourVT)
	}
	return handBack(ctx)
}

// running reports whether a system unit is active, or on its way there. It needs no bus.
func running(unit string) bool {
	_, err := os.Lstat("/run/systemd/units/invocation:" + unit)
	return err == nil
}
