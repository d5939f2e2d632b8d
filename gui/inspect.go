//go:build inspect

package gui

import (
	"encoding/json"
	"net"
	"os"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/inspector"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/display/inspect"
)

// serveInspection lets a test read the window. It gives away the screen's
// contents, which is why no released program has it.
func serveInspection(window fyne.Window, stage *kit.Stage) {
	socket := os.Getenv(inspect.SocketVariable)
	_ = os.Remove(socket) // A window that was killed leaves its socket behind.
	listener, err := net.Listen("unix", socket)
	if err != nil {
		panic(err)
	}
	whenStarted(func() { go answerInspections(listener, window, stage) })
}

func answerInspections(listener net.Listener, window fyne.Window, stage *kit.Stage) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		var view inspect.Window
		fyne.DoAndWait(func() { view = inspector.Describe(window, stage) })
		_ = json.NewEncoder(conn).Encode(view) // The test reports a missing answer.
		conn.Close()
	}
}

// timerMinute is the unit of the lock's timers, which a test may shorten.
func timerMinute() time.Duration {
	shortened, err := time.ParseDuration(os.Getenv(inspect.MinuteVariable))
	if err != nil {
		return time.Minute
	}
	return shortened
}
