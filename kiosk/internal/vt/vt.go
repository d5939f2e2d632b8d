// Package vt switches between the kernel's virtual terminals. Show and Pin need CAP_SYS_TTY_CONFIG.
package vt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// From linux/vt.h.
const (
	activate     = 0x5606
	lockSwitch   = 0x560b
	unlockSwitch = 0x560c
)

const activeFile = "/sys/class/tty/tty0/active"

// Show asks for a terminal to come to the front. The kernel ignores that, without an error, while pinned.
func Show(number int) error { return ioctl(activate, number) }

// Pin forbids every switch, by key or by program, or allows them again. A pin outlives this process.
func Pin(on bool) error {
	if on {
		return ioctl(lockSwitch, 0)
	}
	return ioctl(unlockSwitch, 0)
}

// ioctl opens the console each time, because a login there hangs up older descriptors.
func ioctl(request uint, argument int) error {
	file, err := os.OpenFile("/dev/tty0", os.O_WRONLY|unix.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return os.NewSyscallError("switching consoles", unix.IoctlSetInt(int(file.Fd()), request, argument))
}

// Active returns the number of the terminal in front, or 0 on a machine that has none.
func Active() (number int) {
	name, _ := os.ReadFile(activeFile)
	_, _ = fmt.Sscanf(strings.TrimSpace(string(name)), "tty%d", &number)
	return number
}

// Watch sends the number of the terminal in front, at once and after each switch, until ctx is done.
func Watch(ctx context.Context) (<-chan int, error) {
	fd, err := unix.Open(activeFile, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("this machine has no virtual terminals: %w", err)
	}
	numbers := make(chan int)
	go func() {
		defer close(numbers)
		defer unix.Close(fd)
		for {
			_, _ = unix.Pread(fd, make([]byte, 16), 0) // Reading arms the next notification.
			select {
			case numbers <- Active():
			case <-ctx.Done():
				return
			}
			if !awaitChange(ctx, fd) {
				return
			}
		}
	}()
	return numbers, nil
}

func awaitChange(ctx context.Context, fd int) bool {
	const patienceMillis = 1000
	for ctx.Err() == nil {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLPRI}}, patienceMillis)
		if ready > 0 || err != nil && !errors.Is(err, unix.EINTR) {
			return err == nil
		}
	}
	return false
}

// Await returns once the terminal is in front.
func Await(ctx context.Context, number int) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	numbers, err := Watch(ctx)
	if err != nil {
		return err
	}
	for active := range numbers {
		if active == number {
			return nil
		}
	}
	return fmt.Errorf("virtual terminal %d did not come to the front", number)
}
