package x11

import "github.com/go-gl/glfw/v3.3/glfw"

// SetPrimary offers text as the selection that the middle button pastes. Call it on the UI goroutine.
func SetPrimary(text string) { glfw.SetX11SelectionString(text) }

// Primary returns the text that was last selected in any window. Call it on the UI goroutine.
func Primary() string { return glfw.GetX11SelectionString() }
