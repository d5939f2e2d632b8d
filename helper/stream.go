package helper

import (
	"encoding/json"
	"net"
	"os"
	"time"

	"github.com/godbus/dbus/v5"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/sessions"
)

// stream is report for a method that goes on through the caller's socket. begin returns the answer
// and the rest of the work, which runs in the background unless there is an error.
func (s *service) stream(
	sender dbus.Sender, fd dbus.UnixFD, begin func(sessions.Actor) (answer any, rest func(net.Conn), err error),
) (string, *dbus.Error) {
	socket := os.NewFile(uintptr(fd), "stream")
	defer socket.Close()
	return s.report(sender, func(actor sessions.Actor) (any, error) {
		conn, err := net.FileConn(socket)
		if err != nil {
			return nil, wire.Errorf(wire.Invalid, "The descriptor must be one end of a socket pair.")
		}
		answer, rest, err := begin(actor)
		if err != nil {
			conn.Close()
			return nil, err
		}
		go func() {
			defer conn.Close()
			rest(conn)
		}()
		return answer, nil
	})
}

// sendPatience is how long a caller may leave its socket full.
const sendPatience = 20 * time.Second

// sendLine writes a line of JSON, and hangs up on a caller that does not take it.
func sendLine(conn net.Conn, value any) {
	_ = conn.SetWriteDeadline(time.Now().Add(sendPatience)) // It fails only if the write will.
	if json.NewEncoder(conn).Encode(value) != nil {
		conn.Close()
	}
}
