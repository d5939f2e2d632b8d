package kiosk

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"archipelago-terminal/internal/display/xconn"
	"archipelago-terminal/kiosk/internal/vt"
)

// display is our X display's number. The dashboard's is 0.
const display = "7"

const (
	// After maxFailures runs in a row that were shorter than steadyRun, the login prompt is offered.
	maxFailures  = 3
	steadyRun    = time.Minute
	restartPause = 2 * time.Second
)

// RunDisplay runs X and client until ctx is done, and starts them again when they end. If they keep failing it
// offers the login prompt. It waits for our terminal to be in front, since X would otherwise take the screen.
func RunDisplay(ctx context.Context, client ...string) error {
	folder := os.Getenv("RUNTIME_DIRECTORY")
	if folder == "" {
		return errors.New("only archy-kiosk.service runs this; see `archy kiosk enable`")
	}
	for failures := 0; failures < maxFailures; {
		err := vt.Await(ctx, ourVT)
		began := time.Now()
		if err == nil {
			err = runX(ctx, filepath.Join(folder, "Xauthority"), client)
		}
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			log.Printf("the screen ended: %v", err)
		}
		if time.Since(began) < steadyRun {
			failures++
		} else {
			failures = 0
		}
		time.Sleep(restartPause)
	}
	log.Printf("the screen failed %d times in a row, so console %d offers a login", maxFailures, loginVT)
	return systemctl(ctx, "start", "--no-ask-password", loginUnit)
}

// runX runs xinit once, with a new cookie. It skips startx, which does not pass on a request to stop.
func runX(ctx context.Context, cookie string, client []string) error {
	if err := os.WriteFile(cookie, newCookie(), 0o600); err != nil {
		return err
	}
	server := []string{
		"/usr/bin/Xorg", ":" + display, fmt.Sprint("vt", ourVT),
		"-auth", cookie, "-keeptty", "-nolisten", "tcp", "-nopn", "-s", "0",
	}
	if cards, _ := filepath.Glob("/dev/dri/card*"); len(cards) == 0 {
		// The path is relative to /etc/X11, the only kind that Debian's setuid wrapper allows.
		server = append(server, "-config", "archipelago-terminal/framebuffer.conf", "-screen", "archy-framebuffer")
	}
	xinit := exec.CommandContext(ctx, "xinit", slices.Concat(client, []string{"--"}, server)...)
	xinit.Env = append(os.Environ(), "XAUTHORITY="+cookie)
	xinit.Stdin, xinit.Stdout, xinit.Stderr = os.Stdin, os.Stdout, os.Stderr
	// X is in the login session's scope, where systemd does not stop it. On SIGTERM xinit does.
	xinit.Cancel = func() error { return xinit.Process.Signal(unix.SIGTERM) }
	xinit.SysProcAttr = &unix.SysProcAttr{Pdeathsig: unix.SIGTERM}
	return xinit.Run()
}

// newCookie returns an Xauthority entry for any host name, because the dashboard can rename the node.
func newCookie() []byte {
	secret := make([]byte, 16)
	_, _ = rand.Read(secret)
	entry := []byte{0xff, 0xff}
	for _, field := range []string{"", display, "MIT-MAGIC-COOKIE-1", string(secret)} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	return entry
}

// RunWindow picks an output and a scale as the dashboard's kiosk does, and becomes the window.
func RunWindow() error {
	if err := checkServer("@/tmp/.X11-unix/X" + display); err != nil {
		return err
	}
	if err := useOneOutput(); err != nil {
		log.Printf("leaving the outputs as X set them: %v", err)
	}
	conn, err := xconn.Open("")
	if err != nil {
		return err
	}
	width := int(xproto.Setup(conn).DefaultScreen(conn).WidthInPixels)
	conn.Close()
	overrides, _ := os.ReadFile(overridesFile) // Most nodes have none.
	factor, err := scale(width, string(overrides))
	if err != nil {
		log.Print(err)
	}
	scaleSetting := "FYNE_SCALE=" + strconv.FormatFloat(factor, 'f', -1, 64)
	return become("archy-terminal", []string{"--kiosk"}, scaleSetting, "FYNE_DISABLE_DPI_DETECTION=1")
}

// checkServer makes sure that the password is typed into our own X server.
// Any account can take a free display's socket.
func checkServer(socket string) error {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if err := unix.Connect(fd, &unix.SockaddrUnix{Name: socket}); err != nil {
		return fmt.Errorf("reaching display :%s: %w", display, err)
	}
	server, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return err
	}
	if server.Uid != 0 && int(server.Uid) != os.Getuid() {
		return fmt.Errorf("display :%s is held by process %d of uid %d; end that process",
			display, server.Pid, server.Uid)
	}
	return nil
}

// become replaces this process with a program.
func become(program string, args []string, env ...string) error {
	cmd := exec.Command(program, args...)
	if cmd.Err != nil {
		return cmd.Err
	}
	cmd.Env = append(os.Environ(), env...)
	return unix.Exec(cmd.Path, cmd.Args, cmd.Environ())
}
