package bus

import (
	"context"
	"encoding/json"
	"io"
	"os"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/process/daemon"
)

// Spawn runs a preview's service with the program archy, and waits until it closes its end of a
// pipe. The service does that silently once it serves, or after writing why it cannot. A failure
// of kind wire.Conflict means that another instance is running.
func (s *Service) Spawn(ctx context.Context, archy string, env []string) error {
	report, err := s.spawn(archy, env)
	if err != nil {
		return unavailable("The %s could not be started: %v.", s.title, err)
	}
	defer report.Close()
	defer context.AfterFunc(ctx, func() { report.Close() })()

	text, _ := io.ReadAll(report) // A report that was cut short is no report.
	failure := new(wire.Error)
	if json.Unmarshal(text, failure) == nil {
		return failure
	}
	return ctx.Err()
}

func (s *Service) spawn(archy string, env []string) (report *os.File, err error) {
	report, reporter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reporter.Close()

	slice := ""
	if daemon.Systemd() {
		slice = "archy.slice"
	}
	cmd := daemon.Command(slice, env, archy, s.command, "--ready-fd=3")
	cmd.ExtraFiles = []*os.File{reporter}
	if err := daemon.Start(cmd); err != nil {
		report.Close()
		return nil, err
	}
	return report, nil
}

// Activate has the system bus start a node's service, and returns D-Bus's own error.
func (s *Service) Activate(ctx context.Context) error {
	conn, err := dbus.Connect(accounts.SystemBus, dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer conn.Close()

	const noFlags = uint32(0)
	return conn.BusObject().CallWithContext(ctx, daemonName+".StartServiceByName", 0, s.busName, noFlags).Err
}
