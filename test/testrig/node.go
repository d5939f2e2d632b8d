package testrig

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"archipelago-terminal/api/client"
)

// Node stands in for a node's backend, on loopback.
type Node struct {
	URL string // For ARCHY_NODE_URL.

	mu       sync.Mutex
	state    NodeState
	calls    []string
	failures map[string][]time.Time // Wrong passwords, by the client's address.
	params   map[string]map[string]any
	sessions map[string]*nodeSession

	containers map[string]*nodeContainer // By name.
	unscanned  int                       // Looks at the state that will still find it empty.
	restarting int                       // Requests that will still find the backend away.
	updated    bool
}

// NodeRestartMark is a file under NodeState.Root. Making it tells the backend that it has restarted.
const NodeRestartMark = "opt/restarted"

// NodeState is how the backend is set up and behaves.
type NodeState struct {
	Password    string // Empty before onboarding.
	TOTP        string // The authenticator's current code; empty without a second factor.
	BackupCodes []string
	Down        bool          // Answers as nginx does for a stopped backend.
	Reply       *NodeReply    // If set, every operation gets it.
	HoldLogins  chan struct{} // If set, auth.login waits until it is closed.

	Root           string   // Stands for the node's /, with its manifests and its apps' data.
	InstallEntries []string // What an app's entry shows, one for each look, once it has begun to run.
	OtherImage     string   // If set, installs run this image, as when the signed catalog wins.
	PageMissing    bool     // Apps answer 404 at their launch address.
	FailUninstall  bool     // An app's entry comes back after "removing", with no error.
}

type nodeSession struct {
	csrf      string
	triesLeft int // Above 0 while the second factor is due.
}

// NewNode starts a backend, and points what is started in the home from now on at it.
func (h *Home) NewNode(state NodeState) *Node {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		h.t.Fatal(err)
	}
	n := ServeNode(h.t, listener, state)
	h.Setenv("ARCHY_NODE_URL", n.URL)
	return n
}

// Owner returns a new client of this home's owner service, which the test's cleanup closes.
// Without NewNode it has no backend, even if the tests run on a node.
func (h *Home) Owner() *client.Owner {
	env := append([]string{"ARCHY_NODE_URL=off"}, h.env...)
	o := client.NewOwner(client.Options{Home: h.ArchyHome, Archy: h.Program, Env: env})
	h.t.Cleanup(o.Close)
	return o
}

// ServeNode starts a backend on the listener, until the test ends.
func ServeNode(t testing.TB, listener net.Listener, state NodeState) *Node {
	n := &Node{
		state:      state,
		failures:   map[string][]time.Time{},
		params:     map[string]map[string]any{},
		sessions:   map[string]*nodeSession{},
		containers: map[string]*nodeContainer{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /rpc/v1", n.serve)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux}}
	server.Start()
	t.Cleanup(server.Close)
	n.URL = server.URL
	return n
}

// Change edits the backend's state.
func (n *Node) Change(edit func(*NodeState)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	edit(&n.state)
}

// Calls counts the requests for a method that have arrived.
func (n *Node) Calls(method string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(n.calls), func(call string) bool { return call != method }))
}

// Sessions counts those that are signed in.
func (n *Node) Sessions() (count int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, session := range n.sessions {
		if session.triesLeft == 0 {
			count++
		}
	}
	return count
}

// ExpireSessions forgets every session, as time does.
func (n *Node) ExpireSessions() {
	n.mu.Lock()
	defer n.mu.Unlock()
	clear(n.sessions)
}

// ChangePassword does what auth.changePassword does from the dashboard: it ends every other session.
func (n *Node) ChangePassword(password string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.changePassword(password, "")
}

func (n *Node) changePassword(password, callersToken string) {
	n.state.Password = password
	maps.DeleteFunc(n.sessions, func(token string, _ *nodeSession) bool { return token != callersToken })
}

func (n *Node) serve(w http.ResponseWriter, r *http.Request) {
	var call struct {
		Method string
		Params map[string]any
	}
	_ = json.NewDecoder(r.Body).Decode(&call)
	text := func(name string) string { value, _ := call.Params[name].(string); return value }
	n.mu.Lock()
	n.calls = append(n.calls, call.Method)
	hold := n.state.HoldLogins
	n.mu.Unlock()
	if hold != nil && call.Method == "auth.login" {
		select {
		case <-hold:
		case <-r.Context().Done():
			return
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	var token string
	if cookie, err := r.Cookie("session"); err == nil {
		token = cookie.Value
	}
	away := n.state.Down || n.restarting > 0
	n.restarting = max(n.restarting-1, 0)
	switch session := n.sessions[token]; {
	case away:
		w.WriteHeader(http.StatusBadGateway)
		_, _ = w.Write([]byte(`{"error":{"code":"BACKEND_UNAVAILABLE","message":"Backend unavailable"}}`))
	case call.Method == "health":
		nodeResult(w, map[string]any{"status": "ok", "crash_recovery_complete": true})
	case call.Method == "auth.isSetup":
		nodeResult(w, n.state.Password != "")
	case call.Method == "auth.login":
		// The backend believes this header from loopback, where its nginx is.
		n.login(w, cmp.Or(r.Header.Get("X-Real-IP"), "127.0.0.1"), text("password"))
	case call.Method == "auth.login.totp", call.Method == "auth.login.backup":
		n.confirm(w, token, call.Method == "auth.login.backup", text("code"))
	case session == nil || session.triesLeft > 0:
		nodeError(w, http.StatusUnauthorized, "Unauthorized")
	case r.Header.Get("X-CSRF-Token") != session.csrf:
		nodeError(w, http.StatusForbidden, "CSRF token missing or invalid")
	case call.Method == "auth.logout":
		delete(n.sessions, token)
		nodeResult(w, nil)
	case call.Method == "auth.changePassword" && text("currentPassword") != n.state.Password:
		nodeError(w, -1, "Password Incorrect")
	case call.Method == "auth.changePassword":
		n.changePassword(text("newPassword"), token)
		nodeResult(w, map[string]bool{"success": true})
	default:
		n.operate(w, call.Method, call.Params)
	}
}

func (n *Node) login(w http.ResponseWriter, client, password string) {
	old := func(at time.Time) bool { return time.Since(at) > time.Minute }
	n.failures[client] = slices.DeleteFunc(n.failures[client], old)
	switch {
	case len(n.failures[client]) >= 5:
		w.Header().Set("Retry-After", "60")
		nodeError(w, http.StatusTooManyRequests, "Rate limit exceeded. Try again later.")
	case password != n.state.Password:
		n.failures[client] = append(n.failures[client], time.Now())
		nodeError(w, -1, "Password Incorrect")
	case n.state.TOTP != "":
		n.issue(w, 5)
		nodeResult(w, map[string]bool{"requires_totp": true})
	default:
		n.issue(w, 0)
		nodeResult(w, nil)
	}
}

func (n *Node) confirm(w http.ResponseWriter, token string, backup bool, code string) {
	session, spare := n.sessions[token], slices.Index(n.state.BackupCodes, code)
	switch {
	case session == nil || session.triesLeft == 0:
		nodeError(w, -1, "Invalid or expired pending session")
	case backup && spare < 0, !backup && code != n.state.TOTP:
		session.triesLeft--
		if session.triesLeft == 0 {
			delete(n.sessions, token)
		}
		nodeError(w, -1, "Invalid code")
	default:
		if backup {
			n.state.BackupCodes = slices.Delete(n.state.BackupCodes, spare, spare+1)
		}
		delete(n.sessions, token)
		n.issue(w, 0)
		nodeResult(w, map[string]bool{"success": true})
	}
}

func (n *Node) issue(w http.ResponseWriter, triesLeft int) {
	token, csrf := rand.Text(), rand.Text()
	n.sessions[token] = &nodeSession{csrf: csrf, triesLeft: triesLeft}
	w.Header().Add("Set-Cookie", "session="+token+"; HttpOnly; SameSite=Lax; Path=/")
	w.Header().Add("Set-Cookie", "csrf_token="+csrf+"; SameSite=Lax; Path=/")
	if triesLeft == 0 {
		w.Header().Add("Set-Cookie", "remember="+rand.Text()+"; HttpOnly; SameSite=Lax; Path=/; Max-Age=2592000")
	}
}

func nodeResult(w http.ResponseWriter, result any) {
	_ = json.NewEncoder(w).Encode(map[string]any{"result": result, "error": nil})
}

// nodeError answers a handler's own failure, code -1, with status 200.
func nodeError(w http.ResponseWriter, code int, message string) {
	w.WriteHeader(max(code, http.StatusOK))
	failure := map[string]any{"code": code, "message": message, "data": nil}
	_ = json.NewEncoder(w).Encode(map[string]any{"result": nil, "error": failure})
}
