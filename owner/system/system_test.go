package system

import (
	"encoding/json"
	"net"
	"strings"
	"testing"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/internal/platform/node"
	"archipelago-terminal/test/testrig"
)

// signedIn returns a mock backend, and a way to perform operations on it.
func signedIn(t *testing.T) (*testrig.Node, func(name string, args ...string) (string, error)) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	mock := testrig.ServeNode(t, listener, testrig.NodeState{Password: "secret"})
	t.Setenv(machine.BackendVariable, mock.URL)
	t.Setenv("PATH", "") // No program of this machine's can be reached.
	backend, _ := node.Find()
	session, err := backend.Login(t.Context(), "secret")
	if err != nil {
		t.Fatal(err)
	}
	return mock, func(name string, args ...string) (string, error) {
		result, err := Perform(name, Request{Args: args, Node: true, Session: session})
		text, _ := json.Marshal(result)
		return string(text), err
	}
}

func TestOperationsCallTheNodeAsItExpects(t *testing.T) {
	mock, perform := signedIn(t)
	for _, c := range []struct {
		name                   string
		args                   []string
		method, params, result string
	}{
		{"hostname", []string{"Harbour"}, "server.set-name", `{"name":"harbour"}`, "now called harbour"},
		{
			"wifi list", nil, "network.scan-wifi",
			"null", `[{"ssid":"Café","signal":70,"security":""},{"ssid":"Quay","signal":55,"security":"WPA2"}]`,
		},
		{
			"wifi join", []string{"-Quay;", `p"ss`}, "network.configure-wifi",
			`{"password":"p\"ss","ssid":"-Quay;"}`, "Joined",
		},
		{"dns", []string{"quad9"}, "network.configure-dns", `{"provider":"quad9"}`, "quad9"},
		{
			"dns", []string{"192.0.2.1", "2001:db8::1"}, "network.configure-dns",
			`{"provider":"custom","servers":["192.0.2.1","2001:db8::1"]}`, "192.0.2.1",
		},
		{
			"app list", nil, "container-list",
			"null", `[{"id":"bitcoin","state":"running","title":"Bitcoin Knots","health":"healthy"},` +
				`{"id":"lnd","state":"stopped","title":"","health":""}]`,
		},
		{"app logs", []string{"lnd"}, "container-logs", `{"app_id":"lnd","lines":100}`, "started"},
		{"app stop", []string{"lnd"}, "package.stop", `{"id":"lnd"}`, "stop lnd"},
		{"update check", nil, "update.check", "null", `"current":"1.8.1","available":"1.8.2","can_roll_back":true`},
		{"update rollback", nil, "update.rollback", "null", "restored"},
	} {
		result, err := perform(c.name, c.args...)
		sent := mock.Calls(c.method) > 0 && mock.Params(c.method) == c.params
		if err != nil || !strings.Contains(result, c.result) || !sent {
			t.Errorf("%s %q gave %s (%v), and sent %s", c.name, c.args, result, err, mock.Params(c.method))
		}
	}
	if _, err := perform("update apply"); err != nil {
		t.Fatal(err)
	}
	testrig.Eventually(t, func() error {
		// The backend is away for a moment after the update, which is no failure.
		result, err := perform("update check")
		if err != nil || strings.Contains(result, "Restart the node") {
			t.Fatalf("after the update, the check gives %s (%v)", result, err)
		}
		if !strings.Contains(result, "1.8.2 is applied") || mock.Calls("update.download") != 1 {
			return wire.Errorf(wire.Failed, "the update is at %s", result)
		}
		return nil
	})
	if result, err := perform("app list"); wire.KindOf(err) != wire.Unavailable {
		t.Errorf("before the backend's first scan, the apps are %s (%v)", result, err)
	}
}

func TestEveryFailureOfTheNodeHasAKindAndANextStep(t *testing.T) {
	mock, perform := signedIn(t)
	failure := func(code, message string) string {
		return `{"result":null,"error":{"code":` + code + `,"message":"` + message + `","data":null}}`
	}
	for _, c := range []struct {
		status int
		body   string
		kind   wire.Kind
		words  string
	}{
		{200, failure("-1", `Invalid\u001b id`), wire.Failed, "refused: Invalid  id."},
		{200, failure("-1", "Operation failed. Check server logs for details."), wire.Failed, "archy system logs"},
		{200, failure("-1", "Unknown method: container-list"), wire.Unavailable, "Update the node"},
		{401, failure("401", "Unauthorized"), wire.SignIn, "password again"},
		{403, failure("403", "CSRF token missing or invalid"), wire.SignIn, "password again"},
		{403, failure("403", "Forbidden: insufficient permissions"), wire.Denied, "as its owner"},
		{429, failure("429", "Rate limit exceeded. Try again later."), wire.Limit, "in a minute"},
		{429, "<html>429 Too Many Requests</html>", wire.Limit, "in a minute"},
		{502, `{"error":{"code":"BACKEND_UNAVAILABLE","message":"down"}}`, wire.Unavailable, "is down"},
		{504, `{"error":{"code":"BACKEND_TIMEOUT","message":"slow"}}`, wire.Unavailable, "may still be at work"},
		{404, "<html>404</html>", wire.Unavailable, "does not understand"},
		{200, `{"result":7,"error":null}`, wire.Unavailable, "does not understand"},
	} {
		mock.Change(func(s *testrig.NodeState) { s.Reply = &testrig.NodeReply{Status: c.status, Body: c.body} })
		if _, err := perform("app list"); wire.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%d %s gave %s: %v", c.status, c.body, wire.KindOf(err), err)
		}
	}
	mock.Change(func(s *testrig.NodeState) {
		s.Reply = &testrig.NodeReply{Status: 200, Body: `{"result":null,"error":null}`}
	})
	if _, err := perform("app start", "lnd"); err != nil {
		t.Errorf("a null result is a success, and gave %v", err)
	}
}

func TestBadArgumentsReachNothing(t *testing.T) {
	_, perform := signedIn(t)
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	for _, call := range [][]string{
		{"hostname", "-x"}, {"hostname", "a b"}, {"hostname"},
		{"timezone", "../../etc/shadow"}, {"keyboard", "us; id"}, {"dns", "nowhere"},
		{"wifi join", ""}, {"app logs", "../lnd"}, {"ssh add-key", "-----BEGIN OPENSSH PRIVATE KEY-----"},
		{"ssh add-key", `command="id" ` + key},
	} {
		if _, err := perform(call[0], call[1:]...); wire.KindOf(err) != wire.Invalid {
			t.Errorf("%q gave %v", call, err)
		}
	}
}

func TestEveryOperationNeedsAPrivilege(t *testing.T) {
	for name := range operations {
		if command, found := catalog.Find("system " + name); !found || command.Privilege == "none" {
			t.Errorf("%s is described as %+v", name, command)
		}
	}
}
