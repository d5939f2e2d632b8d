package kit

import (
	"time"

	"fyne.io/fyne/v2"
)

// A long press is counted in steps that the UI goroutine must take. While that is stalled, a finger
// may have lifted unseen, and so the time does not count.
const holdSteps, holdStep = 5, 100 * time.Millisecond

// AfterHold runs do once a press has lasted long enough to be a long one, if held says so until then.
func AfterHold(held func() bool, do func()) { awaitHold(holdSteps, held, do) }

func awaitHold(steps int, held func() bool, do func()) {
	After(holdStep, func() {
		switch {
		case !held():
		case steps > 1:
			awaitHold(steps-1, held, do)
		default:
			do()
		}
	})
}

// After runs do on the UI goroutine after a pause.
func After(pause time.Duration, do func()) *time.Timer {
	return time.AfterFunc(pause, func() { fyne.Do(do) })
}
