package kiosk

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"time"

	"archipelago-terminal/kiosk/internal/hold"
	"archipelago-terminal/kiosk/internal/vt"
)

const (
	// Connecting to guardSocket asks for the dashboard. The guard reads nothing, and answers granted or a reason.
	guardSocket = "/run/archy-kiosk-guard/dashboard"
	granted     = "granted"

	switchTimeout = 5 * time.Second
)

// guard decides which virtual terminal may be in front.
type guard struct {
	locked bool
	active int
	// stopListening is set while another terminal is in front, the only time at which touches are read.
	stopListening context.CancelFunc
}

// pinned reports whether the kernel must refuse every switch. A dashboard's
// X server takes the screen whenever it starts, so it is held off even after unlocking.
func (g *guard) pinned() bool {
	switch g.active {
	case ourVT:
		return g.locked || DashboardPresent()
	case loginVT:
		return running(loginUnit)
	}
	return false
}

// Guard keeps our screen in front until ctx is done. It is the kiosk's only privileged part. It counts as
// locked until locks says otherwise, and calls ready once X may start. A crash leaves the screen pinned.
func Guard(ctx context.Context, locks <-chan bool, ready func()) error {
	requests, err := listen(ctx)
	if err != nil {
		return err
	}
	if running(loginUnit) {
		err = takeScreen(ctx, loginVT)
	} else if chosenFront() == Terminal {
		err = takeScreen(ctx, ourVT)
	}
	if err != nil {
		return err
	}
	switches, err := vt.Watch(ctx)
	if err != nil {
		return err
	}
	ready()
	g := guard{locked: true}
	for {
		select {
		case <-ctx.Done():
			return vt.Pin(false)
		case <-switches:
		case locked, open := <-locks:
			g.locked = locked || !open
			if !open {
				locks = nil
			}
		case conn := <-requests:
			g.answer(ctx, conn)
		}
		g.active = vt.Active()
		if err := vt.Pin(g.pinned()); err != nil {
			return err
		}
		g.listenForHold(ctx)
	}
}

// takeScreen shows a terminal and pins it. It tries again if the
// dashboard's X server slips in between the switch and the pin.
func takeScreen(ctx context.Context, number int) error {
	for vt.Active() != number {
		// Each call is made whatever the others return, so that a failed switch still ends pinned.
		if err := errors.Join(vt.Pin(false), show(ctx, number), vt.Pin(true)); err != nil {
			return err
		}
	}
	return vt.Pin(true)
}

func show(ctx context.Context, number int) error {
	if err := vt.Show(number); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, switchTimeout)
	defer cancel()
	return vt.Await(ctx, number)
}

func listen(ctx context.Context) (<-chan net.Conn, error) {
	listener, err := net.Listen("unix", guardSocket)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	requests := make(chan net.Conn)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			requests <- conn
		}
	}()
	return requests, nil
}

func (g *guard) answer(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	answer := granted
	if err := g.showDashboard(ctx); err != nil {
		answer = err.Error()
	}
	_, _ = io.WriteString(conn, answer) // Whoever asked may have gone.
}

func (g *guard) showDashboard(ctx context.Context) error {
	if g.locked {
		return errors.New("the screen is locked; sign in first")
	}
	if !DashboardPresent() {
		return errors.New("the dashboard's kiosk is turned off; `archipelago-kiosk enable` turns it on")
	}
	if err := vt.Pin(false); err != nil {
		return err
	}
	return show(ctx, dashboardVT)
}

func (g *guard) listenForHold(ctx context.Context) {
	away := g.active != ourVT
	switch {
	case away && g.stopListening == nil:
		ctx, g.stopListening = context.WithCancel(ctx)
		go hold.Watch(ctx, holdTime, func() {
			if err := vt.Show(ourVT); err != nil {
				log.Printf("returning to the terminal: %v", err)
			}
		})
	case !away && g.stopListening != nil:
		g.stopListening()
		g.stopListening = nil
	}
}
