package doctor

import (
	"context"
	"os"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/display/xconn"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/process/child"
)

// Display checks the kiosk, or in a preview the caller's own display.
func Display(ctx context.Context) []wire.Finding { return all(ctx, check{"display", display}) }

func display(ctx context.Context) wire.Finding {
	if accounts.Shared() {
		if child.Command(ctx, "systemctl", "--quiet", "is-active", "archy-kiosk-login.service").Run() == nil {
			return found(wire.Failure, "The screen could not start, so it shows a login prompt.",
				"`journalctl -b -t archy` says why. To try again: sudo systemctl stop archy-kiosk-login")
		}
		const unit, properties = "archy-kiosk.service", "--property=UnitFileState,ActiveState"
		state, _ := child.Output(child.Command(ctx, "systemctl", "show", properties, unit))
		switch {
		case strings.Contains(state, "ActiveState=active"):
			return passed("The kiosk is running.")
		case strings.Contains(state, "UnitFileState=enabled"):
			return found(
				wire.Failure,
				"The kiosk is enabled, and not running.",
				"sudo systemctl start archy-kiosk; `journalctl -b -t archy` has its log.",
			)
		}
		return found(wire.NotChecked, "The kiosk is off.", "To turn it on: sudo archy kiosk enable")
	}
	name := os.Getenv("DISPLAY")
	if !strings.HasPrefix(name, ":") {
		return found(wire.NotChecked, "This login has no local X display. Only the window needs one.", "")
	}
	conn, err := xconn.Open(name)
	if err != nil {
		return found(wire.Warning, "The display "+name+" cannot be opened.", "Check DISPLAY and XAUTHORITY. "+
			"On Wayland, install Xwayland.")
	}
	conn.Close()
	return passed("The display %s can be opened.", name)
}
