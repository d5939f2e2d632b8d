package proc

import "syscall"

// KillTogether kills processes as a power cut would: all are stopped first, so that none sees another die and tidies up.
func KillTogether(processes []Process) {
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
		for _, p := range processes {
			p.Signal(signal)
		}
	}
}
