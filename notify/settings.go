package notify

import (
	"encoding/json"
	"log"
	"net/url"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

const (
	setting = "notifications"
	// usualLong is how many seconds make a task long, until the owner says otherwise.
	usualLong   = 60
	longestLong = 24 * 60 * 60
	maxURL      = 2000

	topicLetters = "-_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	maxTopic     = 64
)

// record is what is stored.
type record struct {
	URL         string    `json:"url"`   // It may hold a password. It is "" while notifications are off.
	Since       time.Time `json:"since"` // When they were turned on.
	Details     bool      `json:"details"`
	LongSeconds int       `json:"long_seconds"`
	Gateway     string    `json:"gateway"`

	Told  map[string]time.Time `json:"told"` // By an alert's key.
	Posts []time.Time          `json:"posts"`
}

func (n *Notifier) load() {
	n.record = record{LongSeconds: usualLong, Told: map[string]time.Time{}}
	stored, err := n.Store.Setting(setting)
	if err == nil && stored != "" {
		err = json.Unmarshal([]byte(stored), &n.record)
	}
	if err != nil {
		log.Printf("notifications are off, since their settings cannot be read: %v", err)
	}
}

// save needs the lock.
func (n *Notifier) save(with ...store.Change) error {
	text, _ := json.Marshal(n.record) // It holds only plain values.
	return n.Store.Apply(append(with, store.PutSetting(setting, string(text)))...)
}

// Status describes the notifications.
func (n *Notifier) Status() wire.Notifications {
	n.mu.Lock()
	defer n.mu.Unlock()
	status := wire.Notifications{
		Enabled:     n.record.URL != "",
		Details:     n.record.Details,
		LongSeconds: n.record.LongSeconds,
		Gateway:     n.record.Gateway,
		Problem:     n.problem,
	}
	if topic, err := url.Parse(n.record.URL); err == nil {
		topic.User = nil
		topic.RawQuery = ""
		status.URL = topic.String()
	}
	if posts := n.record.Posts; len(posts) > 0 {
		status.LastSent = new(posts[len(posts)-1])
	}
	return status
}

// Set carries out a request, and stores an entry of the audit trail with it.
func (n *Notifier) Set(request wire.NotifyRequest, entry store.Change) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	next, err := n.record.changed(request)
	if err != nil {
		return err
	}
	before := n.record
	n.record = next
	if err := n.save(entry); err != nil {
		n.record = before
		return err
	}
	if next.URL != before.URL {
		n.problem = ""
		n.retry = 0
		n.retryAt = time.Time{}
	}
	n.wake()
	return nil
}

func (r *record) changed(request wire.NotifyRequest) (next record, err error) {
	next = *r
	if request.URL != nil {
		next.URL, err = checkTopic(strings.TrimSpace(*request.URL))
	}
	if next.URL != r.URL {
		next.Since = time.Now()
		next.Details = false // A yes was for the server that it was given for.
	}
	if request.Details != nil {
		next.Details = *request.Details
	}
	if request.LongSeconds != nil {
		next.LongSeconds = *request.LongSeconds
	}
	if next.LongSeconds < 0 || next.LongSeconds > longestLong {
		err = wire.Errorf(wire.Invalid, "A long task must be between no time and a day.")
	}
	if next.Gateway == "" {
		next.Gateway = originOf(request.Gateway)
	}
	return next, err
}

// checkTopic returns a topic's address in full. Its errors do not repeat it, since it may hold a password.
func checkTopic(address string) (string, error) {
	if address == "" {
		return "", nil
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	const example = "Give the topic's whole address, such as https://ntfy.sh/a-name-that-nobody-could-guess."
	topic, err := url.Parse(address)
	if err != nil || len(address) > maxURL || originOf(address) == "" {
		return "", wire.Errorf(wire.Invalid, "That is not a web address. "+example)
	}

	topic.Path = strings.TrimRight(topic.Path, "/")
	topic.Fragment = ""
	name := topic.Path[strings.LastIndex(topic.Path, "/")+1:]
	if name == "" {
		return "", wire.Errorf(wire.Invalid, "That address names no topic. "+example)
	}
	if len(name) > maxTopic || strings.Trim(name, topicLetters) != "" {
		return "", wire.Errorf(wire.Invalid, "A topic's name has at most %d letters, digits, - and _.", maxTopic)
	}
	return topic.String(), nil
}

// originOf returns the scheme and host of an http or https address, or "".
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
