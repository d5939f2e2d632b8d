package sessions_test

import (
	"testing"

	"archipelago-terminal/api/wire"
)

// startServer does what agents do to leave a server running, and returns that server.
const startServer = `tmux new -d -s dev 'echo $$ >~/server; echo serving; exec sleep 1000'; echo started$?` + "\r"

func TestATmuxSessionMadeInsideOursNeverTakesItsPlace(t *testing.T) {
	onBothTmuxes(t, func(r *rig) {
		s, v := r.shell()
		v.Type(startServer)
		v.See("started0")
		server := r.processIn("server")
		v.Close()
		r.reaches(s.ID, wire.Detached)

		r.untouched(s)
		r.equal("busy", r.get(s.ID).Busy, true)
		r.history(s.ID, "started0\nready$")
		r.ok(r.client.ChangePanes(r.Context(), s.ID, wire.PaneSplitDown, ""))
		r.equal("panes of each", r.ask(s.ID, "list-windows", "-a", "-F", "#S #{window_panes}"), "archy 2\ndev 1\n")

		// Another one exits, which is not the end of ours.
		v = r.attach(s.ID, false)
		v.See("started0")
		v.Type("tmux new -d -s brief 'exit 9'; while tmux has -t brief; do sleep 0.05; done; exit\r")
		r.becomes("panes", func() any { return r.ask(s.ID, "list-panes", "-a", "-F", "#S") }, "archy\ndev\n")
		r.untouched(s)

		v.Type("exit 4\r")
		r.closesAs(v, wire.SessionOver)
		r.equal("status", r.reaches(s.ID, wire.Ended).ExitCode, new(4))
		r.equal("the server lives", server.Alive(), false)
	})
}
