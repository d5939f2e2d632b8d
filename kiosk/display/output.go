package display

import (
	"fmt"
	"time"

	"github.com/jezek/xgb/randr"
)

// outputCheck is how often AwaitOutput looks again.
const outputCheck = 250 * time.Millisecond

// AwaitOutput returns once a monitor is connected and switched on, since the toolkit cannot
// fill a screen that has none. It calls waiting first, if there is none yet.
func (d *Display) AwaitOutput(waiting func()) error {
	if randr.Init(d.conn) != nil {
		return nil // Without RandR, the toolkit takes the whole screen for a monitor.
	}
	for first := true; ; first = false {
		on, err := d.hasOutput()
		if err != nil {
			return fmt.Errorf("the display cannot say whether a monitor is on: %w", err)
		}
		if on {
			return nil
		}
		if first {
			waiting()
		}
		time.Sleep(outputCheck)
	}
}

func (d *Display) hasOutput() (bool, error) {
	screen, err := randr.GetScreenResourcesCurrent(d.conn, d.root).Reply()
	if err != nil {
		return false, err
	}
	if len(screen.Crtcs) == 0 {
		return true, nil // The driver describes no monitors, which the toolkit treats like a lack of RandR.
	}
	for _, id := range screen.Outputs {
		output, err := randr.GetOutputInfo(d.conn, id, screen.ConfigTimestamp).Reply()
		if err != nil {
			return false, err
		}
		if output.Connection == randr.ConnectionConnected && output.Crtc != 0 {
			return true, nil
		}
	}
	return false, nil
}
