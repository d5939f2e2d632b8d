package sessions

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions/internal/scope"
	"archipelago-terminal/sessions/internal/tmux"
)

// NoticedFile is in the scopes' folder, and is written when a session has a new notice.
const NoticedFile = scope.NoticedFile

// noticeOf returns a live session's last notice, safe to show, or nil.
func noticeOf(r store.Session) *wire.Notice {
	if r.State != store.Live {
		return nil
	}
	notice := scopeOf(r).Notice()
	if notice != nil {
		notice.Text = markup.OneLine(notice.Text)
	}
	return notice
}

// Records is List without what only tmux or the process table can say, and in no order.
func (m *Manager) Records() (records []wire.Session) {
	for _, r := range m.all() {
		if r.Kind == interactive {
			records = append(records, recorded(r))
		}
	}
	return records
}

// InUse reports whether a terminal shows a session, and has had a key lately.
func (m *Manager) InUse(id string) bool {
	r, found := m.record(id)
	if !found || !m.alive(r) {
		return false
	}
	times, _ := m.server(r).Run(tmux.Command{"list-clients", "-F", "#{client_activity}"})
	for _, field := range strings.Fields(times) {
		seconds, _ := strconv.ParseInt(field, 10, 64) // Anything else reads as long ago.
		if time.Since(time.Unix(seconds, 0)) < wire.AwayAfter {
			return true
		}
	}
	return false
}

// noticePipe is a tap's way to its supervisor. What cannot be delivered is dropped, so that the tap goes on.
type noticePipe struct{ file *os.File }

// openNoticePipe does not wait for a reader. A session that an earlier version started has none.
func openNoticePipe() noticePipe {
	path := filepath.Join(os.Getenv(tmux.ScopeVariable), scope.NoticePipe)
	file, _ := os.OpenFile(path, os.O_WRONLY|unix.O_NONBLOCK, 0)
	return noticePipe{file}
}

func (p noticePipe) Write(output []byte) (int, error) {
	_, _ = p.file.Write(output)
	return len(output), nil
}

// becomeTap replaces this process with cat, which needs far less memory. It returns if it cannot.
func (p noticePipe) becomeTap() {
	cat, err := exec.LookPath("cat")
	if err != nil || p.file == nil {
		return
	}
	if unix.Dup3(int(p.file.Fd()), unix.Stdout, 0) == nil && unix.SetNonblock(unix.Stdout, false) == nil {
		_ = unix.Exec(cat, []string{"cat"}, os.Environ())
	}
}
