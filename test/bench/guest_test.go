//go:build bench

package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"archipelago-terminal/test/testrig"
)

// guestFlag makes the test binary the program that runs inside a terminal.
const guestFlag = "guest"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == guestFlag {
		if err := obey(os.Args[2]); err != nil {
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

// order is one thing for the guest to do. It ends with a cursor query, and the terminal's reply.
type order struct {
	Print  string
	File   string // Printed whole.
	Unique int    // Print this batch of output that never repeats.
	Keys   int    // Answer this many keys, switching the marker on and off.
}

type outcome struct {
	Elapsed    time.Duration
	Bytes      int
	Cols, Rows uint16
}

func obey(socket string) error {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	// Output is processed as for any program; only input is raw.
	modes, err := unix.IoctlGetTermios(0, unix.TCGETS)
	if err != nil {
		return err
	}
	modes.Lflag &^= unix.ECHO | unix.ICANON
	if err := unix.IoctlSetTermios(0, unix.TCSETS, modes); err != nil {
		return err
	}
	input := bufio.NewReader(os.Stdin)
	for orders := json.NewDecoder(conn); ; {
		var next order
		if err := orders.Decode(&next); err != nil {
			return err
		}
		result, err := next.carryOut(input)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(conn).Encode(result); err != nil {
			return err
		}
	}
}

func (o order) carryOut(input *bufio.Reader) (result outcome, err error) {
	output := []byte(o.Print)
	if o.Unique > 0 {
		output = uniqueOutput(o.Unique)
	} else if o.File != "" {
		output, err = os.ReadFile(o.File)
		if err != nil {
			return result, err
		}
	}
	began := time.Now()
	if _, err := os.Stdout.Write(output); err != nil {
		return result, err
	}
	for key := range o.Keys {
		if _, err := input.ReadByte(); err != nil {
			return result, err
		}
		// A few cells, since the middle of the screen is in another column in each terminal.
		fmt.Print("\x1b[2;72H" + []string{markerSGR, ""}[key%2] + strings.Repeat(" ", 24) + "\x1b[m")
	}
	fmt.Print("\x1b[6n")
	if _, err := input.ReadString('R'); err != nil {
		return result, err
	}
	result = outcome{Elapsed: time.Since(began), Bytes: len(output)}
	size, err := unix.IoctlGetWinsize(0, unix.TIOCGWINSZ)
	if err == nil {
		result.Cols, result.Rows = size.Col, size.Row
	}
	return result, err
}

// guest is the test's end of that program.
type guest struct {
	process
	t    *testing.T
	conn net.Conn
}

func (s *screen) host(home *testrig.Home, term terminal) guest {
	socket := fmt.Sprintf("@archy-bench-%d-%d", os.Getpid(), time.Now().UnixNano())
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	must(s.t, err)
	defer listener.Close()
	self, err := os.Executable()
	must(s.t, err)
	g := guest{process: s.start(home, term.running(self, guestFlag, socket)...), t: s.t}
	must(s.t, listener.SetDeadline(time.Now().Add(time.Minute)))
	g.conn, err = listener.Accept()
	must(s.t, err)
	s.t.Cleanup(func() { g.conn.Close() })
	s.manage()
	return g
}

func (g guest) begin(o order) { must(g.t, json.NewEncoder(g.conn).Encode(o)) }

func (g guest) finish() (result outcome) {
	must(g.t, json.NewDecoder(g.conn).Decode(&result))
	return result
}

func (g guest) do(o order) outcome {
	g.begin(o)
	return g.finish()
}
