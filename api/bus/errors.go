package bus

import (
	"errors"
	"strings"

	"github.com/godbus/dbus/v5"
	"golang.org/x/sys/unix"

	"archipelago-terminal/api/wire"
)

// Refusal returns a failure as a method sends it. The D-Bus error's name carries the kind.
func Refusal(failure *wire.Error) *dbus.Error {
	message := strings.ToValidUTF8(failure.Message, "\uFFFD")
	return dbus.NewError(wire.ErrorPrefix+string(failure.Kind), []any{message})
}

// refusalIn returns the refusal that a call's error carries, or nil if the service was simply not there.
func (s *Service) refusalIn(err error) error {
	reply, isReply := errors.AsType[dbus.Error](err)
	if !isReply {
		return nil
	}
	if kind, ours := strings.CutPrefix(reply.Name, wire.ErrorPrefix); ours {
		return &wire.Error{Kind: wire.Kind(kind), Message: reply.Error()}
	}
	switch reply.Name {
	case standardError + "UnknownMethod":
		return s.messages.tooOld
	case standardError + "AccessDenied":
		return s.messages.denied
	}
	return nil
}

// undelivered reports whether err proves that the service never saw the call.
func undelivered(err error) bool {
	reply, _ := errors.AsType[dbus.Error](err)
	return reply.Name == standardError+"ServiceUnknown" || errors.Is(err, unix.EPIPE)
}
