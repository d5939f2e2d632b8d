package notify

import (
	"slices"
	"time"
)

// rates bound the messages in a span of time. The public server allows 250 a day.
var rates = []struct {
	span time.Duration
	most int
}{{10 * time.Minute, 12}, {24 * time.Hour, 200}}

// hasRoom reports whether another message may be sent now. News gets only half of the room,
// so that a talkative program cannot crowd out a request.
func (r *record) hasRoom(isNews bool) bool {
	for _, rate := range rates {
		used := 0
		for _, at := range r.Posts {
			if time.Since(at) < rate.span {
				used++
			}
		}
		if used >= rate.most || (isNews && used >= rate.most/2) {
			return false
		}
	}
	return true
}

func (r *record) notePost() {
	longest := rates[len(rates)-1].span
	r.Posts = slices.DeleteFunc(r.Posts, func(at time.Time) bool { return time.Since(at) > longest })
	r.Posts = append(r.Posts, time.Now())
}
