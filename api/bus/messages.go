package bus

import (
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
)

// messages are the failures that each service words in its own way.
type messages struct {
	// For a service that is starting.
	running   error                   // Another instance holds the lock file.
	nameTaken error                   // Another instance holds the bus name.
	noDaemon  func(cause error) error // dbus-daemon cannot be run.

	// For a client.
	denied       error                   // The bus's policy refuses this account.
	tooOld       error                   // The service lacks the method. If nil, that is no answer.
	unanswered   func(cause error) error // The service died during a call.
	callTimeout  error
	watchTimeout error
	gone         error // The service left while it was being watched.
	stopped      error // It was stopped on purpose.
	notStopped   error // It was asked to stop, and still runs.
}

const installDaemon = "Install it (on Debian: sudo apt install dbus-daemon) and try again."

// ErrUnanswered means that the helper died during a call, which may or may not have taken effect.
var ErrUnanswered = unavailable("The helper stopped before it answered. " +
	"Sessions keep running; check the result and try again.")

func helperMessages(lockFile, log string) messages {
	return messages{
		running:   wire.Errorf(wire.Conflict, "A helper is already running. `archy helper status` describes it."),
		nameTaken: wire.Errorf(wire.Conflict, "Another helper has taken the name %s on the bus.", wire.BusName),
		noDaemon: func(error) error {
			return unavailable("dbus-daemon is not installed, and the helper needs it. " + installDaemon)
		},
		denied: wire.Errorf(wire.Denied, "This account may not use the helper."),
		tooOld: unavailable("The running helper is older than this program. " +
			"Run `archy helper stop` and try again; sessions keep running."),
		unanswered: func(error) error { return ErrUnanswered },
		callTimeout: unavailable("The helper did not answer within %v. "+
			"Sessions keep running; see %s.", callTimeout, log),
		watchTimeout: unavailable("The helper does not answer. Sessions keep running; see %s.", log),
		gone:         unavailable("The helper went away and is being restarted. Sessions keep running."),
		stopped: unavailable("The helper was stopped. " +
			"Sessions keep running, and the next action starts it again."),
		notStopped: unavailable("The helper has not stopped. "+
			"It is the process that holds %s; see %s.", lockFile, log),
	}
}

func ownerMessages() messages {
	running := wire.Errorf(wire.Conflict, "An owner service is already running. `archy owner status` describes it.")
	timeout := unavailable("The owner service did not answer within %v. Sessions keep running.", callTimeout)
	return messages{
		running:   running,
		nameTaken: running,
		noDaemon: func(cause error) error {
			return unavailable("dbus-daemon could not be run (%v). "+installDaemon, cause)
		},
		denied: wire.Errorf(wire.Denied, "This account may not use the lock. "+
			"Use sudo, or an account in the group %s.", accounts.Operators),
		unanswered: func(cause error) error {
			return unavailable("The owner service did not answer (%v). Sessions keep running. "+
				"Try again; on a node, `systemctl status archy-owner` says more.", cause)
		},
		callTimeout:  timeout,
		watchTimeout: timeout,
		gone: unavailable("The owner service went away, so the screen is locked. " +
			"It is being restarted; sessions keep running."),
	}
}

func noSystemBus(cause error) error {
	return unavailable("The system bus cannot be reached (%v). Check `systemctl status dbus`.", cause)
}

func unavailable(format string, args ...any) error {
	return wire.Errorf(wire.Unavailable, format, args...)
}
