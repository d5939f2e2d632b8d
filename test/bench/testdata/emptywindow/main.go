// Emptywindow is the least that a Fyne program can be, as the floor for idle CPU.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
)

func main() {
	window := app.New().NewWindow("empty")
	window.Resize(fyne.NewSize(1280, 800))
	window.ShowAndRun()
}
