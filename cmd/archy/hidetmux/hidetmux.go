// Package hidetmux takes TMUX out of the environment while the program's other packages load.
//
// As it loads, the library behind setup's console form runs `tmux info` if it finds itself in a pane. That would
// double the start of every command there, and hold it up whenever the server is busy. Go loads packages in the
// order of their paths, each as soon as its imports allow. This one imports only syscall, so it comes before os,
// and so before all that can read a variable.
package hidetmux

import "syscall"

const name = "TMUX"

var value, wasSet = syscall.Getenv(name)

func init() {
	_ = syscall.Unsetenv(name) // It cannot fail on Linux.
}

// Restore puts the variable back. It must be the first thing that main does.
func Restore() {
	if wasSet {
		_ = syscall.Setenv(name, value) // The value came from the environment, so it is valid.
	}
}
