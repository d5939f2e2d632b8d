package setup_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

// account is a home, driven through the real helper.
type account struct {
	*testrig.Home
	t      *testing.T
	client *client.Client
}

func newAccount(t *testing.T) *account {
	t.Parallel()
	a := &account{Home: testrig.NewHome(t), t: t}
	a.Setenv("npm_config_registry", "off:") // Nothing is fetched that a test does not serve.
	return a
}

// helper is made late, so that a test can first change the environment.
func (a *account) helper() *client.Client {
	if a.client == nil {
		a.client = a.Client()
	}
	return a.client
}

func (a *account) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *account) start(id string, answers wire.Answers) string {
	a.t.Helper()
	form, err := a.helper().StepForm(a.t.Context(), id)
	a.must(err)
	ticket, err := a.helper().StartStep(a.t.Context(), nil, form, answers)
	a.must(err)
	return ticket
}

// ends waits for a run, and checks its state and detail.
func (a *account) ends(id, ticket string, state wire.StepState, detail string) {
	a.t.Helper()
	step, err := a.helper().FollowStep(a.t.Context(), id, ticket, func(wire.Progress) {})
	a.must(err)
	if step.State != state || !strings.Contains(step.Detail, detail) {
		a.t.Fatalf("%s is %s (%s), want %s with %q", id, step.State, step.Detail, state, detail)
	}
}

func (a *account) runs(id string, answers wire.Answers, state wire.StepState, detail string) {
	a.t.Helper()
	a.ends(id, a.start(id, answers), state, detail)
}

func (a *account) step(id string) wire.Step {
	a.t.Helper()
	steps, err := a.helper().Setup(a.t.Context(), true)
	a.must(err)
	return steps[slices.IndexFunc(steps, func(s wire.Step) bool { return s.ID == id })]
}

func (a *account) awaitProgress(id string, wanted func(wire.Progress) bool) (p wire.Progress) {
	a.t.Helper()
	testrig.Eventually(a.t, func() error {
		step := a.step(id)
		if step.Progress == nil || !wanted(*step.Progress) {
			return fmt.Errorf("%s is %+v, at %+v", id, step, step.Progress)
		}
		p = *step.Progress
		return nil
	})
	return p
}

func (a *account) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(a.Dir, name))
	return string(text)
}

// shell runs a script in an interactive login shell, and returns its last line.
func (a *account) shell(script string) string {
	a.t.Helper()
	cmd := exec.Command("setsid", "--wait", "bash", "-lic", script)
	cmd.Dir, cmd.Env = a.Dir, a.Env()
	output, err := cmd.Output()
	a.must(err)
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return lines[len(lines)-1]
}

// snapshot returns each file's mode and contents. Codex's own scratch files are left out.
func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		isLock := strings.Contains(path, "/.codex/auth") && strings.HasSuffix(path, ".lock")
		if err != nil || strings.Contains(path, "/.codex/tmp") || isLock {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		text, _ := os.ReadFile(path)
		if target, err := os.Readlink(path); err == nil {
			text = []byte(target)
		}
		files[strings.TrimPrefix(path, dir)] = fmt.Sprintf("%v %s", info.Mode(), text)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
