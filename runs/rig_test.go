package runs_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/scripted"
	"archipelago-terminal/test/testrig"
)

// rig is a home with a repository, and agents of agents.toml that are shell scripts.
type rig struct {
	*testrig.Home
	t    *testing.T
	repo string
}

func newRig(t *testing.T) *rig {
	testrig.Slow(t)
	t.Parallel()
	return newSerialRig(t)
}

// newSerialRig is for a test that must have the machine to itself.
func newSerialRig(t *testing.T) *rig {
	r := &rig{Home: testrig.NewHome(t), t: t}
	r.repo = r.Repository("the project", scripted.Project)
	r.Write("play.sh", scripted.Agent)
	return r
}

// agent describes one. Its script has $folder, $prompt, and play to do the phase as it should be done.
func (r *rig) agent(name, script string) {
	r.Write(name+".sh", `prompt=$(cat); folder=$(printf %s "$prompt" | sed -n 's/^Your folder: //p')
play() { sh ~/play.sh "$folder"; }`+"\n"+script)
	file := filepath.Join(r.ArchyHome, "config", "agents.toml")
	known, _ := os.ReadFile(file)
	program := filepath.Join(r.Dir, name+".sh")
	r.Write(file, fmt.Sprintf("%s[[agent]]\nname = %q\ncommand = [\"sh\", %q]\n", known, name, program))
}

func (r *rig) start(args ...string) string {
	r.t.Helper()
	return r.Run(append([]string{"start", "--unconfined", "--dir", r.repo, "Show the next high tide"}, args...)...).ID
}

func (r *rig) trunk() string { return r.Git(r.repo, "rev-parse", "main") }

func (r *rig) commit(file, text string) {
	r.Write(filepath.Join(r.repo, file), text)
	r.Git(r.repo, "add", file)
	r.Git(r.repo, "commit", "--message=meanwhile")
}

// read returns a file of the home, or one with a full path, or "".
func (r *rig) read(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.Dir, name)
	}
	text, _ := os.ReadFile(name)
	return string(text)
}

func (r *rig) await(name, text string) {
	r.t.Helper()
	testrig.Eventually(r.t, func() error {
		if !strings.Contains(r.read(name), text) {
			return fmt.Errorf("%s holds %q, without %q", name, r.read(name), text)
		}
		return nil
	})
}

func (r *rig) awaitReason(id, text string) {
	r.t.Helper()
	testrig.Eventually(r.t, func() error {
		if run := r.Run("show", id); !strings.Contains(run.Reason, text) {
			return fmt.Errorf("the run is %s in %s: %s", run.State, run.Phase, run.Reason)
		}
		return nil
	})
}

func (r *rig) refuses(code int, cause string, args ...string) {
	r.t.Helper()
	output, err := r.Command(append([]string{"run"}, args...)...).CombinedOutput()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed || exit.ExitCode() != code || !strings.Contains(string(output), cause) {
		r.t.Errorf("%q: got %v and %s, want status %d and %q", args, err, output, code, cause)
	}
}

func (r *rig) same(got, want any) {
	r.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("(-want +got):\n%s", diff)
	}
}

func pending(run wire.Run) string { return run.Checkpoints[len(run.Checkpoints)-1].Digest }
