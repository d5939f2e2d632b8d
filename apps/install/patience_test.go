package install

import (
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/test/testrig"
)

// The node shows no failure for these, so only the time that they are given can end the wait.
func TestAnAppThatRunsAndNeverAnswersFails(t *testing.T) {
	t.Parallel()
	port := portLines(listen(t, false))
	for want, lines := range map[string]string{
		"page does not answer": port + "  interfaces: {main: {port: 8400}}\n",
		"nothing listens":      port,
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t)
			r.node.Change(func(s *testrig.NodeState) { s.PageMissing = true })
			r.writeManifest("tide", lines)
			source := tree.Tree{"manifest.yml": []byte(r.read("Work/tide/manifest.yml"))}
			candidate, err := Prepare(source.Tar(nil))
			if err != nil {
				t.Fatal(err)
			}
			backend, _ := url.Parse(r.node.URL)
			target := Target{Login: r.login, SSHConfig: r.path("ssh_config")}
			target.BackendPort, _ = strconv.Atoi(backend.Port())
			visit := &Visit{Secret: func(string) (string, error) { return password, nil }, Say: func(string) {}}
			if err := visit.Connect(t.Context(), target); err != nil {
				t.Fatal(err)
			}
			defer visit.Close()
			visit.settling = time.Millisecond
			if err := visit.Install(t.Context(), candidate); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the install gave %v, want %q", err, want)
			}
		})
	}
}

func TestWhateverChangesTheBuildChangesTheTag(t *testing.T) {
	const head = "app:\n  id: tide\n  name: Tide\n  version: 1.0.0\n  container:\n" +
		"    build: {context: src, tag: 'localhost/tide:1'"
	tags := map[string]bool{}
	for _, c := range []struct {
		more    string
		program bool
	}{{"", false}, {"", true}, {", build_args: {MODE: fast}", false}, {", dockerfile: Other", false}} {
		source := tree.Tree{"src/Dockerfile": nil, "src/Other": nil, "src/run": nil}
		source["manifest.yml"] = []byte(head + c.more + "}\n")
		candidate, err := Prepare(source.Tar(map[string]bool{"src/run": c.program}))
		if err != nil {
			t.Fatal(err)
		}
		if tags[candidate.Image] {
			t.Errorf("%+v has the tag of another build, which the node would reuse", c)
		}
		tags[candidate.Image] = true
	}
}
