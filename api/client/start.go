package client

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/platform/fence"
)

// fenceTimeout is how long a node whose firewall rules have failed gets to load them after all.
const fenceTimeout = 2 * time.Second

const installBoth = "Install both programs in one folder."

func startHelper(ctx context.Context, helper *bus.Service, options Options, dirs paths.Dirs) error {
	if os.Getenv(wire.ConfinedVariable) != "" && dirs.Home == "" {
		return wire.Errorf(wire.Unavailable, "A confined run cannot reach the helper, and only the owner may do this. "+
			"Use `archy run submit`, or `archy run ask`.")
	}
	if helper.Shared {
		return activateHelper(ctx, helper)
	}

	archy, err := options.program()
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The archy program is neither beside this one nor on PATH. "+installBoth)
	}
	return helper.Spawn(ctx, archy, options.environment(dirs))
}

func activateHelper(ctx context.Context, helper *bus.Service) error {
	// A start loads the firewall rules again. If they fail once more, the bus says so only by timing out.
	if fence.Failed() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, fenceTimeout)
		defer cancel()
	}

	err := helper.Activate(ctx)
	if err == nil {
		return nil
	}
	if fence.Failed() {
		return fence.Check()
	}
	return wire.Errorf(wire.Unavailable, "The helper could not be started (%v). "+
		"Sessions keep running; see `systemctl status archy-helper`.", err)
}

// startOwner is for a preview. On a node, the first call starts the service.
func startOwner(ctx context.Context, owner *bus.Service, options Options, dirs paths.Dirs) error {
	archy, err := options.program()
	if err != nil {
		return wire.Errorf(wire.Unavailable, "The lock needs the archy program, beside this one or on PATH. "+
			installBoth)
	}
	return owner.Spawn(ctx, archy, options.environment(dirs))
}

func (o Options) program() (string, error) {
	if o.Archy != "" {
		return filepath.Abs(o.Archy)
	}
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "archy")); err == nil {
			return beside, nil
		}
	}
	return exec.LookPath("archy")
}

func (o Options) environment(dirs paths.Dirs) []string {
	env := slices.Clone(o.Env)
	if env == nil {
		env = os.Environ()
	}
	if dirs.Home != "" {
		env = append(env, paths.HomeVariable+"="+dirs.Home)
	}
	return env
}
