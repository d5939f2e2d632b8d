package main

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/login"
	"archipelago-terminal/internal/paths"
)

// readProfile gives this process what the owner's profile would have given it, had a shell started it.
func readProfile() error {
	profile := login.Read(os.Environ())
	if profile.Problem != nil {
		fmt.Fprintf(os.Stderr, "archy: Your profile was left out, because %v.\n", profile.Problem)
	}
	if err := profile.Enter(); err != nil {
		return err
	}
	// No startup file comes after this, so the agents' launchers can stay first.
	return os.Setenv("PATH", paths.Resolve("").Launchers()+":"+profile.Getenv("PATH"))
}

// runAfterProfile becomes a program, in the environment of a login. It returns only if that cannot be run.
func runAfterProfile(argv []string) error {
	if err := readProfile(); err != nil {
		return err
	}
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return wire.Errorf(wire.NotFound, "The program %q was not found, or may not be run.", argv[0])
	}
	err = syscall.Exec(program, argv, os.Environ())
	if err == syscall.ENOEXEC { //nolint:errorlint // Exec returns the bare number.
		// As in a shell, a script need not name its interpreter.
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, argv[1:]...), os.Environ())
	}
	return wire.Errorf(wire.Failed, "%s could not be run: %v.", program, err)
}
