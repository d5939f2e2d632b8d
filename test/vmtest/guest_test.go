//go:build vm

package vmtest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/internal/process/daemon"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// patience only bounds a failure, so it allows for software emulation on a busy host.
const patience = 10 * time.Minute

// quickKernel turns off hardening that no step relies on, and that is slow to emulate.
const quickKernel = "mitigations=off norandmaps init_on_alloc=0"

// The display adapters that the guest can boot with, and the kernel arguments for each.
type adapter struct{ device, kernelArgs string }

var (
	virtioGPU = adapter{"virtio-vga,xres=1280,yres=800", ""}
	// No driver loads, so there is no /dev/dri, only the firmware's 1024x768 framebuffer.
	noGPU = adapter{"VGA", "nomodeset vga=0x344"}
)

// machine is a QEMU guest whose only link to the outside is SSH on a loopback port.
type machine struct {
	base, dir string // The built guest, and this run's files.
	home      string // That of the sessions' account.
	kept      bool   // It outlives the test.
	port      int
	qemu      proc.ID
}

// guest is the machine as one test sees it.
type guest struct {
	*machine
	t *testing.T
}

// newGuest returns a machine that is switched off, with fresh disks in dir.
func newGuest(t *testing.T, dir string) guest {
	g := guest{t: t, machine: &machine{base: builtGuest(), dir: dir, home: home}}
	if _, err := os.Stat(filepath.Join(g.base, "recipe")); err != nil {
		t.Fatal("the guest has not been built; `make vmtest` builds it")
	}
	baseDisk := filepath.Join(g.base, "disk")
	g.host("qemu-img", "create", "-q", "-f", "qcow2", "-b", baseDisk, "-F", "raw", g.file("root.qcow2"))
	g.host("qemu-img", "create", "-q", "-f", "qcow2", g.file("data.qcow2"), "4G")
	g.check(os.MkdirAll(g.file("shared"), 0o700))
	t.Cleanup(func() {
		if !g.kept {
			g.cutPower()
		}
	})
	return g
}

func builtGuest() string { return filepath.Join(testrig.Root(), ".tools", "guest") }

func (m *machine) file(name string) string { return filepath.Join(m.dir, name) }

func (g guest) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

// host runs a program on the host, in the checkout.
func (g guest) host(argv ...string) {
	g.t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = testrig.Root()
	if output, err := cmd.CombinedOutput(); err != nil {
		g.t.Fatalf("%q: %v\n%s", argv, err, output)
	}
}

func (g guest) boot(display adapter) {
	g.t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	g.check(err)
	g.port = free.Addr().(*net.TCPAddr).Port
	free.Close()
	// One CPU: with two, QEMU 7.2 can panic the kernel while that patches its own code.
	qemu := exec.Command("qemu-system-x86_64", "-M", "q35", "-accel", "tcg", "-smp", "1", "-m", "2G",
		"-display", "none", "-vga", "none", "-device", display.device, "-device", "virtio-rng",
		"-kernel", filepath.Join(g.base, "kernel"), "-initrd", filepath.Join(g.base, "initrd"),
		"-append", "root=/dev/vda rw console=ttyS0 quiet "+quickKernel+" "+display.kernelArgs,
		// The host's own cache outlives a cut of the guest's power, so it need not be flushed.
		"-drive", "file=root.qcow2,if=virtio,cache=unsafe", "-drive", "file=data.qcow2,if=virtio,cache=unsafe",
		"-nic", fmt.Sprintf("user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:%d-:22", g.port),
		"-virtfs", "local,path=shared,mount_tag=shared,security_model=none,readonly=on",
		"-serial", "file:console.log", "-qmp", "unix:qmp,server=on,wait=off")
	qemu.Dir = g.dir
	if g.kept {
		qemu.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	} else {
		qemu.Stderr = os.Stderr
		qemu.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	}
	g.check(daemon.Start(qemu))
	process, running := proc.Read(qemu.Process.Pid)
	if !running {
		g.t.Fatal("QEMU ended as soon as it started")
	}
	g.qemu = process.ID
	g.remember()
	g.await("test ! -e /run/nologin")
}

// cutPower loses the guest's memory, and with it whatever was not yet written.
func (m *machine) cutPower() {
	if m.qemu.Alive() {
		m.qemu.Signal(syscall.SIGKILL)
		_ = m.qemu.Wait(context.Background()) // It cannot be cancelled.
	}
}

// ssh prepares a new login to the guest's real SSH server.
func (m *machine) ssh(ctx context.Context, account string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "ssh", append(append(m.sshOptions(), account+"@127.0.0.1"), args...)...)
	cmd.Dir, cmd.WaitDelay = m.dir, time.Second
	return cmd
}

func (m *machine) sshOptions() []string {
	return []string{
		"-F", "none", "-i", filepath.Join(m.base, "key"), "-o", fmt.Sprint("Port=", m.port),
		"-o", "BatchMode=yes", "-o", "IdentityAgent=none",
		"-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null",
		"-o", "LogLevel=ERROR", "-o", "ConnectTimeout=30", "-o", "StreamLocalBindUnlink=yes",
	}
}

const controlPath = "ControlPath=ssh-%p-%r"

// exchange sends a request to a Unix socket in the guest, and returns all of its answer. It starts no process there.
func (m *machine) exchange(socket, request string) ([]byte, error) {
	forwarded := m.file(fmt.Sprint(filepath.Base(socket), m.port))
	conn, err := net.Dial("unix", forwarded)
	if err != nil {
		forward := m.ssh(context.Background(), "root", "-o", controlPath, "-O", "forward", "-L", forwarded+":"+socket)
		if output, err := forward.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("forwarding %s: %w\n%s", socket, err, output)
		}
		conn, err = net.Dial("unix", forwarded)
	}
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	if _, err := io.WriteString(conn, request); err != nil {
		return nil, err
	}
	return io.ReadAll(conn)
}

// try runs a shell script in the guest. Each account's connection is kept open, since a login takes seconds.
func (m *machine) try(account, script string, input io.Reader) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	args := []string{"-o", "ControlMaster=auto", "-o", controlPath, "-o", "ControlPersist=yes"}
	cmd := m.ssh(ctx, account, append(args, "set -eo pipefail\n"+script)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		output := stdout.String() + stderr.String()
		return output, fmt.Errorf("%s ran %q: %w\n%s", account, script, err, output)
	}
	return strings.TrimSpace(stdout.String()), nil
}

// as runs a script that must succeed, and returns its output.
func (g guest) as(account, script string) string {
	g.t.Helper()
	output, err := g.try(account, script, nil)
	g.check(err)
	return output
}

func (g guest) run(script string) string {
	g.t.Helper()
	return g.as("root", script)
}

// want runs a script as root and compares its output.
func (g guest) want(script, want string) {
	g.t.Helper()
	if got := g.run(script); got != want {
		g.t.Errorf("%s\ngot %q, want %q", script, got, want)
	}
}

// await repeats a script, as root, until it succeeds.
func (g guest) await(script string) (output string) {
	g.t.Helper()
	g.eventually(func() (err error) {
		output, err = g.try("root", script, nil)
		return err
	})
	return output
}

// eventually asks less often as it waits, since each question takes the guest's one processor from its work.
func (g guest) eventually(check func() error) {
	g.t.Helper()
	began := time.Now()
	var early error // The screen locks itself within the patience, and then hides what went wrong.
	for err := check(); err != nil; err = check() {
		if time.Since(began) < time.Minute {
			early = err
		}
		if time.Since(began) > patience {
			g.t.Fatalf("still failing after %v: %v\nin the first minute: %v", patience, err, early)
		}
		time.Sleep(min(time.Second+time.Since(began)/10, 5*time.Second))
	}
}

// send copies a host's file into the guest, as a program. It goes through a shared folder, since an emulated
// processor takes minutes to decrypt a large file that comes over SSH.
func (g guest) send(from, to string) {
	g.t.Helper()
	g.host("cp", from, g.file("shared/file"))
	g.run(`unshare --mount sh -ec '
		mount -t 9p -o ro,trans=virtio,msize=512000 shared /mnt
		install -D /mnt/file ` + to + `'`)
}
