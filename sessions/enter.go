package sessions

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/login"
)

// Enter runs in a pane, and executes a program in a login's environment. It returns only if that fails.
func Enter(argv []string) error {
	return runAfterProfile(argv, func(program string, argv []string) error {
		return syscall.Exec(program, argv, os.Environ())
	})
}

// runAfterProfile gives this process what the owner's profile would have, had a shell
// started it. It then finds the program as that shell would, and has start run it.
func runAfterProfile(argv []string, start func(program string, argv []string) error) error {
	profile := login.Read(os.Environ())
	if profile.Problem != nil {
		fmt.Fprintf(os.Stderr, "archy: Your profile was left out, because %v.\n", profile.Problem)
	}
	if err := profile.Enter(); err != nil {
		return err
	}
	// No startup file comes after this, so the agents' launchers can stay first.
	if err := os.Setenv("PATH", paths.Resolve("").Launchers()+":"+profile.Getenv("PATH")); err != nil {
		return err
	}
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return wire.Errorf(wire.NotFound, "The program %q was not found, or may not be run.", argv[0])
	}
	err = start(program, argv)
	if errors.Is(err, syscall.ENOEXEC) {
		// As in a shell, a script need not name its interpreter.
		err = start("/bin/sh", append([]string{"sh", program}, argv[1:]...))
	}
	if err != nil {
		return wire.Errorf(wire.Failed, "%s could not be run: %v.", program, err)
	}
	return nil
}
