//go:build !inspect

package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/kit"
)

// serveInspection exists only in the build that tests drive; see inspect.go.
func serveInspection(fyne.Window, *kit.Stage) {}
