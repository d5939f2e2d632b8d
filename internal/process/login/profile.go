package login

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/process/child"
)

// profilePatience is the longest that a shell may take over the account's startup files.
const profilePatience = 10 * time.Second

// report follows whatever the profile prints with its own command line, which serves as a marker, then the
// variables, and then a status that has the umask. It starts one program, and every shell can parse it.
const report = "exec /bin/cat /proc/self/cmdline /proc/self/environ /proc/self/status"

// reportMarker is the end of that command line.
const reportMarker = "/proc/self/environ\x00/proc/self/status\x00"

// ofTheShell are variables that describe the shell which read the profile, and not the login.
var ofTheShell = []string{"TERM", "SHLVL", "PWD", "OLDPWD", "_", "GPG_TTY"}

// Login is what a program has when the owner starts it from a fresh shell.
type Login struct {
	Env   []string
	Umask int
	// Problem says why the profile was left out, or is nil.
	Problem error
}

// Getenv returns a variable's value, or "".
func (l Login) Getenv(name string) string { return parse(l.Env)[name] }

// Read has the account's shell read its startup files, in the environment bare, and returns what they made of it.
func Read(bare []string) Login {
	before := parse(bare)
	// Toolchains are mostly set up for interactive shells only. But such a shell may also
	// hand over to another program, and then only the login's own files can be had.
	after, umask, err := askShell(before, "-i", "-c", report)
	if err != nil {
		after, umask, err = askShell(before, "-c", report)
	}
	if err != nil {
		return Login{Env: bare, Umask: DefaultUmask, Problem: err}
	}
	for _, name := range ofTheShell {
		delete(after, name)
		if value, found := before[name]; found {
			after[name] = value
		}
	}
	after.keepInstalledLocales()
	after["PATH"] = withToolchains(after["PATH"])
	return Login{Env: after.list(), Umask: umask}
}

func askShell(env variables, args ...string) (after variables, umask int, err error) {
	// A pipe would stay open for as long as anything that the profile starts.
	fd, err := unix.MemfdCreate("login", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, 0, err
	}
	output := os.NewFile(uintptr(fd), "login")
	defer output.Close()

	ctx, cancel := context.WithTimeout(context.Background(), profilePatience)
	defer cancel()
	shell := env["SHELL"]
	cmd := child.Command(ctx, append([]string{shell}, args...)...)
	cmd.Args[0] = "-" + filepath.Base(shell) // The dash makes any shell a login shell.
	cmd.Env = append(env.list(), "TERM=dumb")
	cmd.Dir = env["HOME"] // As at a login. A project's folder could have the profile run that project's hooks.
	cmd.Stdout = output
	_ = cmd.Run() // The report is what counts.

	printed, err := io.ReadAll(io.NewSectionReader(output, 0, 1<<62))
	if err != nil {
		return nil, 0, err
	}
	_, answer, _ := strings.Cut(string(printed), reportMarker)
	entries := strings.Split(answer, "\x00")
	last := len(entries) - 1
	_, status, _ := strings.Cut(entries[last], "Umask:")
	if _, err := fmt.Sscanf(status, "%o", &umask); err != nil {
		return nil, 0, fmt.Errorf("%s did not reach the end of its startup files within %v", shell, profilePatience)
	}
	return parse(entries[:last]), umask, nil
}

// Enter gives this process the login's variables and umask, in place of its own.
func (l Login) Enter() error {
	os.Clearenv()
	for name, value := range parse(l.Env) {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	unix.Umask(l.Umask)
	return nil
}

var remembered struct {
	sync.Mutex
	inputs string
	login  Login
}

// Current returns Read(Bare()). It runs the profile the first time, and again once a startup file has changed.
func Current() Login {
	bare := Bare()
	inputs := fmt.Sprint(bare, startupTimes())
	remembered.Lock()
	defer remembered.Unlock()
	if inputs != remembered.inputs {
		remembered.login = Read(bare)
		remembered.inputs = inputs
	}
	current := remembered.login
	current.Env = slices.Clone(current.Env)
	return current
}

// startupTimes returns when each of the usual startup files was changed.
func startupTimes() []int64 {
	home, _ := os.UserHomeDir()
	files := []string{"/etc/profile", "/etc/profile.d"}
	for _, name := range []string{
		".profile", ".bash_profile", ".bash_login", ".bashrc", ".zshenv", ".zprofile", ".zshrc",
		".config/fish/config.fish", ".config/mise/conf.d",
	} {
		files = append(files, filepath.Join(home, name))
	}
	times := make([]int64, len(files))
	for i, file := range files {
		if info, err := os.Stat(file); err == nil {
			times[i] = info.ModTime().UnixNano()
		}
	}
	return times
}
