package agents

import (
	"fmt"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

const (
	keptMessages = 4
	messageRunes = 800
	keptEdits    = 1000
)

// Interrupted is the detail of a turn that the owner stopped.
const Interrupted = "Interrupted"

// Story is a conversation so far. It is held in memory, and reaches the disk only in a handoff note.
type Story struct {
	Task     string
	Messages []string // The last few, each with who said it.
	Edited   map[string]bool
	Turn     Signal
	Latest   Turn
	AtLimit  bool
}

func (s *Story) said(who, text string) {
	// We scrub before we cut, because half of a secret might not be recognised.
	text = fmt.Sprintf("%.*s", messageRunes, Scrub(strings.TrimSpace(text)))
	if text == "" {
		return
	}
	if who == "Owner" && s.Task == "" {
		s.Task = text
	}
	s.Messages = append(s.Messages[max(len(s.Messages)-keptMessages+1, 0):], who+": "+text)
}

func (s *Story) edited(path string) {
	if s.Edited == nil {
		s.Edited = map[string]bool{}
	}
	if path != "" && len(s.Edited) < keptEdits {
		s.Edited[strings.Clone(path)] = true
	}
}

func (s *Story) turn(attention wire.Attention, detail string, at time.Time) {
	s.Turn = Signal{attention, detail, at}
	s.AtLimit = false
}

func (s *Story) limited(at time.Time) {
	s.Turn = Signal{wire.NeedsYou, "At its limit", at}
	s.AtLimit = true
}
