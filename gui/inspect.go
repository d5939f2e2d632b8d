//go:build inspect

package gui

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"time"

	"fyne.io/fyne/v2"

	"archipelago-terminal/gui/inspector"
	"archipelago-terminal/gui/kit"
	"archipelago-terminal/internal/display/inspect"
	"archipelago-terminal/terminal"
)

// serveInspection lets a test read the window. It gives away the screen's
// contents, which is why no released program has it.
func serveInspection(window fyne.Window, stage *kit.Stage) {
	socket := os.Getenv(inspect.SocketVariable)
	describe := func() inspect.Window {
		terminal.TakeInput()
		return inspector.Describe(window, stage)
	}

	serveSocket(socket, func(conn net.Conn) {
		var view inspect.Window
		fyne.DoAndWait(func() { view = describe() })
		_ = json.NewEncoder(conn).Encode(view) // The test reports a missing answer.
	})
	serveSocket(socket+inspect.PauseSuffix, func(conn net.Conn) {
		fyne.DoAndWait(func() {
			_ = json.NewEncoder(conn).Encode(describe())
			_, _ = io.Copy(io.Discard, conn) // However the test lets go, the window carries on.
			terminal.TakeInput()
		})
	})
}

// serveSocket answers one connection at a time, once the window is on the display.
func serveSocket(socket string, answer func(net.Conn)) {
	_ = os.Remove(socket) // A window that was killed leaves its socket behind.
	listener, err := net.Listen("unix", socket)
	if err != nil {
		panic(err)
	}
	accept := func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			answer(conn)
			conn.Close()
		}
	}
	whenStarted(func() { go accept() })
}

// timerMinute is the unit of the lock's timers, which a test may shorten.
func timerMinute() time.Duration {
	shortened, err := time.ParseDuration(os.Getenv(inspect.MinuteVariable))
	if err != nil {
		return time.Minute
	}
	return shortened
}
