package node

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"archipelago-terminal/api/wire"
)

// errSignedOut means that the node no longer knows a session.
var errSignedOut = wire.Errorf(wire.SignIn, "The node's sign-in has expired. Enter the dashboard's password again.")

// Call invokes a method as the signed-in owner, within ctx. The result may be nil.
func (s *Session) Call(ctx context.Context, method string, params map[string]any, result any) error {
	answer, err := s.backend.post(ctx, s, method, params)
	if errors.Is(err, errDown) {
		return wire.Errorf(wire.Unavailable, "The node's backend is not answering. "+
			"Try again in a moment; `archy system logs archipelago` may say why.")
	}
	if err != nil {
		return err
	}

	status := answer.status
	badToken := status == http.StatusForbidden && strings.Contains(answer.failure(), "CSRF")
	switch {
	case status == http.StatusUnauthorized, badToken:
		return errSignedOut
	case status == http.StatusForbidden:
		return wire.Errorf(wire.Denied, "The node does not let this sign-in do that. Sign in as its owner.")
	case status == http.StatusTooManyRequests:
		return wire.Errorf(wire.Limit, "The node limits how often that may be asked. Try again in a minute.")
	case status == http.StatusGatewayTimeout:
		return wire.Errorf(wire.Unavailable, "The node's backend took too long, and may still be at work. "+
			"Check the result before you try again.")
	case status >= http.StatusInternalServerError:
		return wire.Errorf(wire.Unavailable, "The node's backend is down. "+
			"Try again in a moment; `archy system logs archipelago` may say why.")
	case strings.HasPrefix(answer.failure(), "Unknown method"):
		return wire.Errorf(wire.Unavailable, "This node's software does not have %s. Update the node.", method)
	case answer.Error != nil:
		return wire.Errorf(wire.Failed, "The node refused: %s. "+
			"`archy system logs archipelago` has its log.", answer.failure())
	case !answer.holds(result):
		return wire.Errorf(wire.Unavailable, "The node answered %s in a way "+
			"that this version does not understand. Update Archipelago Terminal.", method)
	}
	return nil
}

// failure returns the backend's message as one short line of plain text.
func (a answer) failure() string {
	if a.Error == nil {
		return ""
	}
	line := strings.Join(strings.FieldsFunc(a.Error.Message, unicode.IsControl), " ")
	return fmt.Sprintf("%.200s", strings.TrimSuffix(line, "."))
}
