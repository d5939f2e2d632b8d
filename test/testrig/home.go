package testrig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tree"
	"archipelago-terminal/internal/process/proc"
)

// Home is a throwaway account: nothing started with its environment touches the real one.
type Home struct {
	Dir       string // HOME.
	ArchyHome string // ARCHY_HOME.
	Program   string // The archy binary.

	t   testing.TB
	env []string
}

// NewHome returns an empty home. The test's cleanup kills every process that has its environment.
func NewHome(t testing.TB) *Home {
	t.Helper()
	Need(t, "tmux")
	Need(t, "dbus-daemon")
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{
		Dir: filepath.Join(root, "home"), ArchyHome: filepath.Join(root, "archy"),
		Program: Build(t, "./cmd/archy"), t: t,
	}
	h.env = []string{
		"HOME=" + h.Dir,
		paths.HomeVariable + "=" + h.ArchyHome,
		"PATH=" + filepath.Dir(h.Program) + ":" + os.Getenv("PATH"),
		"SHELL=" + Need(t, "bash"),
		"LANG=C.UTF-8",
		"TERM=xterm-256color",
		"ARCHY_NODE_URL=off", // Even if the tests run on a node.
	}
	// Login shells get the same PATH and prompt whatever /etc/profile says, and save no history.
	path := filepath.Dir(h.Program) + ":" + os.Getenv("PATH")
	profile := fmt.Sprintf("PATH=%q\nPS1='$ '\nunset HISTFILE PROMPT_COMMAND\n", path)
	if err := os.Mkdir(h.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(h.Dir, ".bash_profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = os.RemoveAll(paths.Resolve(h.ArchyHome).Memory())
		_ = tree.Remove(root) // Installed skills are read-only. The test reports what is left.
	})
	if racing {
		h.watchForRaces()
	}
	t.Cleanup(h.KillAll)
	return h
}

// Env returns the whole environment for a program that should live in this home.
func (h *Home) Env() []string { return slices.Clone(h.env) }

// Setenv changes the environment of what is started from now on, new clients' helpers included.
// Sessions and runs get only a login's variables; see Export.
func (h *Home) Setenv(name, value string) {
	h.env = slices.DeleteFunc(h.env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	h.env = append(h.env, name+"="+value)
}

// Export sets a variable as an owner does, in the profile, so that sessions and runs get it too.
func (h *Home) Export(name, value string) {
	h.t.Helper()
	h.Setenv(name, value)
	profile, _ := os.ReadFile(filepath.Join(h.Dir, ".bash_profile"))
	quoted := "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	h.Write(".bash_profile", fmt.Sprintf("%sexport %s=%s\n", profile, name, quoted))
}

// Client returns a new client of this home's helper, which the test's cleanup closes.
func (h *Home) Client() *client.Client {
	c := client.New(client.Options{Home: h.ArchyHome, Archy: h.Program, Env: h.Env()})
	h.t.Cleanup(c.Close)
	return c
}

// Command prepares `archy args...` in this home.
func (h *Home) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.Program, args...)
	cmd.Dir, cmd.Env = h.Dir, h.Env()
	return cmd
}

// Archy runs `archy args...` and returns its standard output. A failure fails the test.
func (h *Home) Archy(args ...string) string {
	h.t.Helper()
	var stderr strings.Builder
	cmd := h.Command(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		h.t.Fatalf("archy %q: %v\n%s", args, err, &stderr)
	}
	return string(output)
}

// Processes returns every process that has this home's environment, or that of a demo inside it.
func (h *Home) Processes() []proc.Process {
	return slices.DeleteFunc(proc.All(), func(p proc.Process) bool {
		inHome := p.Getenv(paths.HomeVariable) == h.ArchyHome || strings.HasPrefix(p.Getenv("HOME")+"/", h.Dir+"/")
		return !inHome || p.PID == os.Getpid()
	})
}

// KillAll kills those processes at once, as a power cut would.
func (h *Home) KillAll() {
	h.t.Helper()
	Eventually(h.t, func() error {
		left := h.Processes()
		proc.KillTogether(left)
		if len(left) > 0 {
			return fmt.Errorf("still running: %v", left)
		}
		return nil
	})
}
