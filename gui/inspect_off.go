//go:build !inspect

package gui

import (
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// serveInspection exists only in the build that tests drive; see inspect.go.
func serveInspection(fyne.Window, *kit.Stage) {}

// timerMinute is the unit of the lock's timers. Only the build that tests drive can shorten it.
func timerMinute() time.Duration { return time.Minute }
