package barepty

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"archipelago-terminal/internal/process/proc"
)

// RestoreModes undoes the terminal modes of a full-screen program that had no chance to do so itself.
const RestoreModes = "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l" + // Mouse reporting.
	"\x1b[?2004l\x1b[?1004l" + // Bracketed paste and focus reporting.
	"\x1b[>4m\x1b[?1l\x1b>" + // Extended keys, and application cursor and keypad keys.
	"\x1b[?25h\x1b[m\x1b[r" + // The hidden cursor, colours and margins.
	"\x1b[?1049l" // The alternate screen.

// RestoreFor resets the terminal of a program that is about to be stopped by a signal, and then shows a notice.
func RestoreFor(program proc.ID, notice string) {
	output := fmt.Sprintf("/proc/%d/fd/1", program.PID)
	tty, err := os.OpenFile(output, os.O_WRONLY|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer tty.Close()
	if program.Alive() && term.IsTerminal(int(tty.Fd())) {
		_, _ = tty.WriteString(RestoreModes + notice) // The pane may be closing.
	}
}
