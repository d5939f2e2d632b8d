package e2e

import (
	"testing"

	"archipelago-terminal/api/wire"
)

const failingServer = `seq -f 'compiling module %g' 200; printf '\033[31mError: port 3000 is in use\033[m\n'; exit 1`

func TestAnEndedSessionsLastScreenCanBeReadAndSearched(t *testing.T) {
	d := newDesk(t)
	d.create(wire.NewSession{Name: "server", Program: []string{"sh", "-c", failingServer}})
	d.waitForSession("server", inState(wire.Ended))
	d.open("--size", "390x844", "--screen", "sessions")
	d.Tap("Last screen")
	d.Read("Error: port 3000 is in use")
	d.See("Exited with status 1")
	d.Screenshot("last screen")

	d.Tap("Search")
	d.Type("module 19\n")
	d.See("of 11")

	d.Tap("New shell here")
	d.Read("$")
	d.SeeNo("Session ended")
	d.Type("echo last words; exit 2\n")
	d.See("Exited with status 2")
	d.Read("\nlast words")
}
