package sandbox

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"archipelago-terminal/internal/process/child"
)

const probePatience = 30 * time.Second

// probeScript prints a word only if the file that it is given is out of sight, and a second sandbox starts
// inside the first. Codex needs that one, and exits with status 0 when it cannot have it.
const probeScript = `if [ -e "$1" ]; then echo "the sandbox hides nothing" >&2; exit 1; fi
bwrap --unshare-user --unshare-pid --ro-bind / / --dev /dev echo confined`

// Probe returns why programs cannot be confined here, or nil if they can.
func Probe(ctx context.Context) error {
	planted, err := os.CreateTemp("", "archy-probe-")
	if err != nil {
		return err
	}
	planted.Close()
	defer os.Remove(planted.Name())

	var policy Policy
	box, err := New(policy)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	var answer, complaint strings.Builder
	cmd := child.Command(ctx, "/bin/sh", "-c", probeScript, "sh", planted.Name())
	cmd.Dir, cmd.Env = "/", policy.Environment(os.Environ())
	cmd.Stdout, cmd.Stderr = &answer, &complaint
	err = box.Run(cmd)
	switch {
	case err == nil && answer.String() == "confined\n":
		return nil
	case complaint.Len() > 0:
		return errors.New(child.LastLine(complaint.String()))
	case err == nil:
		return errors.New("bubblewrap ran nothing")
	}
	return err
}
