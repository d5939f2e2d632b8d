package testrig

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"archipelago-terminal/api/wire"
)

// Git runs Git in a folder with this home's environment, and returns its output.
func (h *Home) Git(dir string, args ...string) string {
	h.t.Helper()
	identity := []string{"-c", "user.name=Owner", "-c", "user.email=owner@example.org"}
	cmd := exec.Command(Need(h.t, "git"), append(identity, args...)...)
	cmd.Dir, cmd.Env = dir, h.Env()
	output, err := cmd.CombinedOutput()
	if err != nil {
		h.t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Repository makes one in the home, with some files committed on main, and returns its folder.
func (h *Home) Repository(name string, files map[string]string) string {
	h.t.Helper()
	for file, text := range files {
		h.Write(filepath.Join(name, file), text)
	}
	dir := filepath.Join(h.Dir, name)
	h.Git(dir, "init", "--initial-branch=main")
	h.Git(dir, "add", "--all")
	h.Git(dir, "commit", "--message=first")
	return dir
}

// Run runs `archy run args... --json`, and returns the run that it prints.
func (h *Home) Run(args ...string) (r wire.Run) {
	h.t.Helper()
	if err := json.Unmarshal([]byte(h.Archy(append([]string{"run", "--json"}, args...)...)), &r); err != nil {
		h.t.Fatal(err)
	}
	return r
}

// Settled waits until a run needs the owner or is over. It must then be in this state and phase,
// with a reason that holds this text.
func (h *Home) Settled(id string, state wire.RunState, phase, reason string) wire.Run {
	h.t.Helper()
	r := h.Run("wait", id, "--timeout", "3m")
	if r.State != state || r.Phase != phase || !strings.Contains(r.Reason, reason) {
		got := fmt.Sprintf("%s in %s (%s)", r.State, r.Phase, r.Reason)
		h.t.Fatalf("the run is %s, want %s in %s (%s):\n%s", got, state, phase, reason, h.Archy("run", "log", id))
	}
	return r
}

// Outcomes lists a run's attempts, each as its phase or task, account and outcome.
func Outcomes(r wire.Run) (all []string) {
	for _, a := range r.Attempts {
		all = append(all, strings.Join(strings.Fields(fmt.Sprintln(a.Phase, a.Task, a.Account, a.Outcome)), " "))
	}
	return all
}
