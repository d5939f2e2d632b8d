package proc

import (
	"cmp"
	"slices"
	"syscall"
)

// KillTogether kills processes as a power cut would: all are stopped first, so that none sees
// another die and tidies up.
// The youngest die first, since the kernel wakes a stopped process when its terminal or its parent goes.
func KillTogether(processes []Process) {
	byAge := slices.SortedFunc(slices.Values(processes), func(a, b Process) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.PID, b.PID))
	})
	for _, p := range byAge {
		p.Signal(syscall.SIGSTOP)
	}
	for _, p := range slices.Backward(byAge) {
		p.Signal(syscall.SIGKILL)
	}
}
