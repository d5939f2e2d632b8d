package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAProcessIsKnownByItsStartAndGoneOnceItExits(t *testing.T) {
	const name = "a) Z 1 (b" // What a careless reading of stat would trip on.
	program := filepath.Join(t.TempDir(), name)
	if err := os.Symlink("/bin/sh", program); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "-c", "echo; read -r _")
	cmd.Env = []string{"KEY=a=b"}
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	_, _ = output.Read(make([]byte, 1))

	p, _ := Read(cmd.Process.Pid)
	if p.Name != name || p.Parent != os.Getpid() || p.Getenv("KEY") != "a=b" || p.Args()[1] != "-c" || p.Memory() == 0 {
		t.Errorf("read %+v, with arguments %q", p, p.Args())
	}
	earlier := ID{PID: p.PID, Start: p.Start - 1}
	earlier.Signal(unix.SIGKILL)
	if earlier.Wait(t.Context()) != nil {
		t.Error("waited for a stranger with the same pid")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := p.Wait(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled wait gave %v", err)
	}

	p.Signal(unix.SIGTERM)
	if err := p.Wait(t.Context()); err != nil || p.Alive() {
		t.Errorf("a zombie counts as alive (%v)", err)
	}
	if err := cmd.Wait(); err == nil || err.Error() != "signal: terminated" {
		t.Errorf("it ended with %v, want only the signal meant for it", err)
	}
}

func TestTheTableHasThisProcessAndNoThreadOfTheKernel(t *testing.T) {
	table := All()
	self, _ := Read(os.Getpid())
	if _, listed := self.In(table); !listed {
		t.Error("this process is not in the table")
	}
	for _, p := range table {
		if strings.HasPrefix(p.Name, "ksoftirqd/") {
			t.Errorf("the table has %s", p.Name)
		}
	}
}
