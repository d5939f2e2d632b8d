package install

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"archipelago-terminal/test/testrig"
)

// listen returns a loopback port. Unless it serves, it closes each connection at once, as Podman's
// port forwarder does for a container in which nothing listens.
func listen(t *testing.T, serves bool) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			if serves {
				defer conn.Close()
			} else {
				conn.Close()
			}
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func portLines(port int) string {
	return fmt.Sprintf("  ports: [{host: %d, container: 80, bind: 127.0.0.1, auth: local}]\n", port)
}

func TestEveryKindOfAppBecomesReady(t *testing.T) {
	t.Parallel()
	port := portLines(listen(t, true))
	for name, c := range map[string]struct{ lines, proof string }{
		"a worker":      {"", "has no health check"},
		"a TCP service": {port + "  health_check: {type: tcp, endpoint: 'localhost:80'}\n", "takes connections"},
		"an API": {
			port + "  health_check: {type: http, endpoint: 'http://127.0.0.1:80', path: /healthz}\n" +
				"  interfaces: {main: {type: api, port: 8400}}\n",
			"is healthy",
		},
		"a page whose check has no endpoint": {
			port + "  health_check: {type: http}\n  interfaces: {main: {port: 8400}}\n",
			"page answers",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.writeManifest("tide", c.lines)
			said := r.archyApp(password, 0, "is ready", "install", r.app, "--yes")
			if !strings.Contains(said, c.proof) {
				t.Errorf("it did not say %q:\n%s", c.proof, said)
			}
		})
	}
}

func TestAFailureIsReportedWhenTheNodeShowsIt(t *testing.T) {
	t.Parallel()
	for entry, want := range map[string]string{
		`{"state":"running","health":"unhealthy"}`: "health check fails",
		`{"state":"exited","exit-code":3}`:         "exited with status 3",
		`{"state":"restarting"}`:                   "is restarting",
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t)
			r.node.Change(func(s *testrig.NodeState) { s.InstallEntries = []string{entry} })
			r.archyApp(password, 1, want, "install", r.app, "--yes")
		})
	}
}
