package input

import (
	"fmt"

	"archipelago-terminal/terminal/screen"
)

// Action is what the mouse did.
type Action uint8

// The actions. A notch of the wheel is a Press.
const (
	Press Action = iota
	Release
	Motion
)

// Button is a mouse button or a direction of the wheel.
type Button uint8

// The buttons.
const (
	NoButton Button = iota
	LeftButton
	MiddleButton
	RightButton
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// Mouse is one pointer event. Send Motion only when the pointer enters another cell.
type Mouse struct {
	Action Action
	Button Button // For Motion, the one that is held.
	X, Y   int    // The cell, counted from 0.
	Mods   Mods
}

var buttonCodes = [...]int{
	LeftButton: 0, MiddleButton: 1, RightButton: 2, NoButton: 3,
	WheelUp: 64, WheelDown: 65, WheelLeft: 66, WheelRight: 67,
}

// EncodeMouse returns the report of a pointer event, or nil if the program did not ask for it.
func EncodeMouse(event Mouse, modes screen.Modes) []byte {
	const modsShift, motionFlag = 2, 32
	if !wanted(event, modes) {
		return nil
	}
	code := buttonCodes[event.Button]
	if event.Action == Release && !modes.MouseSGR {
		code = buttonCodes[NoButton] // The old form cannot say which button.
	}
	if modes.Mouse != screen.MousePress {
		code |= int(event.Mods&(Shift|Alt|Ctrl)) << modsShift
	}
	if event.Action == Motion {
		code |= motionFlag
	}
	x, y := max(event.X, 0)+1, max(event.Y, 0)+1
	switch {
	case !modes.MouseSGR:
		return append([]byte(csi+"M"), legacyByte(code), legacyByte(x), legacyByte(y))
	case event.Action == Release:
		return fmt.Appendf(nil, csi+"<%d;%d;%dm", code, x, y)
	}
	return fmt.Appendf(nil, csi+"<%d;%d;%dM", code, x, y)
}

func wanted(event Mouse, modes screen.Modes) bool {
	if modes.Mouse == screen.MouseOff || event.Button > WheelRight {
		return false
	}
	button := event.Button >= LeftButton && event.Button <= RightButton
	switch event.Action {
	case Press:
		return button || event.Button != NoButton && modes.Mouse != screen.MousePress
	case Release: // xterm releases the sideways wheel, but not the upright one.
		return (button || event.Button >= WheelLeft) && modes.Mouse != screen.MousePress
	case Motion:
		return button && modes.Mouse == screen.MouseDrags || event.Button < WheelUp && modes.Mouse == screen.MouseMotion
	}
	return false
}

// legacyByte is a number in the old form, where 0 stands for all that are too large.
func legacyByte(n int) byte {
	if n > 0xff-' ' {
		return 0
	}
	return byte(' ' + n)
}

// EncodeFocus returns the report of gaining or losing the keyboard, or nil if the program did not ask for it.
func EncodeFocus(focused bool, modes screen.Modes) []byte {
	switch {
	case !modes.FocusEvents:
		return nil
	case focused:
		return []byte(csi + "I")
	}
	return []byte(csi + "O")
}
