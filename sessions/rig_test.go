package sessions_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jmoiron/sqlx"
	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// rig is a throwaway home, driven through the real helper.
type rig struct {
	*testing.T
	home   *testrig.Home
	dirs   paths.Dirs
	client *client.Client
	tmux   string
}

func newRig(t *testing.T) *rig { return rigWith(t, testrig.Need(t, "tmux")) }

func rigWith(t *testing.T, tmux string) *rig {
	t.Parallel()
	home, bin := testrig.NewHome(t), t.TempDir()
	r := &rig{T: t, home: home, dirs: paths.Resolve(home.ArchyHome), tmux: tmux}
	r.ok(os.Symlink(tmux, filepath.Join(bin, "tmux")))
	path := bin + ":" + filepath.Dir(home.Program) + ":" + os.Getenv("PATH")
	home.Setenv("PATH", path)
	r.write(r.path(".bash_profile"), fmt.Sprintf("PATH=%q\nPS1='ready$ '\nunset HISTFILE PROMPT_COMMAND\n", path))
	r.client = home.Client()
	return r
}

// onBothTmuxes runs a test on the system's tmux and on the one that nodes have.
func onBothTmuxes(t *testing.T, test func(*rig)) {
	t.Parallel()
	t.Run("system", func(t *testing.T) { test(newRig(t)) })
	t.Run("newer", func(t *testing.T) { test(rigWith(t, testrig.NewerTmux(t))) })
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) refused(err error, want wire.Kind) {
	r.Helper()
	if wire.KindOf(err) != want {
		r.Fatalf("got %s (%v), want %s", wire.KindOf(err), err, want)
	}
}

func differs(what string, got, want any) error {
	if diff := cmp.Diff(want, got); diff != "" {
		return fmt.Errorf("%s (-want +got):\n%s", what, diff)
	}
	return nil
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	r.ok(differs(what, got, want))
}

func (r *rig) becomes(what string, get func() any, want any) {
	r.Helper()
	testrig.Eventually(r, func() error { return differs(what, get(), want) })
}

func (r *rig) path(name string) string { return filepath.Join(r.home.Dir, name) }

func (r *rig) write(path, text string) {
	r.Helper()
	r.ok(os.MkdirAll(filepath.Dir(path), 0o700))
	r.ok(os.WriteFile(path, []byte(text), 0o700))
}

func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (r *rig) create(request wire.NewSession) wire.Session {
	r.Helper()
	s, err := r.client.Create(r.Context(), request)
	r.ok(err)
	return s
}

// run starts a session on a script, or on a shell if that is "".
func (r *rig) run(script string) wire.Session {
	r.Helper()
	if script == "" {
		return r.create(wire.NewSession{})
	}
	return r.create(wire.NewSession{Program: []string{"sh", "-c", script}})
}

func (r *rig) get(id string) wire.Session {
	r.Helper()
	s, err := r.client.Session(r.Context(), id)
	r.ok(err)
	return s
}

func (r *rig) list() []wire.Session {
	r.Helper()
	all, err := r.client.Sessions(r.Context())
	r.ok(err)
	return all
}

func (r *rig) reaches(id string, want wire.State) wire.Session {
	r.Helper()
	r.becomes("state", func() any { return r.get(id).State }, want)
	return r.get(id)
}

// untouched checks that a session still runs the process that it started with.
func (r *rig) untouched(s wire.Session) {
	r.Helper()
	now := r.get(s.ID)
	r.equal("live and pid", []any{now.State.Live(), now.PID}, []any{true, s.PID})
}

type viewer struct {
	*testrig.Viewer
	*client.Attachment
}

func (r *rig) attach(id string, takeover bool) viewer {
	r.Helper()
	attachment, err := r.client.Attach(r.Context(), id, client.AttachOptions{Takeover: takeover})
	r.ok(err)
	return viewer{testrig.NewViewer(r, attachment), attachment}
}

// shell starts a session and attaches to its prompt.
func (r *rig) shell() (wire.Session, viewer) {
	r.Helper()
	s := r.run("")
	v := r.attach(s.ID, false)
	v.See("ready$")
	return s, v
}

func (r *rig) closesAs(v viewer, want wire.Outcome) {
	r.Helper()
	v.WaitClosed()
	outcome, err := v.Outcome(r.Context())
	r.ok(err)
	r.equal("outcome", outcome, want)
}

func (r *rig) status() wire.Status {
	r.Helper()
	status, err := r.client.Status(r.Context())
	r.ok(err)
	return status
}

func (r *rig) scope(id string) wire.Scope {
	r.Helper()
	scopes := r.status().Scopes
	i := slices.IndexFunc(scopes, func(s wire.Scope) bool { return s.Session == id })
	if i < 0 {
		r.Fatalf("%s has no scope in %v", id, scopes)
	}
	return scopes[i]
}

// ask puts a question to a session's tmux, behind the helper's back.
func (r *rig) ask(id string, args ...string) string {
	r.Helper()
	output, err := exec.Command(r.tmux, append([]string{"-S", r.scope(id).Socket}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("tmux %q: %v: %s", args, err, output)
	}
	return string(output)
}

func (r *rig) process(pid int) proc.ID {
	r.Helper()
	p, found := proc.Read(pid)
	if !found {
		r.Fatalf("there is no process %d", pid)
	}
	return p.ID
}

// processIn waits for a file in the home to name a process.
func (r *rig) processIn(name string) proc.ID {
	r.Helper()
	var pid int
	testrig.Eventually(r, func() (err error) {
		pid, err = strconv.Atoi(strings.TrimSpace(read(r.path(name))))
		return err
	})
	return r.process(pid)
}

func (r *rig) kill(process proc.ID) {
	r.Helper()
	process.Signal(unix.SIGKILL)
	r.ok(process.Wait(r.Context()))
}

func (r *rig) killHelper() { r.kill(r.process(r.status().PID)) }

// database opens the records, to check them or to leave them as a crash would.
func (r *rig) database() *sqlx.DB {
	db := sqlx.MustOpen("sqlite", r.dirs.Database()+"?_pragma=busy_timeout(5000)")
	r.Cleanup(func() { db.Close() })
	return db
}
