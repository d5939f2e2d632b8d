package proc_test

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"archipelago-terminal/internal/process/proc"
)

func TestNoProcessKilledTogetherHearsItsTerminalHangUp(t *testing.T) {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	terminal := exec.Command("sleep", "100")
	program := exec.Command("bash", "-c", "trap 'exit 7' HUP; echo; read; exit 7")
	terminal.ExtraFiles = []*os.File{master}
	program.Stdin, program.Stdout, program.SysProcAttr = slave, slave, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	start := func(cmd *exec.Cmd) proc.Process {
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		p, _ := proc.Read(cmd.Process.Pid)
		return p
	}
	// Naming the terminal many times stands for a pause between one signal and the next.
	all := append(slices.Repeat([]proc.Process{start(terminal)}, 2000), start(program))
	_, _ = bufio.NewReader(master).ReadString('\n') // The trap is set.
	master.Close()
	slave.Close()

	proc.KillTogether(all)
	for _, cmd := range []*exec.Cmd{terminal, program} {
		_ = cmd.Wait()
		if cmd.ProcessState.Exited() {
			t.Errorf("%s had time to end by itself, with %v", cmd.Args[0], cmd.ProcessState)
		}
	}
}
