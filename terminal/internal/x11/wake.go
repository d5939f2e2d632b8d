// Package x11 does what Fyne cannot on an X display: it wakes the event loop when
// input arrives, and reads the keyboard layout.
package x11

import (
	"errors"

	"github.com/go-gl/glfw/v3.3/glfw"
	"golang.org/x/sys/unix"
)

// DeliverInputAtOnce has the toolkit handle each X event as it arrives; left
// alone, Fyne looks 60 times a second. onUI must run its argument on the UI
// goroutine and wait for it. Call this once, on that goroutine.
func DeliverInputAtOnce(onUI func(func())) {
	connection := []unix.PollFd{{Fd: int32(connectionNumber()), Events: unix.POLLIN}}
	go func() {
		for running := true; running; {
			if _, err := unix.Poll(connection, -1); errors.Is(err, unix.EINTR) {
				continue
			}
			if connection[0].Revents != unix.POLLIN {
				return
			}
			onUI(func() {
				running = toolkitRuns()
				if running {
					glfw.PollEvents()
				}
			})
		}
	}()
}

// TakeInput handles every event that the X server has had so far. Call it on the UI goroutine.
func TakeInput() {
	if toolkitRuns() {
		sync()
		glfw.PollEvents()
	}
}

// toolkitRuns is false once Fyne has shut GLFW down. It then runs functions on their caller's thread.
func toolkitRuns() bool { return unix.Gettid() == unix.Getpid() }
