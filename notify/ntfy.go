package notify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

const (
	postPatience = 15 * time.Second
	// maxRunes keeps a message under 4,096 bytes, past which ntfy makes it an attachment.
	maxRunes = 1000
)

// message is one notification.
type message struct {
	text   string
	link   string
	isNews bool
}

func (r *record) compose(alerts []Alert, isNews bool) message {
	var lines []string
	for _, alert := range alerts {
		line := alert.Text
		if r.Details && alert.Detail != "" {
			line += "\n" + markup.Visible(agents.Scrub(alert.Detail))
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	route := alerts[0].Route
	if len(alerts) > 1 {
		lines = slices.Insert(lines, 0, fmt.Sprintf("There are %d things to see.", len(alerts)))
		route = "/"
	}

	composed := message{text: fmt.Sprintf("%.*s", maxRunes, strings.Join(lines, "\n")), isNews: isNews}
	if r.Gateway != "" {
		composed.link = r.Gateway + "/#" + route
	}
	return composed
}

// post publishes a message. A user and password in the topic's address go as basic authentication.
func (n *Notifier) post(ctx context.Context, topic string, m message) error {
	ctx, cancel := context.WithTimeout(ctx, postPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, topic, strings.NewReader(m.text))
	if err != nil {
		return wire.Errorf(wire.Invalid, "The topic's address cannot be used. Connect the topic again.")
	}
	request.Header.Set("Content-Type", "text/plain; charset=utf-8")
	request.Header.Set("Title", "Archipelago Terminal")
	if m.link != "" {
		request.Header.Set("Click", m.link)
	}
	if !m.isNews {
		request.Header.Set("Priority", "high")
	}

	// A redirect would turn the message into a GET that seems to succeed, or take it to another server.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{Transport: n.Transport, CheckRedirect: stay}).Do(request)
	if failure, failed := errors.AsType[*url.Error](err); failed {
		// Only the cause is repeated, because the address is a secret.
		return wire.Errorf(wire.Unavailable, "%s cannot be reached (%v). Check the address and the network.",
			request.URL.Host, failure.Err)
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return judge(request.URL.Host, response.StatusCode)
}

func judge(host string, status int) error {
	switch status {
	case http.StatusOK:
		return nil
	case http.StatusUnauthorized, http.StatusForbidden:
		return wire.Errorf(wire.Denied, "%s does not let us publish to that topic. "+
			"Put a token in its address, as in https://:TOKEN@%[1]s/TOPIC.", host)
	case http.StatusTooManyRequests:
		return wire.Errorf(wire.Limit, "%s has had too many messages from here. We will try again later.", host)
	}
	return wire.Errorf(wire.Unavailable, "%s answered with status %d. Check that the address is an ntfy topic's.",
		host, status)
}
