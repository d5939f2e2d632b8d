package sandbox

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// withoutAbstractSockets calls run on a thread whose children cannot connect to an abstract socket outside
// their own family. Such sockets belong to the network, so no mount hides them, and X and D-Bus listen on them.
func withoutAbstractSockets(run func() error) error {
	result := make(chan error)
	go func() {
		// The thread is never unlocked, so it ends with this goroutine, and its restriction with it.
		runtime.LockOSThread()
		if err := restrictThread(); err != nil {
			result <- fmt.Errorf("the kernel cannot close abstract sockets, "+
				"which takes Linux 6.12 or later with Landlock on (%w)", err)
			return
		}
		result <- run()
	}()
	return <-result
}

func restrictThread() error {
	rules := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET,
		uintptr(unsafe.Pointer(&rules)), unsafe.Sizeof(rules), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
