package agents

import (
	"bytes"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

const (
	statusStart = "\x1b]7501;state="
	maxStatus   = 256
)

// StatusScanner finds the status sequences in a terminal's output, however that is split. It keeps nothing else.
type StatusScanner struct {
	Found   func(Signal)
	pending []byte
}

func (s *StatusScanner) Write(output []byte) (int, error) {
	s.pending = append(s.pending, output...)
	rest := s.pending
	for {
		start := bytes.Index(rest, []byte(statusStart))
		if start < 0 {
			rest = rest[max(len(rest)-len(statusStart), 0):]
			break
		}
		body := rest[start+len(statusStart):]
		end := bytes.IndexAny(body[:min(len(body), maxStatus)], "\x1b\a")
		if end < 0 && len(body) < maxStatus {
			rest = rest[start:]
			break
		}
		rest = body
		if end >= 0 {
			s.report(string(body[:end]))
		}
	}
	s.pending = append(s.pending[:0], rest...)
	return len(output), nil
}

var statusSignals = map[string]Signal{
	"working": {Attention: wire.Working},
	"done":    {Attention: wire.Finished},
	"idle":    {Attention: wire.Finished},
	"blocked": {Attention: wire.NeedsYou, Detail: "It asks a question"},
	"error":   {Attention: wire.Errored},
}

func (s *StatusScanner) report(status string) {
	state, _, _ := strings.Cut(status, ":")
	signal, known := statusSignals[state]
	if known {
		signal.At = time.Now()
		s.Found(signal)
	}
}
