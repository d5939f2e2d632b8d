// Package proc reads Linux's process table.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// TicksPerSecond is the unit of CPU time in /proc, on every architecture that Go supports.
const TicksPerSecond = 100

// ID names one process within one boot: a reused pid has another start time.
type ID struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
}

// Process is a process that had not exited when it was read.
type Process struct {
	ID
	Parent  int
	Name    string
	HasTTY  bool // False once its terminal has hung up.
	Stopped bool // By a signal, such as Ctrl+Z sends.
	// Foreground is the process group that has its terminal.
	Foreground int
	Ticks      uint64 // CPU time, with that of the children it has reaped.
}

// Read returns the process with this pid, unless there is none or it has exited.
func Read(pid int) (Process, bool) {
	stat := file(pid, "stat")
	open, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if open < 0 || end < open {
		return Process{}, false
	}
	fields := strings.Fields(string(stat[end+1:]))
	if len(fields) < 20 {
		return Process{}, false
	}
	// Numbered as in proc(5).
	field := func(n int) uint64 {
		value, _ := strconv.ParseUint(fields[n-3], 10, 64)
		return value
	}
	// A zombie with threads has lost only its first one.
	if state := fields[0]; state == "X" || (state == "Z" && field(20) <= 1) {
		return Process{}, false
	}
	return Process{
		ID:         ID{PID: pid, Start: field(22)},
		Parent:     int(field(4)),
		Name:       string(stat[open+1 : end]),
		HasTTY:     field(7) != 0,
		Stopped:    fields[0] == "T",
		Foreground: int(field(8)),
		Ticks:      field(14) + field(15) + field(16) + field(17),
	}, true
}

// StartedAt returns when a process of this boot started, to a hundredth of a second.
func (id ID) StartedAt() time.Time {
	const tick = 10 * time.Millisecond
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) // Every Linux has this clock.
	return time.Now().Add(time.Duration(id.Start)*tick - time.Duration(uptime.Nano()))
}

// file returns one of a process's files, or nil. Tables are read often, and os.ReadFile
// would make twice as many system calls.
func file(pid int, name string) []byte {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var data []byte
	var chunk [4096]byte
	for {
		n, err := unix.Read(fd, chunk[:])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		data = append(data, chunk[:max(n, 0)]...)
		if n < len(chunk) { // The files that we read give all that fits at once.
			return data
		}
	}
}

// Read returns the process, unless it has exited.
func (id ID) Read() (Process, bool) {
	process, found := Read(id.PID)
	return process, found && process.ID == id
}

// Alive reports whether the process is still running.
func (id ID) Alive() bool {
	_, alive := id.Read()
	return alive
}

// Signal sends a signal to the process, and never to another that has its pid.
func (id ID) Signal(signal unix.Signal) {
	handle, err := os.FindProcess(id.PID) // Holds a pidfd, so the check below stays true.
	if err != nil {
		return
	}
	defer func() { _ = handle.Release() }()
	if id.Alive() {
		_ = handle.Signal(signal)
	}
}

// Wait returns nil when the process has exited. It uses neither a timer nor a thread.
func (id ID) Wait(ctx context.Context) error {
	fd, err := unix.PidfdOpen(id.PID, unix.PIDFD_NONBLOCK)
	if err != nil {
		if !id.Alive() {
			return nil
		}
		return err
	}
	handle := os.NewFile(uintptr(fd), "pidfd")
	defer handle.Close()
	defer context.AfterFunc(ctx, func() { handle.Close() })()
	raw, err := handle.SyscallConn()
	if err != nil {
		return err
	}
	return errors.Join(raw.Read(func(uintptr) bool { return !id.Alive() }), ctx.Err())
}

// Args returns the process's command line.
func (id ID) Args() []string {
	return strings.Split(strings.TrimRight(string(file(id.PID, "cmdline")), "\x00"), "\x00")
}

// Getenv returns a variable of the environment that the process started with.
func (id ID) Getenv(name string) string {
	for entry := range bytes.SplitSeq(file(id.PID, "environ"), []byte{0}) {
		if value, found := bytes.CutPrefix(entry, []byte(name+"=")); found {
			return string(value)
		}
	}
	return ""
}

// Memory returns the bytes in RAM that are the process's own, without files and shared pages.
func (id ID) Memory() uint64 {
	var size, resident, shared uint64
	if _, err := fmt.Sscan(string(file(id.PID, "statm")), &size, &resident, &shared); err != nil || shared > resident {
		return 0
	}
	return (resident - shared) * uint64(os.Getpagesize())
}

// Traffic returns how many bytes the process has read and written, if the kernel says.
func (id ID) Traffic() (bytes uint64, known bool) {
	var read, written uint64
	_, err := fmt.Sscanf(string(file(id.PID, "io")), "rchar: %d\nwchar: %d", &read, &written)
	return read + written, err == nil
}

// program returns the path that the process's program was started from, or "" if the kernel does not say.
func (id ID) program() (path string, deleted bool) {
	target, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", id.PID))
	return strings.CutSuffix(target, " (deleted)")
}

// Replaced reports whether another file has taken the place of the process's program, as in an upgrade.
func (id ID) Replaced() bool {
	path, deleted := id.program()
	if !deleted {
		return false
	}
	_, err := os.Stat(path)
	return err == nil
}

// RunsThisProgram reports whether the process runs some version of the caller's program, even by way of a link.
func (id ID) RunsThisProgram() bool {
	theirs, _ := id.program()
	ours, _ := ID{PID: os.Getpid()}.program()
	return filepath.Base(theirs) == filepath.Base(ours)
}

// Folder returns the process's working directory, or "".
func (id ID) Folder() string {
	folder, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", id.PID))
	return folder
}

// All returns every process, without the kernel's own threads.
func All() []Process {
	entries, _ := os.ReadDir("/proc")
	ofKernel := kernelThreads()
	var all []Process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || ofKernel[entry.Name()] {
			continue
		}
		if process, found := Read(pid); found {
			all = append(all, process)
		}
	}
	return all
}

// kernelThreads returns their pids, at the price of two reads. They are most of a quiet machine's table.
func kernelThreads() map[string]bool {
	const parent = 2
	if process, _ := Read(parent); process.Name != "kthreadd" || process.Parent != 0 {
		return nil // A container does not see them.
	}
	pids := map[string]bool{}
	for pid := range strings.FieldsSeq(string(file(parent, "task/2/children"))) {
		pids[pid] = true
	}
	return pids
}

// In returns the process as a table has it.
func (id ID) In(table []Process) (Process, bool) {
	for i := range table {
		if table[i].ID == id {
			return table[i], true
		}
	}
	return Process{}, false
}

// Working reports whether any of the process's threads is using, or waiting for, the processor or the disk.
func (id ID) Working() bool {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", id.PID))
	for _, thread := range threads {
		stat := file(id.PID, "task/"+thread.Name()+"/stat")
		state := stat[bytes.LastIndexByte(stat, ')')+1:]
		if bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D")) {
			return true
		}
	}
	return false
}
