package client

import (
	"context"
	"errors"
	"io"
	"math"
	"os"

	"github.com/creack/pty"
	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"archipelago-terminal/api/bus"
	"archipelago-terminal/api/wire"
)

// AttachOptions describe the terminal that attaches.
type AttachOptions struct {
	Cols, Rows int  // 80 by 24 if zero.
	Takeover   bool // Displace the attached client, rather than fail with wire.InUse.
	// Term is a foreign terminal's TERM. Empty means our own window, which tmux
	// treats as xterm-256color and leaves showing the last screen.
	Term      string
	TrueColor bool   // A foreign terminal shows 24-bit colour.
	SSHAgent  string // The caller's SSH_AUTH_SOCK, for the session to use from now on.
}

// Attachment is a PTY with tmux at its other end. It needs the helper only for Outcome.
type Attachment struct {
	client *Client
	id     string
	master *os.File
}

// Attach makes the caller the one client of a live session.
func (c *Client) Attach(ctx context.Context, ref string, options AttachOptions) (*Attachment, error) {
	request := encode(wire.Attach{
		Takeover:  options.Takeover,
		Term:      options.Term,
		TrueColor: options.TrueColor,
		SSHAgent:  options.SSHAgent,
	})
	// A helper that died may have used the PTY, so each try gets a new one.
	for range bus.MaxAttempts {
		attachment, err := c.attach(ctx, ref, options, request)
		if !errors.Is(err, bus.ErrUnanswered) {
			return attachment, err
		}
	}
	return nil, bus.ErrUnanswered
}

func (c *Client) attach(ctx context.Context, ref string, options AttachOptions, request string) (*Attachment, error) {
	master, slave, err := openPTY(windowSize(options.Cols, options.Rows))
	if err != nil {
		return nil, wire.Errorf(wire.Failed, "A pseudo-terminal could not be opened: %v.", err)
	}
	defer slave.Close()
	id, err := c.call(ctx, onlyOnce, "Attach", ref, request, dbus.UnixFD(slave.Fd()))
	if err != nil {
		master.Close()
		return nil, err
	}
	return &Attachment{client: c, id: id, master: master}, nil
}

// openPTY returns a non-blocking master and a raw slave: raw, so that keys
// typed before tmux has started are neither echoed nor taken as signals.
func openPTY(size *unix.Winsize) (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		slave.Close()
		return nil, nil, err
	}
	if err := preparePTY(fd, slave, size); err != nil {
		unix.Close(fd)
		slave.Close()
		return nil, nil, err
	}
	return os.NewFile(uintptr(fd), "attachment"), slave, nil
}

func preparePTY(master int, slave *os.File, size *unix.Winsize) error {
	if _, err := term.MakeRaw(int(slave.Fd())); err != nil {
		return err
	}
	if err := unix.IoctlSetWinsize(master, unix.TIOCSWINSZ, size); err != nil {
		return err
	}
	return unix.SetNonblock(master, true)
}

func windowSize(cols, rows int) *unix.Winsize {
	if cols <= 0 || rows <= 0 {
		cols, rows = 80, 24
	}
	return &unix.Winsize{Col: uint16(min(cols, math.MaxUint16)), Row: uint16(min(rows, math.MaxUint16))}
}

// Read returns what tmux draws, and io.EOF once either side has closed.
func (a *Attachment) Read(p []byte) (int, error) {
	n, err := a.master.Read(p)
	if errors.Is(err, unix.EIO) || errors.Is(err, os.ErrClosed) {
		err = io.EOF
	}
	return n, err
}

// Write sends input. It blocks while tmux is not reading.
func (a *Attachment) Write(p []byte) (int, error) { return a.master.Write(p) }

// Resize changes the terminal's size.
func (a *Attachment) Resize(cols, rows int) error {
	raw, err := a.master.SyscallConn()
	if err != nil {
		return err
	}
	var resizeErr error
	err = raw.Control(func(fd uintptr) {
		resizeErr = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, windowSize(cols, rows))
	})
	return errors.Join(err, resizeErr)
}

// Close detaches, and unblocks Read and Write. The session keeps running.
func (a *Attachment) Close() error { return a.master.Close() }

// Outcome says why Read returned io.EOF. It fails, with tmux's reason, if tmux refused the terminal.
func (a *Attachment) Outcome(ctx context.Context) (wire.Outcome, error) {
	outcome, err := a.client.call(ctx, repeatable, "Outcome", a.id)
	return wire.Outcome(outcome), err
}
