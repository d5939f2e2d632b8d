package runs_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/runs"
	"archipelago-terminal/test/testrig"
)

// agentsRig has both real agents, and starts runs as an owner does who makes no setting.
type agentsRig struct {
	*testrig.Home
	t             *testing.T
	codex, claude *testrig.Model
}

func newAgentsRig(t *testing.T) *agentsRig {
	t.Parallel()
	testrig.Need(t, "bwrap")
	r := &agentsRig{Home: testrig.NewHome(t), t: t}
	r.codex, r.claude = r.InstallCodex(), r.InstallClaude()
	r.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	return r
}

// script has the models of both agents run a command, and wait until it ends.
func (r *agentsRig) script(command string) {
	r.codex.Act(func(_, _ string) string { return testrig.LongShell(command) })
	r.claude.Use(func(string) []testrig.Tool { return []testrig.Tool{testrig.Bash(command)} })
}

// landsWithBothAgents has each agent add a file, run the suggested check itself, and submit only if that passes.
// The agents have no network, so their tests pass only on what the prepare command has fetched.
func (r *agentsRig) landsWithBothAgents(dir, wantPrepare, passed string) {
	project, err := r.Client().Project(r.t.Context(), dir)
	if err != nil {
		r.t.Fatal(err)
	}
	for agent, model := range map[string]*testrig.Model{"codex": r.codex, "claude": r.claude} {
		r.script(fmt.Sprintf(`echo note >%s.txt && %s && "$ARCHY_PROGRAM" run submit`, agent, project.Check))
		id := r.Run("start", "--dir", dir, "--check", project.Check, "--agent", agent, "Add a note").ID
		run := r.Run("wait", id, "--timeout", "10m")
		if run.State != wire.RunDone {
			r.t.Fatalf("%s: the run is %s: %s\n%s", agent, run.State, run.Reason, model.Results())
		}
		if run.Charter.Prepare != wantPrepare || run.Charter.Unconfined {
			r.t.Errorf("%s: the charter is %+v", agent, run.Charter)
		}
		if landed := r.Git(dir, "show", "--name-only", "--format="); landed != agent+".txt" {
			r.t.Errorf("%s landed %q", agent, landed)
		}
		if !strings.Contains(model.Results(), passed) {
			r.t.Errorf("%s never saw %q in:\n%s", agent, passed, model.Results())
		}
	}
}

func TestBothAgentsTestAndLandThePlainStarter(t *testing.T) {
	r := newAgentsRig(t)
	dir := r.NewApp("tides", "plain")
	r.Archy("run", "init", dir)
	r.landsWithBothAgents(dir, "", "fail 0")
}

func TestBothAgentsTestAndLandTheVueStarter(t *testing.T) {
	r := newAgentsRig(t)
	r.ShareNpm()
	dir := r.NewApp("tides", "vue")
	r.Archy("run", "init", dir)
	r.landsWithBothAgents(dir, "npm ci --no-audit --no-fund", "Test Files")
}

func TestBothAgentsTestAndLandAGoModule(t *testing.T) {
	r := newAgentsRig(t)
	const dependency = "github.com/google/go-cmp"
	// This checkout's own downloads stand in for the module proxy.
	about, err := exec.Command("go", "list", "-m", "-f", "{{.Version}} {{.Sum}} {{.GoModSum}}", dependency).Output()
	if err != nil {
		t.Fatal(err)
	}
	downloads, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	proxy := httptest.NewServer(http.FileServer(http.Dir(strings.TrimSpace(string(downloads)) + "/cache/download")))
	t.Cleanup(proxy.Close)
	r.Write(".config/go/env", "GOPROXY="+proxy.URL+"\nGOFLAGS=-vet=off\n")

	fields := strings.Fields(string(about))
	module := dependency + " " + fields[0]
	dir := r.Repository("tides", map[string]string{
		"go.mod": "module tides\n\ngo 1.24\n\nrequire " + module + "\n",
		"go.sum": fmt.Sprintf("%s %s\n%[1]s/go.mod %[3]s\n", module, fields[1], fields[2]),
		"tides_test.go": `package tides

import ("testing"; "github.com/google/go-cmp/cmp")

func TestTide(t *testing.T) { if !cmp.Equal(6*7, 42) { t.Fail() } }
`,
	})
	r.seedStandardLibrary(dir, "testing/internal/testdeps", dependency+"/cmp")
	r.landsWithBothAgents(dir, "go mod download", "ok  ")
}

// seedStandardLibrary copies what some packages need of it from this checkout's build cache to those of a
// repository's runs. That spares two cold builds. The runs still fetch and compile everything else.
func (r *agentsRig) seedStandardLibrary(dir string, packages ...string) {
	const format = "{{if and .Standard .Export}}{{.BuildID}} {{.Export}}{{end}}"
	list := exec.Command("go", append([]string{"list", "-export", "-deps", "-f", format}, packages...)...)
	listed, err := list.Output()
	if err != nil {
		r.t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		buildID, archive, _ := strings.Cut(strings.TrimSpace(line), " ")
		// An entry that leads to an archive is named after the action, whose hash a build id begins with.
		action, _, _ := strings.Cut(buildID, "/")
		hash, err := base64.RawURLEncoding.DecodeString(action)
		if err != nil {
			r.t.Fatal(err)
		}
		own := filepath.Dir(filepath.Dir(archive))
		entries, _ := filepath.Glob(fmt.Sprintf("%s/%x/%x*-a", own, hash[:1], hash))
		for _, file := range append(entries, archive) {
			contents, err := os.ReadFile(file)
			if err != nil {
				r.t.Fatal(err)
			}
			for _, cache := range runs.CacheFolders(paths.Resolve(r.ArchyHome).Caches(), dir) {
				r.Write(filepath.Join(cache, "go-build", strings.TrimPrefix(file, own)), string(contents))
			}
		}
	}
}

func TestBothAgentsTestAndLandAPythonPackage(t *testing.T) {
	r := newAgentsRig(t)
	testrig.Need(t, "/usr/bin/pytest")
	// The system's Python is the one that has pytest.
	if err := os.Symlink("/usr/bin/python3", filepath.Join(r.Dir, "..", "agents", "python3")); err != nil {
		t.Fatal(err)
	}
	dir := r.Repository("tides", map[string]string{
		"pyproject.toml":        "[project]\nname = \"tides\"\nversion = \"1\"\n",
		"src/tides/__init__.py": "HIGH = b'high'\n",
		"tests/test_tides.py": `import socket, tides

def test_serves_on_loopback():
    server = socket.create_server(("127.0.0.1", 0))
    socket.create_connection(server.getsockname()).send(tides.HIGH)
    assert server.accept()[0].recv(4) == b"high"
`,
	})
	r.landsWithBothAgents(dir, "", "1 passed")
}
