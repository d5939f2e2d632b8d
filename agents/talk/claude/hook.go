package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/process/proc"
)

// Hook is the process that Claude Code starts for one request for permission.
type Hook struct {
	Scope      string // Its session's folder, which becomes its working directory.
	HelperLock string // The file that only the helper has locked.
}

// Hold keeps a request, in memory alone, until the helper decides it or its dialog closes.
// It writes the decision, if there is one, for Claude Code. Without one the dialog stays as it is.
func (h Hook) Hold(ctx context.Context, input []byte, output io.Writer) error {
	if !json.Valid(input) {
		return nil // It was too long to read, and is left to the terminal.
	}
	held := request{Input: input, Began: startTime()}
	dialog := newDialog(held)
	if !dialog.awaitOpening(ctx) {
		return nil
	}

	// A relative address fits, however long the folder's path is.
	if err := os.Chdir(h.Scope); err != nil {
		return err
	}
	address := &net.UnixAddr{Name: socketName(os.Getpid())}
	_ = os.Remove(address.Name) // A killed hook may have had this pid.
	listener, err := net.ListenUnix("unix", address)
	if err != nil {
		return err
	}
	defer listener.Close()

	for ctx.Err() == nil && dialog.look() != closed {
		if err := listener.SetDeadline(time.Now().Add(dialogPause)); err != nil {
			return err
		}
		conn, err := listener.AcceptUnix()
		if os.IsTimeout(err) {
			continue
		} else if err != nil {
			return err
		}
		if decision := h.serve(conn, &held, dialog); decision != nil {
			const reply = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":%s}}`
			_, err := fmt.Fprintf(output, reply, decision)
			return err
		}
	}
	return nil
}

// serve has one exchange with the helper, and returns the decision that it brought in time, if any.
func (h Hook) serve(conn *net.UnixConn, held *request, dialog *dialog) (decision json.RawMessage) {
	defer conn.Close()
	if !holdsLock(proc.Peer(conn), h.HelperLock) || conn.SetDeadline(time.Now().Add(exchangePatience)) != nil {
		return nil
	}
	var told instruction
	if err := json.NewDecoder(conn).Decode(&told); err != nil {
		return nil
	}
	answers := told.Answer != "" || told.Decision != nil
	held.Taken = answers && told.Step == len(held.Answers) && dialog.look() == open
	if held.Taken {
		held.Answers = append(held.Answers, told.Answer)
		decision = told.Decision
	}
	_ = json.NewEncoder(conn).Encode(held) // The owner's answer stands, even if the helper has just been killed.
	return decision
}

// holdsLock reports whether a process has an exclusive flock on a file.
func holdsLock(pid int, file string) bool {
	var info unix.Stat_t
	if pid == 0 || unix.Stat(file, &info) != nil {
		return false
	}
	// The kernel gives the list a page at a time, and skips a line if a lock goes in between.
	const attempts = 3
	for range attempts {
		locks, _ := os.ReadFile("/proc/locks")
		for line := range strings.Lines(string(locks)) {
			// Such as "1: FLOCK ADVISORY WRITE 812 fe:00:1234 0 EOF".
			// On some file systems the device differs from stat's.
			fields := strings.Fields(line)
			if len(fields) > 5 &&
				slices.Equal(fields[1:5], []string{"FLOCK", "ADVISORY", "WRITE", strconv.Itoa(pid)}) &&
				strings.HasSuffix(fields[5], ":"+strconv.FormatUint(info.Ino, 10)) {
				return true
			}
		}
	}
	return false
}
