package wire

import (
	"errors"
	"fmt"
)

// Kind classifies a failure. On the bus it is the error's name, after ErrorPrefix.
type Kind string

// The kinds of failure.
const (
	NotFound         Kind = "NotFound"         // No such session, pane, folder or program.
	Invalid          Kind = "Invalid"          // The request is malformed.
	Conflict         Kind = "Conflict"         // The request does not fit the present state.
	InUse            Kind = "InUse"            // Another client is attached.
	Busy             Kind = "Busy"             // Something is running in the session.
	Limit            Kind = "Limit"            // A configured limit was reached.
	WorkspaceMissing Kind = "WorkspaceMissing" // A recorded workspace is gone.
	Storage          Kind = "Storage"          // The database or the disk cannot be used.
	Unavailable      Kind = "Unavailable"      // The helper, or a program it needs, cannot be reached.
	Denied           Kind = "Denied"           // The caller or the account lacks permission.
	SignIn           Kind = "SignIn"           // The node's backend needs the dashboard's password first.
	Failed           Kind = "Failed"           // Anything else.
)

// Error is a failure whose Message is whole sentences, fit to show to the owner.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error of the given kind.
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// KindOf returns the kind of err: empty for nil, and Failed if it holds no *Error.
func KindOf(err error) Kind {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Kind
	}
	return Failed
}
