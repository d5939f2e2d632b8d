package claude

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/process/proc"
)

// Claude Code does not tell a hook that its dialog was answered with Yes. The hook finds that out from
// the status file, which shows that no dialog is open, and from the log, which shows that its own call went on.

const (
	dialogPause  = 100 * time.Millisecond
	openingPause = 5 * time.Millisecond
	// settling is how long after a hook's start the status may still be that of the dialog before.
	settling = time.Second
	// openingPatience is how long a hook waits for its dialog. For a subagent in the background, Claude Code
	// shows none until the hook has ended, so waiting longer would hide the request from the terminal.
	openingPatience         = 5 * time.Second
	subagentOpeningPatience = 500 * time.Millisecond
)

type dialogState int

const (
	unsure dialogState = iota // It may be about to open.
	open
	closed
)

// dialog is the terminal's copy of a hook's request.
type dialog struct {
	request request
	home    string
	claude  proc.ID
	opened  status // When it was last seen open.
	logSize int64
	decided bool
}

func newDialog(r request) *dialog {
	parent, _ := proc.Read(os.Getppid())
	// The log is at projects/FOLDER/ID.jsonl.
	home := filepath.Join(r.field("transcript_path").Str, "../../..")
	return &dialog{request: r, home: home, claude: parent.ID}
}

// awaitOpening reports whether the dialog has opened, and has not been answered yet.
func (d *dialog) awaitOpening(ctx context.Context) bool {
	// With --print there is no terminal, and no one to wait for.
	if os.Getenv("CLAUDE_CODE_ENTRYPOINT") != "cli" {
		return false
	}
	deadline := time.Now().Add(openingPatience)
	if d.request.field("agent_id").Exists() {
		deadline = time.Now().Add(subagentOpeningPatience)
	}
	for ctx.Err() == nil && time.Now().Before(deadline) {
		if state := d.look(); state != unsure {
			return state == open
		}
		time.Sleep(openingPause)
	}
	return false
}

func (d *dialog) look() dialogState {
	if os.Getppid() != d.claude.PID || d.isDecided() {
		return closed
	}
	now, known := readStatus(d.home, d.claude)
	if !known {
		now = d.opened
	}
	settled := d.request.Began.Add(settling)
	wasOpen := d.opened.Status == waiting
	switch {
	case now.Status != waiting && wasOpen && time.Now().After(settled):
		return closed
	case now.Status != waiting:
		return unsure
	case wasOpen && now.Since > max(d.opened.Since, settled.UnixMilli()) && now.WaitingFor == d.opened.WaitingFor:
		return closed // It closed, and the next one opened, between two looks.
	}
	d.opened = now
	return open
}

// isDecided reads the log only when that has grown.
func (d *dialog) isDecided() bool {
	info, err := os.Stat(d.request.log())
	if err == nil && info.Size() != d.logSize && !d.decided {
		d.logSize = info.Size()
		d.decided = d.request.verdict().Decided
	}
	return d.decided
}

// startTime returns when this process was started, which on a busy machine is well before it first runs.
// The kernel counts in ticks, and we take the end of the tick, so that the time is never too early.
func startTime() time.Time {
	self, _ := proc.Read(os.Getpid())
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) // Every kernel has that clock.
	started := time.Duration(self.Start+1) * (time.Second / proc.TicksPerSecond)
	return time.Now().Add(started - time.Duration(uptime.Nano()))
}
