package reserve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions"
)

// allowance is what a session may write below the reserve. A shell's history and the
// bookkeeping of a deletion fit in it, so the owner can clean up.
const allowance = 1 << 20

// writer follows what one session writes, in two ways. The kernel's count sees programs that
// have come and gone, but only on a block device. The growth of open files needs no such device,
// and sees space that was allocated without a write.
type writer struct {
	counted, written uint64
	sizes            map[uint64]int64 // Of its open files, by inode.
	grown            uint64
}

// findWriters returns the sessions that have used up their allowance.
func (g *Guard) findWriters(live []sessions.Live) (found []sessions.Live) {
	var disk syscall.Stat_t
	if syscall.Stat(g.Dir, &disk) != nil {
		return nil
	}
	table, before := proc.All(), g.writers
	g.writers = map[string]*writer{}
	for _, session := range live {
		processes := g.Sessions.Processes(session.ID, table)
		now := &writer{counted: bytesWritten(processes), sizes: openFiles(processes, disk.Dev)}
		if last := before[session.ID]; last != nil {
			now.follow(last)
		}
		if max(now.written, now.grown) > allowance {
			found = append(found, session)
			now.written, now.grown = 0, 0
		}
		g.writers[session.ID] = now
	}
	return found
}

// follow adds what has been written since the last reading.
func (w *writer) follow(last *writer) {
	w.written = last.written + w.counted - min(w.counted, last.counted)
	w.grown = last.grown
	for inode, size := range w.sizes {
		if old, seen := last.sizes[inode]; seen && size > old {
			w.grown += uint64(size - old)
		}
	}
}

// bytesWritten sums the kernel's count for each process, which includes the children that it has reaped.
func bytesWritten(processes []proc.Process) (total uint64) {
	for _, p := range processes {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", p.PID))
		_, rest, _ := strings.Cut(string(text), "\nwrite_bytes:")
		var written uint64
		_, _ = fmt.Sscan(rest, &written) // A process that has exited adds nothing.
		total += written
	}
	return total
}

// openFiles returns the space taken by each file of one device that some processes have open for writing.
func openFiles(processes []proc.Process, device uint64) map[uint64]int64 {
	const blockSize = 512
	sizes := map[uint64]int64{}
	for _, p := range processes {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.PID))
		for _, descriptor := range descriptors {
			// The link's own mode says how the file was opened.
			var link, file syscall.Stat_t
			if syscall.Lstat(descriptor, &link) != nil || link.Mode&syscall.S_IWUSR == 0 {
				continue
			}
			if syscall.Stat(descriptor, &file) == nil && file.Dev == device {
				sizes[file.Ino] = file.Blocks * blockSize
			}
		}
	}
	return sizes
}
