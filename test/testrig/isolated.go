package testrig

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
)

// isolatedAgent runs the real agent where the only network is a loopback, on which socat leads to the mock.
// The agent and the mock's socket are beside the script, so that a confined run can reach them.
// In a run the product chooses the environment. Anywhere else the agent gets only a few variables.
const isolatedAgent = `#!/bin/sh
[ "$*" != "login --device-auth" ] || set -- "$@" --experimental_issuer http://127.0.0.1:18080
set -- "$(readlink %[1]q/%[2]s.real)" "$@"
[ -n "${ARCHY_ATTEMPT-}" ] || set -- env -i HOME="$HOME" TMPDIR="$HOME/../tmp" TERM="${TERM-dumb}" \
  ${TMUX:+TMUX="$TMUX" TMUX_PANE="$TMUX_PANE"} \
  ARCHY_HOME="$ARCHY_HOME" ARCHY_SESSION="${ARCHY_SESSION-}" ARCHY_PROGRAM="${ARCHY_PROGRAM-}" \
  ARCHY_SCOPE="${ARCHY_SCOPE-}" \
  ${CODEX_HOME:+CODEX_HOME="$CODEX_HOME"} ${CLAUDE_CONFIG_DIR:+CLAUDE_CONFIG_DIR="$CLAUDE_CONFIG_DIR"} \
  PATH=/usr/bin:/bin LANG=C.UTF-8 BROWSER=true "$@"
exec unshare --user --map-current-user --keep-caps --net sh -ec '
  PATH=$PATH:/usr/sbin:/sbin ip link set lo up
  env --chdir %[1]q setpriv --pdeathsig KILL \
    socat TCP-LISTEN:18080,bind=127.0.0.1,fork,reuseaddr UNIX-CONNECT:%[2]s.socket </dev/null >/dev/null 2>&1 &
  until grep -q ":46A0 " /proc/net/tcp; do sleep 0.02; done
  exec setpriv --inh-caps=-all --ambient-caps=-all "$@"' sh "$@"
`

// installAgent puts an agent first on the home's PATH, so that none of the machine's is ever run,
// and serves its model.
func (h *Home) installAgent(name, program string) *Model {
	h.t.Helper()
	for _, needed := range []string{"unshare", "socat", "setpriv"} {
		Need(h.t, needed)
	}
	dir := filepath.Join(filepath.Dir(h.Dir), "agents")
	h.Write("../tmp/.keep", "")
	h.Write(filepath.Join(dir, name), fmt.Sprintf(isolatedAgent, dir, name))
	if err := os.Symlink(program, filepath.Join(dir, name+".real")); err != nil {
		h.t.Fatal(err)
	}
	h.PrependPath(dir)

	// A test's folder may be too deep for a socket's address, so it is named through a descriptor.
	folder, err := os.Open(dir)
	if err != nil {
		h.t.Fatal(err)
	}
	listener, err := net.Listen("unix", fmt.Sprintf("/proc/self/fd/%d/%s.socket", folder.Fd(), name))
	if err != nil {
		h.t.Fatal(err)
	}
	model := new(Model)
	server := &http.Server{Handler: model}
	go func() { _ = server.Serve(listener) }()
	h.t.Cleanup(func() {
		server.Close()
		folder.Close()
	})
	return model
}
