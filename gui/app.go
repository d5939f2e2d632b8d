// Package gui is the window: its navigation, screens and dialogs. It owns no
// state and reads none of the helper's files; all it shows comes through the client.
package gui

import (
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"archipelago-terminal/assets"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/gui/render"
	"archipelago-terminal/terminal"
)

const appName = "Archipelago Terminal"

// smallest is the least size of the window, at which every screen still works.
var smallest = fyne.NewSize(320, 320)

// newWindow makes the program's one window, with its stage.
func newWindow(size fyne.Size) (fyne.Window, *kit.Stage) {
	keepFyneOffTheBus()
	terminal.PrepareTyping()
	// With an id, Fyne would keep and watch a preferences file, and the window owns no state.
	app.SetMetadata(fyne.AppMetadata{Name: appName, Migrations: map[string]bool{"fyneDo": true}})
	application := app.New()
	fyne.SetCurrentApp(kit.Still(render.Measuring(application)))
	application.Settings().SetTheme(kit.Theme{})
	window := application.NewWindow(appName)
	window.SetIcon(fyne.NewStaticResource("icon.png", assets.Icon))
	window.SetPadded(false)
	window.SetMaster()

	stage := kit.NewStage(window)
	stage.ShowAtOnce = render.SetContent(window, kit.AtLeast(smallest.Min(size), stage.View))
	window.Resize(size)
	whenStarted(terminal.DeliverInputAtOnce)
	serveInspection(window, stage)
	return window, stage
}

// whenStarted adds to what runs once the window is on the display.
func whenStarted(do func()) {
	onStarted = append(onStarted, do)
	fyne.CurrentApp().Lifecycle().SetOnStarted(func() {
		for _, do := range onStarted {
			do()
		}
	})
}

var onStarted []func()

// keepFyneOffTheBus sets a session bus address if none is set. Fyne asks the bus for the desktop's
// theme, and without an address it would launch a daemon and leave it running.
func keepFyneOffTheBus() {
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	if os.Getenv(variable) == "" {
		socket := filepath.Join("/", os.Getenv("XDG_RUNTIME_DIR"), "bus")
		_ = os.Setenv(variable, "unix:path="+socket) // It fails only for an invalid name.
	}
}
