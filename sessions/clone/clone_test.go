package clone_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// rig is a home with a repository to clone, at forge/blog.
type rig struct {
	*testrig.Home
	t      *testing.T
	client *client.Client
	stages []string
}

func newRig(t *testing.T) *rig {
	testrig.Slow(t)
	t.Parallel()
	r := &rig{Home: testrig.NewHome(t), t: t}
	r.Repository("forge/blog", map[string]string{"index.md": "# Tides\n"})
	r.client = r.Client()
	return r
}

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.Dir, name) }

func (r *rig) read(name string) string {
	text, _ := os.ReadFile(r.path(name))
	return string(text)
}

// clone expects an outcome of some kind, and for a failure some words.
func (r *rig) clone(request wire.Clone, kind wire.Kind, says string) wire.CloneState {
	r.t.Helper()
	last, err := r.client.Clone(
		r.t.Context(),
		request,
		func(s wire.CloneState) { r.stages = append(r.stages, s.Stage) },
	)
	if wire.KindOf(err) != kind || err != nil && !strings.Contains(err.Error(), says) {
		r.t.Fatalf("got %q (%v), want %q and %q", wire.KindOf(err), err, kind, says)
	}
	return last
}

// holds checks all that is in the default workspace, hidden folders too.
func (r *rig) holds(want ...string) error {
	entries, _ := os.ReadDir(r.path("Work"))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, want) {
		return fmt.Errorf("the workspace holds %q, want %q", names, want)
	}
	return nil
}

func (r *rig) newHostKey() {
	_ = os.Remove(r.path("host_key"))
	r.ok(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", r.path("host_key")).Run())
}

func TestAFirstCloneOverSSH(t *testing.T) {
	r := newRig(t)
	r.newHostKey()
	r.Write("sshd_config", fmt.Sprintf("HostKey %s\nAuthorizedKeysFile %s\nStrictModes no\n",
		r.path("host_key"), r.path("authorized")))
	// ssh takes its home from the password file. With no file of a key named, it can get ours only from the agent.
	r.Write("ssh_config", "IdentityFile none\nUserKnownHostsFile "+r.path("known_hosts")+"\n")
	r.Git(r.Dir, "config", "--global", "core.sshCommand", "ssh -F "+r.path("ssh_config"))
	me, _ := user.Current()
	server := "ssh://" + me.Username + "@" + testrig.ServeSSH(t, r.path("sshd_config"))
	request := wire.Clone{Address: server + r.path("forge/blog")}

	host := r.clone(request, wire.Conflict, "has not met").NewHost
	published, err := exec.Command("ssh-keygen", "-l", "-f", r.path("host_key")).Output()
	r.ok(err)
	if host.Fingerprint != strings.Fields(string(published))[1] || host.Type != "ED25519" {
		t.Fatalf("the host is %+v, and its key %s", host, published)
	}
	request.Trust = "SHA256:another"
	r.clone(request, wire.Conflict, "other than the one that you trusted")
	request.Trust = "yes"
	r.clone(request, wire.Invalid, "whole fingerprint")
	if known := r.read("known_hosts"); known != "" {
		t.Fatalf("a host that nobody trusted is known: %s", known)
	}

	request.Trust = host.Fingerprint
	if !r.clone(request, wire.Denied, "this account has none").NeedsKey {
		t.Error("no key is asked for")
	}
	request.Trust = ""
	key, err := r.client.MakeSSHKey(t.Context())
	r.ok(err)
	r.clone(request, wire.Denied, "refused this account's SSH key")
	r.ok(r.holds())

	r.Write("authorized", key.PublicKey)
	r.clone(wire.Clone{Address: server + r.path("forge/absent")}, wire.NotFound, "no repository at")
	if dir := r.clone(request, "", "").Dir; dir != r.path("Work/blog") || r.read("Work/blog/index.md") != "# Tides\n" {
		t.Errorf("the clone in %q has %q", dir, r.read("Work/blog/index.md"))
	}
	if !slices.Contains(r.stages, "Downloading") {
		t.Errorf("the stages were %q", r.stages)
	}

	r.newHostKey()
	request.Name = "again"
	r.clone(request, wire.Denied, "ssh-keygen -R '[127.0.0.1]:")
	r.ok(r.holds("blog"))
}

const token = "tidal-token-8841-harbour"

// serveHTTP serves the forge to whoever has the token. It calls during at each of their requests.
func (r *rig) serveHTTP(during func(*http.Request)) (host string) {
	forge := &cgi.Handler{
		Path: testrig.Need(r.t, "git"), Args: []string{"http-backend"},
		Env:    []string{"GIT_PROJECT_ROOT=" + r.path("forge"), "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		name, password, _ := request.BasicAuth()
		if password != token && name != token {
			w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		during(request)
		forge.ServeHTTP(w, request)
	}))
	r.t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestCredentialsServeOneCloneAndAreKeptNowhere(t *testing.T) {
	r := newRig(t)
	r.Git(r.Dir, "config", "--global", "credential.helper", "store")
	host := r.serveHTTP(func(*http.Request) {
		for _, p := range r.Processes() {
			if line := strings.Join(p.Args(), " "); strings.Contains(line, token) {
				t.Errorf("a command line shows the token: %s", line)
			}
		}
	})
	r.clone(wire.Clone{Address: "http://" + host + "/blog"}, wire.Denied, "wants a sign-in")
	r.clone(wire.Clone{Address: "http://me:stale@" + host + "/blog"}, wire.Denied, "refused the name or token")
	r.clone(wire.Clone{Address: "http://me:" + token + "@" + host + "/absent"}, wire.NotFound, "at http://"+host)
	printed := r.Archy("session", "clone", "http://me:"+token+"@"+host+"/blog", "--json")
	r.clone(wire.Clone{Address: "http://" + token + "@" + host + "/blog", Parent: "~/Work", Name: "second"}, "", "")
	r.ok(r.holds("blog", "second"))

	if !strings.Contains(printed, r.path("Work/blog")) || !strings.Contains(r.read("Work/blog/.git/config"), host) {
		t.Errorf("the session is %s, and the clone has %s", printed, r.read("Work/blog/.git/config"))
	}
	r.ok(filepath.WalkDir(filepath.Dir(r.Dir), func(path string, entry fs.DirEntry, _ error) error {
		if !entry.Type().IsRegular() {
			return nil
		}
		if text, _ := os.ReadFile(path); strings.Contains(string(text), token) {
			t.Errorf("%s holds the token", path)
		}
		return nil
	}))
}

func TestACloneThatStopsLeavesNothingAndTouchesNothing(t *testing.T) {
	r := newRig(t)
	interruptions := make(chan func(*http.Request), 1)
	host := r.serveHTTP(func(request *http.Request) {
		select {
		case interrupt := <-interruptions:
			interrupt(request)
		default:
		}
	})
	request := wire.Clone{Address: "http://me:" + token + "@" + host + "/blog"}

	ctx, cancel := context.WithCancel(t.Context())
	interruptions <- func(request *http.Request) {
		cancel()
		<-request.Context().Done()
	}
	if _, err := r.client.Clone(ctx, request, func(wire.CloneState) {}); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled clone gave %v", err)
	}
	testrig.Eventually(t, func() error { return r.holds() })

	status, err := r.client.Status(t.Context())
	r.ok(err)
	hungUp := make(chan struct{})
	interruptions <- func(request *http.Request) {
		_ = syscall.Kill(status.PID, syscall.SIGKILL)
		<-request.Context().Done()
		close(hungUp)
	}
	r.clone(request, wire.Unavailable, "helper stopped")
	<-hungUp // Git has gone with the helper.
	_, err = r.client.Status(t.Context())
	r.ok(err)
	testrig.Eventually(t, func() error { return r.holds() })

	// The owner takes the name while the clone runs, and then has it from the start.
	interruptions <- func(*http.Request) { _ = os.Mkdir(r.path("Work/blog"), 0o755) }
	for range 2 {
		r.clone(request, wire.Conflict, "already exists")
		r.ok(r.holds("blog"))
	}
	r.ok(os.Remove(r.path("Work/blog"))) // It is still empty.
}
