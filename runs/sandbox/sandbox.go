// Package sandbox confines a run's programs with bubblewrap. A confined program sees its worktree, the
// system and the toolchains, and nothing else of the account's. It keeps the network.
package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// CacheFolder is where a confined program finds its Policy's Cache.
const CacheFolder = "/var/cache/archy"

// Policy says what a program may reach, beside the system and the toolchains.
type Policy struct {
	Worktree string
	// Repository is the worktree's common Git folder, which is read-only.
	Repository string
	// Output, if set, makes the source read-only. Only this folder of the worktree, and the
	// folders that Git ignores, can then be written.
	Output string
	// Cache is a folder that outlasts the program. No unconfined program may ever use it.
	Cache string

	Readable  []string
	Writable  []string
	Hidden    []string // Folders that stay out of sight, even inside one that is shown.
	Variables []string // Names that are passed on, beside those that toolchains need.
}

// Mount shows a folder of the host, writable, in another place.
type Mount struct{ From, To string }

// ErrNotStarted means that bubblewrap never ran the program. It says why on standard error.
var ErrNotStarted = errors.New("the sandbox could not start it")

// Sandbox is a Policy, resolved against the files that exist now.
type Sandbox struct{ view *view }

// New works out what a policy shows. The toolchains are those that this process's environment names.
func New(policy Policy) (*Sandbox, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	v := new(view)
	for _, folder := range append([]string{home}, policy.Hidden...) {
		v.private = append(v.private, v.resolve(folder))
	}
	for _, folder := range []string{"/tmp", temporaryFolder, home} {
		v.empty(folder)
	}
	v.showSystem()
	for _, path := range policy.Readable {
		v.showWithLinks(path)
	}
	for _, path := range policy.Writable {
		v.show(path, writable)
	}
	for _, folder := range slices.Concat(machine.secrets, policy.Hidden) {
		v.hide(folder)
	}
	v.showToolchains(home)
	v.showSettings(home)
	if policy.Cache != "" {
		v.add(mount{kind: writable, from: policy.Cache, to: CacheFolder})
	}
	if policy.Repository != "" {
		v.showRepository(policy.Repository)
	}
	if policy.Worktree != "" {
		if err := v.showWorktree(policy.Worktree, policy.Output); err != nil {
			return nil, err
		}
	}
	return &Sandbox{view: v}, nil
}

// With returns a sandbox that also has some mounts, and some more paths to read. No confined program may have
// written to a mount's From if another path lies inside its To, since bubblewrap would follow a link there.
func (s *Sandbox) With(mounts []Mount, readable []string) *Sandbox {
	v := s.view.clone()
	for _, m := range mounts {
		v.add(mount{kind: writable, from: m.From, to: v.resolve(m.To)})
	}
	for _, path := range readable {
		v.showWithLinks(path)
	}
	return &Sandbox{view: v}
}

// Run runs a command that has not been started, confined, and waits for it. The command's Env is
// passed on whole, so the caller takes it from Environment.
func (s *Sandbox) Run(cmd *exec.Cmd) error {
	bubblewrap, err := exec.LookPath("bwrap")
	if err != nil {
		return errors.New("bubblewrap is not installed")
	}
	defer func() {
		for _, file := range cmd.ExtraFiles {
			file.Close()
		}
	}()
	status, statusNumber, err := pass(cmd, nil)
	if err != nil {
		return err
	}
	args := []string{
		"bwrap", "--json-status-fd", statusNumber, "--die-with-parent", "--new-session",
		"--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL", "--dev", "/dev", "--proc", "/proc",
	}
	if os.Getuid() == 0 {
		// Without this, root cannot make the nested namespace that an agent's own sandbox needs.
		args = append(args, "--cap-add", "CAP_SETFCAP")
	}
	v := s.view.clone()
	if filepath.IsAbs(cmd.Path) {
		v.showProgram(cmd.Path)
	}
	for _, m := range v.ordered() {
		if m.kind == fileCopy {
			_, m.from, err = pass(cmd, m.contents)
			if err != nil {
				return err
			}
		}
		args = append(args, m.arguments()...)
	}
	args = append(args, "--remount-ro", "/", "--chdir", cmd.Dir, "--", cmd.Path)
	cmd.Path, cmd.Args = bubblewrap, append(args, cmd.Args[1:]...)
	cmd.Dir = "/"

	err = withoutAbstractSockets(cmd.Run)
	// bubblewrap reports an exit code only for a program that it got as far as running.
	report, _ := io.ReadAll(io.NewSectionReader(status, 0, 4096))
	if cmd.ProcessState != nil && cmd.ProcessState.Exited() && !bytes.Contains(report, []byte(`"exit-code"`)) {
		return ErrNotStarted
	}
	return err
}

// pass gives a command a file in memory, and returns it with its descriptor's number there.
func pass(cmd *exec.Cmd, contents []byte) (*os.File, string, error) {
	fd, err := unix.MemfdCreate("sandbox", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, "", fmt.Errorf("making a file in memory: %w", err)
	}
	file := os.NewFile(uintptr(fd), "sandbox")
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	_, err = file.WriteAt(contents, 0)
	return file, strconv.Itoa(2 + len(cmd.ExtraFiles)), err
}
