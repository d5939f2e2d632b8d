package wire

import "time"

// Notifications is how the owner's phone is told of things, through an ntfy topic.
type Notifications struct {
	Enabled bool   `json:"enabled"`
	URL     string `json:"url"` // The topic's, without a password or token.
	// Details means that messages may hold names, commands and output.
	Details bool `json:"details"`
	// LongSeconds is how long a task must take for its end to be told.
	LongSeconds int        `json:"long_seconds"`
	Gateway     string     `json:"gateway"` // Where links lead. It is "" until a browser has signed in.
	LastSent    *time.Time `json:"last_sent"`
	Problem     string     `json:"problem"` // Why the last message could not be sent.
}

// NotifyRequest changes the notifications. What it leaves out stays as it is.
type NotifyRequest struct {
	URL         *string `json:"url,omitempty"` // "" turns them off.
	Details     *bool   `json:"details,omitempty"`
	LongSeconds *int    `json:"long_seconds,omitempty"`
	Gateway     string  `json:"gateway,omitempty"` // For links, unless a browser has given a better one.
}

// Everything is the subject of a screen that shows all that waits, as Home does.
const Everything = "*"

// LookingLease is how long the owner counts as looking after a front end last said so.
const LookingLease = 45 * time.Second

// AwayAfter is how long after their last touch or key the owner is taken to have left a screen.
const AwayAfter = time.Minute

// Looking says what the owner has in front of them, so that their phone is not told of it.
type Looking struct {
	Viewer  string `json:"viewer"`  // Any name for one window or browser.
	Subject string `json:"subject"` // A session's id, a run's, Everything, or "" for nothing.
	// Gateway is the origin at which a signed-in browser has the page.
	Gateway string `json:"gateway,omitempty"`
}

// Notice is the last thing that a session's program asked to have shown as a notification.
type Notice struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}
