package talk

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

const (
	// MaxAskBytes bounds what a card shows. A larger request is left to the terminal, and never shown in part.
	MaxAskBytes = 512 << 10
	askIDBytes  = 6
)

// ErrAnswered is for an answer that came too late.
var ErrAnswered = wire.Errorf(wire.Conflict, "That request has been answered already, or was withdrawn.")

// AskID makes a request's id from things that, together, no other request has.
func AskID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:askIDBytes])
}

// ErrNoAsk is for an id that no waiting request has. We keep no list of the answered ones,
// so any that has the right form is taken for one of those.
func ErrNoAsk(id string) error {
	if decoded, err := hex.DecodeString(id); err == nil && len(decoded) == askIDBytes {
		return ErrAnswered
	}
	return wire.Errorf(wire.NotFound, "No request has the id %q. `archy agent asks` lists them.", id)
}

// TerminalAsk is the card for something that cannot be answered from outside.
func TerminalAsk(id string, at time.Time) wire.Ask {
	return wire.Ask{
		ID:      id,
		Kind:    wire.TerminalAsk,
		Title:   "It is asking something in its terminal",
		Detail:  "Open the terminal to read it and answer.",
		AskedAt: at,
	}
}

// CheckAnswer says why an answer does not fit a request.
func CheckAnswer(ask wire.Ask, answer wire.AskAnswer) error {
	var ids []string
	for _, choice := range ask.Choices {
		ids = append(ids, choice.ID)
	}
	how := "Answer it in your own words."
	if len(ids) > 0 {
		how = "Choose from: " + strings.Join(ids, ", ") + "."
	}
	hasText := strings.TrimSpace(answer.Text) != ""

	switch {
	case ask.Kind == wire.TerminalAsk:
		return wire.Errorf(wire.Invalid, "That can only be answered in the agent's terminal. Resume its session.")
	case len(answer.Text) > wire.MaxAskAnswerBytes:
		return wire.Errorf(wire.Invalid, "An answer may have at most %d KiB.", wire.MaxAskAnswerBytes>>10)
	case hasText && !ask.TakesText:
		return wire.Errorf(wire.Invalid, "That request takes no text. %s", how)
	case hasText && len(answer.Choices) > 0:
		return wire.Errorf(wire.Invalid, "Give a choice or a text, not both.")
	case !hasText && len(answer.Choices) == 0:
		return wire.Errorf(wire.Invalid, "The answer is empty. %s", how)
	case len(answer.Choices) > 1 && !ask.Several:
		return wire.Errorf(wire.Invalid, "That request takes only one choice. %s", how)
	}
	for _, chosen := range answer.Choices {
		if !slices.Contains(ids, chosen) {
			return wire.Errorf(wire.Invalid, "%q is not one of that request's choices. %s", chosen, how)
		}
	}
	return nil
}
