package devdb

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/child"
	"archipelago-terminal/internal/process/daemon"
)

func podman(ctx context.Context, args ...string) (string, error) {
	if os.Getuid() == 0 {
		return "", wire.Errorf(wire.Denied, "Development databases run without root. Use an ordinary account.")
	}
	cmd := child.Command(ctx, append([]string{"podman"}, args...)...)
	if cmd.Err != nil {
		return "", wire.Errorf(wire.Unavailable,
			"Podman is not installed. Run `sudo apt install podman uidmap passt` from your own login.")
	}
	return output(cmd)
}

// runContainer starts a container outside the caller's session. Its monitor and its
// network process stay where it was started, and must outlive that session.
func runContainer(env, args []string) error {
	slice := ""
	if daemon.Systemd() {
		slice = "archy.slice"
	}
	argv := append([]string{"podman", "run"}, args...)
	_, err := output(daemon.Command(slice, append(os.Environ(), env...), argv...))
	return err
}

func output(cmd *exec.Cmd) (string, error) {
	text, err := child.Output(cmd)
	if err != nil {
		return "", wire.Errorf(wire.Failed, "%v.", err)
	}
	return text, nil
}

func runningContainers(ctx context.Context) ([]string, error) {
	names, err := podman(ctx, "ps", "--format", "{{.Names}}")
	return strings.Fields(names), err
}

func volumeExists(ctx context.Context, name string) (bool, error) {
	names, err := podman(ctx, "volume", "ls", "--quiet")
	return slices.Contains(strings.Fields(names), name), err
}

// fetchImage pulls an image unless Podman already has it.
func fetchImage(ctx context.Context, image string) error {
	if _, err := podman(ctx, "image", "exists", "--", image); err == nil {
		return nil
	}
	if _, err := podman(ctx, "pull", "--quiet", "--", image); err != nil {
		return wire.Errorf(wire.Unavailable,
			"%s could not be fetched: %v Check the network, or name another with --image.", image, err)
	}
	return nil
}
