package testrig

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Notification is a message that Ntfy has accepted.
type Notification struct{ Topic, Title, Text, Click, Priority string }

// Ntfy stands in for an ntfy server. It takes messages as "Publishing" in ntfy's documentation says:
// a PUT or POST to a topic, of at most 4,096 bytes, with headers that may each have the prefix X-.
type Ntfy struct {
	URL string // Of the server, once it is served.
	// Token, if set, must be the password of basic authentication.
	Token string

	mu       sync.Mutex
	received []Notification
}

// ServeNtfy serves one on loopback until the test ends.
func ServeNtfy(t testing.TB) *Ntfy {
	n := new(Ntfy)
	server := httptest.NewServer(n)
	t.Cleanup(server.Close)
	n.URL = server.URL
	return n
}

func (n *Ntfy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := func(name string) string { return r.Header.Get(name) + r.Header.Get("X-"+name) }
	body, _ := io.ReadAll(r.Body)
	_, password, _ := r.BasicAuth()
	isTopic := regexp.MustCompile(`^/[-_A-Za-z0-9]{1,64}$`).MatchString(r.URL.Path)
	priorities := []string{"", "1", "2", "3", "4", "5", "min", "low", "default", "high", "max", "urgent"}
	switch {
	case !isTopic || (r.Method != http.MethodPost && r.Method != http.MethodPut):
		w.WriteHeader(http.StatusNotFound)
	case password != n.Token:
		w.WriteHeader(http.StatusForbidden)
	case len(body) > 4096 || !slices.Contains(priorities, header("Priority")):
		w.WriteHeader(http.StatusBadRequest)
	default:
		n.mu.Lock()
		defer n.mu.Unlock()
		n.received = append(n.received,
			Notification{r.URL.Path[1:], header("Title"), string(body), header("Click"), header("Priority")})
		fmt.Fprintf(w, `{"id":"m%d","event":"message","topic":%q}`, len(n.received), r.URL.Path[1:])
	}
}

// Received returns the messages so far.
func (n *Ntfy) Received() []Notification {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.received)
}

// Await returns the first message that holds some text.
func (n *Ntfy) Await(t testing.TB, text string) (found Notification) {
	t.Helper()
	Eventually(t, func() error {
		received := n.Received()
		i := slices.IndexFunc(received, func(m Notification) bool { return strings.Contains(m.Text, text) })
		if i < 0 {
			return fmt.Errorf("no notification holds %q: %+v", text, received)
		}
		found = received[i]
		return nil
	})
	return found
}
