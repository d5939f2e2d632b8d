package attempt

import (
	"errors"
	"fmt"
	"time"
)

// timeSlices is how many parts a time limit is counted in. A pause, however long, uses at most one of them.
const timeSlices = 300

var errOutOfTime = errors.New("the attempt has used its time")

// limitTime warns after a third of the job's time, and calls expire at its end. It counts ticks and reads no
// clock, since a paused process misses its ticks. So the time of a pause for the disk's reserve is not counted.
func (s *supervisor) limitTime(expire func()) (stop func()) {
	limit := s.job.Patience
	used := 0
	return every(max(limit/timeSlices, time.Millisecond), func() {
		used++
		switch used {
		case timeSlices / 3:
			s.screen.show(fmt.Sprintf("This has run for %v, and will be stopped at %v.", limit/3, limit))
		case timeSlices:
			expire()
		}
	})
}
