package scope

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions/internal/tmux"
)

// A program asks for a notification with OSC 9 or OSC 777, which tmux drops. So each pane's output is also
// piped to the supervisor, which keeps the last such text and nothing else.

const (
	noticeFile = "notice"
	// NoticePipe is in a scope's folder, and takes its panes' output.
	NoticePipe = "notices"
	// NoticedFile is beside the scopes' folders, and is written to tell the helper of a new notice.
	NoticedFile = "noticed"

	// maxNotice bounds a sequence. A longer one is ignored.
	maxNotice = 2048
	// noticeGap is the least time between two notices of a session. Those in between are dropped.
	noticeGap = time.Second
	// readPause lets a flood gather in the pipe, which spares the processor.
	readPause = 2 * time.Millisecond
	pipeBytes = 1 << 20
)

// listenForNotices makes the pipe, and reads it for as long as the supervisor lives.
// If that cannot be done, the session does without notices.
func listenForNotices() {
	if unix.Mkfifo(NoticePipe, 0o600) != nil {
		return
	}
	// It is opened for writing too, so that it does not end when the last pane's tap does.
	pipe, err := os.OpenFile(NoticePipe, os.O_RDWR, 0)
	if err != nil {
		return
	}
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeBytes) })
	}
	go keepNotices(pipe)
}

// tapPanes returns the commands that pipe the first panes to the supervisor, and the hooks for later ones.
// Sessions that the programs make are theirs to pipe.
func (s Scope) tapPanes(first int) (commands []tmux.Command) {
	// This path goes with the supervisor, so no tap waits for ever on a pipe that nobody reads.
	pipe := fmt.Sprintf("/proc/%d/cwd/%s", s.Supervisor.PID, NoticePipe)
	tap := fmt.Sprintf("test -p %s && exec cat >%[1]s", pipe)
	for i := range first {
		pane := fmt.Sprintf("%%%d", i)
		commands = append(commands,
			tmux.Command{"set", "-p", "-t", pane, "@watching", "1"},
			tmux.Command{"pipe-pane", "-t", pane, tap})
	}
	hook := "if -F '#{==:#{session_id},$0}' { set -p @watching 1; pipe-pane '" + tap + "' }"
	for _, event := range newPaneEvents {
		commands = append(commands, tmux.Command{"set-hook", "-ga", event, hook})
	}
	return commands
}

func keepNotices(pipe io.Reader) {
	var last time.Time
	scanner := noticeScanner{found: func(text string) {
		if time.Since(last) < noticeGap {
			return
		}
		last = time.Now()
		if writeJSON(noticeFile, wire.Notice{Text: text, At: last}) == nil {
			_ = os.WriteFile(filepath.Join("..", NoticedFile), nil, 0o600) // The next change shows it anyway.
		}
	}}
	output := make([]byte, 64<<10)
	for {
		n, err := pipe.Read(output)
		if err != nil {
			return
		}
		scanner.scan(output[:n])
		if n < len(output) {
			time.Sleep(readPause)
		}
	}
}

// Notice returns the scope's last notice, or nil. Its text is as the program sent it.
func (s Scope) Notice() (notice *wire.Notice) {
	if s.Dir == "" || readJSON(filepath.Join(s.Dir, noticeFile), &notice) != nil {
		return nil
	}
	return notice
}

// noticeScanner finds notices in a terminal's output, however that is split.
type noticeScanner struct {
	found   func(text string)
	pending []byte // The start of a sequence that the last chunk cut short.
}

func (s *noticeScanner) scan(output []byte) {
	if len(s.pending) > 0 {
		output = slices.Concat(s.pending, output)
		s.pending = nil
	}
	for {
		start := bytes.Index(output, []byte("\x1b]"))
		if start < 0 {
			if bytes.HasSuffix(output, []byte("\x1b")) {
				s.pending = []byte("\x1b")
			}
			return
		}
		body := output[start+2:]
		end := bytes.IndexAny(body[:min(len(body), maxNotice)], "\a\x1b")
		if end < 0 && len(body) < maxNotice {
			s.pending = bytes.Clone(output[start:])
			return
		}
		output = body
		if end < 0 {
			continue
		}
		if text := noticeText(string(body[:end])); text != "" {
			s.found(text)
		}
	}
}

// noticeText returns the words of an OSC, if it asks for a notification.
func noticeText(body string) string {
	if rest, is := strings.CutPrefix(body, "777;notify;"); is {
		title, text, _ := strings.Cut(rest, ";")
		return strings.Trim(title+": "+text, ": ")
	}
	text, is := strings.CutPrefix(body, "9;")
	// With a number first, OSC 9 is one of ConEmu's commands, such as a progress bar.
	number, _, _ := strings.Cut(text, ";")
	if !is || strings.Trim(number, "0123456789") == "" {
		return ""
	}
	return text
}
