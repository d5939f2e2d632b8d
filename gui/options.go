package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/api/client"
	"archipelago-terminal/kiosk/display"
)

// Options configure Run.
type Options struct {
	Client *client.Client
	Owner  *client.Owner
	Size   fyne.Size
	// Screen is where to open. Empty means Home, unless the owner skips it.
	Screen Screen
	// Session is the id, id prefix or name of a session to attach to.
	Session string
	// Kiosk is for a display with no desktop, and needs Display.
	Kiosk bool
	// Fullscreen makes a kiosk fill its display.
	Fullscreen bool
	Display    *display.Display
	// Quit, if it is not nil, closes the window when it is closed itself.
	Quit <-chan struct{}
	// Demo labels the data as made up.
	Demo bool
	// DemoPassphrase is shown on a demo's lock screen.
	DemoPassphrase string
}
