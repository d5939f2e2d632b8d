package gui

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/helper/client"
	"archipelago-terminal/kiosk/display"
)

// Screen names a part of the window.
type Screen string

// The screens.
const (
	Home     Screen = "home"
	Terminal Screen = "terminal"
	Sessions Screen = "sessions"
	Runs     Screen = "runs"
	Apps     Screen = "apps"
	Usage    Screen = "usage"
	Tablet   Screen = "tablet"
	Setup    Screen = "setup"
	System   Screen = "system"
	Backup   Screen = "backup"
	Settings Screen = "settings"
	Help     Screen = "help"

	// These are made for one visit, and end when they are left.
	private Screen = "private"
	preview Screen = "preview"
)

// Screens lists every screen, in the order of the navigation.
var Screens = []Screen{Home, Terminal, Sessions, Runs, Apps, Usage, Tablet, Setup, System, Backup, Settings, Help}

// Options configure Run.
type Options struct {
	Client *client.Client
	Owner  *client.Owner
	Size   fyne.Size
	// Screen is where to open. Empty means the welcome panel, unless the owner skips it.
	Screen Screen
	// Session is an id, prefix or name to open attached.
	Session string
	// Kiosk is for a display with no desktop, and needs Display. Fullscreen fills it.
	Kiosk, Fullscreen bool
	Display           *display.Display
	// Demo labels the data as made up, and the lock screen shows DemoPassphrase.
	Demo           bool
	DemoPassphrase string
}
