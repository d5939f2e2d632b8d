// Package doctor checks a machine. It changes nothing, uses no outside network, and is over within a bound.
package doctor

import (
	"context"
	"fmt"
	"time"

	"archipelago-terminal/api/wire"
)

// Patience is how long a check may take before it is reported as not made.
const Patience = 2500 * time.Millisecond

type check struct {
	name string
	run  func(context.Context) wire.Finding
}

// all runs checks side by side, and abandons those that hang, as on a dead disk.
func all(ctx context.Context, checks ...check) []wire.Finding {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	results := make([]chan wire.Finding, len(checks))
	for i, c := range checks {
		results[i] = make(chan wire.Finding, 1)
		go func() {
			if finding := c.run(ctx); ctx.Err() == nil {
				results[i] <- finding
			}
		}()
	}
	findings := make([]wire.Finding, len(checks))
	for i, c := range checks {
		findings[i] = wire.Finding{
			Level:   wire.NotChecked,
			Message: fmt.Sprintf("No answer within %v.", Patience),
			Fix:     "Run the doctor again when the machine is less busy.",
		}
		select {
		case findings[i] = <-results[i]:
		case <-ctx.Done():
			if len(results[i]) > 0 {
				findings[i] = <-results[i]
			}
		}
		findings[i].Check = c.name
	}
	return findings
}

func passed(format string, args ...any) wire.Finding {
	return wire.Finding{Level: wire.Passed, Message: fmt.Sprintf(format, args...)}
}

func found(level wire.Level, message, fix string) wire.Finding {
	return wire.Finding{Level: level, Message: message, Fix: fix}
}
