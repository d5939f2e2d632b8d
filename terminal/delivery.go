package terminal

import (
	"fyne.io/fyne/v2"

	"archipelago-terminal/terminal/internal/x11"
)

// DeliverInputAtOnce has a window handle each key and touch as it arrives, and not at its next frame.
// Call it once, on the UI goroutine, when the window is on the display.
func DeliverInputAtOnce() { x11.DeliverInputAtOnce(fyne.DoAndWait) }

// TakeInput handles all the input that the display has had so far. Call it on the UI goroutine.
func TakeInput() { x11.TakeInput() }
