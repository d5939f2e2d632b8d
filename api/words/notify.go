package words

import (
	"crypto/rand"
	"net/url"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// NewTopic returns a topic on ntfy's public server whose name nobody could guess.
func NewTopic() string { return "https://ntfy.sh/archy-" + strings.ToLower(rand.Text()[:20]) }

// SubscribeLink is the address that has ntfy's Android app subscribe to a topic.
func SubscribeLink(topic string) string {
	link, err := url.Parse(topic)
	if err != nil {
		return topic
	}
	if link.Scheme == "http" {
		link.RawQuery = "secure=false"
	}
	link.Scheme = "ntfy"
	return link.String()
}

// NotificationContents says what the topic's server gets to read.
func NotificationContents(n wire.Notifications) string {
	if n.Details {
		return "They hold names, commands and programs' messages."
	}
	return "They hold no name, command, prompt or output."
}

// NotificationLinks says where a tap on a notification leads.
func NotificationLinks(n wire.Notifications) string {
	if n.Gateway == "" {
		return "Pair your phone on the Tablet screen, and a tap on a message will open what it is about."
	}
	return "A tap on a message opens what it is about, at " + n.Gateway + "."
}

// LastNotification says when a message was last sent.
func LastNotification(n wire.Notifications, now time.Time) string {
	if n.LastSent == nil {
		return "None has been sent lately."
	}
	return "Sent " + Ago(*n.LastSent, now) + "."
}
