package notify_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/notify"
	"archipelago-terminal/test/testrig"
)

// phone is a notifier on a real database and a clock that the test moves.
type phone struct {
	*notify.Notifier
	t     *testing.T
	store *store.Store
	ntfy  *testrig.Ntfy
	stop  func()
	read  int // How many messages the test has seen.

	mu     sync.Mutex
	alerts []notify.Alert
	isDead bool
}

func withPhone(t *testing.T, test func(p *phone)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(filepath.Join(t.TempDir(), "archy.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		p := &phone{t: t, store: db, ntfy: new(testrig.Ntfy), stop: func() {}}
		p.restart()
		defer func() { p.stop() }()
		p.set(wire.NotifyRequest{URL: new("ntfy.test/tides"), Gateway: "https://node.test:8444/"})
		test(p)
	})
}

func (p *phone) restart() {
	p.stop()
	ctx, stop := context.WithCancel(p.t.Context())
	p.stop = func() {
		stop()
		synctest.Wait()
	}
	p.Notifier = notify.Open(ctx, notify.Options{
		Store: p.store, Transport: p, Wake: make(chan struct{}, 1), InUse: func(string) bool { return false },
		Alerts: func(context.Context) []notify.Alert {
			p.mu.Lock()
			defer p.mu.Unlock()
			return slices.Clone(p.alerts)
		},
	})
}

func (p *phone) RoundTrip(r *http.Request) (*http.Response, error) {
	p.mu.Lock()
	isDead := p.isDead
	p.mu.Unlock()
	if isDead {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	recorder := httptest.NewRecorder()
	p.ntfy.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func (p *phone) set(request wire.NotifyRequest) {
	p.t.Helper()
	if err := p.Set(request, store.PutSetting("unused", "")); err != nil {
		p.t.Fatal(err)
	}
}

func (p *phone) setDead(isDead bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isDead = isDead
}

// raise makes these alerts the only ones.
func (p *phone) raise(alerts ...notify.Alert) {
	p.mu.Lock()
	p.alerts = alerts
	p.mu.Unlock()
	select {
	case p.Wake <- struct{}{}:
	default:
	}
}

// after lets time pass, and checks the texts of the messages that came meanwhile.
func (p *phone) after(pause time.Duration, want ...string) {
	p.t.Helper()
	time.Sleep(pause)
	var got []string
	for _, message := range p.ntfy.Received()[p.read:] {
		got = append(got, message.Text)
		p.read++
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("after %v the phone has %q, want %q", pause, got, want)
	}
}

func ask(key string) notify.Alert {
	return notify.Alert{Key: key, Subject: "blog", Text: "Asks " + key, Detail: "rm -r drafts", Route: "/ask/" + key}
}

func TestEachThingIsToldOnceWithALinkAndWithoutItsDetails(t *testing.T) {
	withPhone(t, func(p *phone) {
		p.raise(ask("a"))
		p.after(2*time.Second, "Asks a")
		if got := p.ntfy.Received()[0]; got.Click != "https://node.test:8444/#/ask/a" || got.Topic != "tides" {
			t.Errorf("the message is %+v", got)
		}
		p.restart()
		p.raise(ask("a"))
		p.after(30 * 24 * time.Hour)
		p.raise(ask("a"))
		p.after(time.Minute)

		p.set(wire.NotifyRequest{Details: new(true)})
		p.raise(ask("b"))
		p.after(2*time.Second, "Asks b\nrm -r drafts")
		p.set(wire.NotifyRequest{URL: new("https://other.test/tides")})
		p.raise(ask("c"))
		p.after(2*time.Second, "Asks c")

		p.set(wire.NotifyRequest{URL: new("")})
		p.raise(ask("d"))
		p.after(time.Hour)
	})
}

func TestWhatTheOwnerLooksAtWaitsUntilTheyLeave(t *testing.T) {
	withPhone(t, func(p *phone) {
		p.Looking(wire.Looking{Viewer: "phone", Subject: "blog", Gateway: "https://100.64.0.1:8444"})
		p.Looking(wire.Looking{Viewer: "laptop", Gateway: "http://127.0.0.1:8444"})
		elsewhere := ask("elsewhere")
		elsewhere.Subject = "shop"
		seen := notify.Alert{Key: "seen", Subject: "blog", Text: "Finished", At: time.Now(), Took: time.Hour}
		p.raise(ask("a"), elsewhere, seen)
		p.after(wire.LookingLease-time.Second, "Asks elsewhere")
		p.after(time.Minute, "Asks a")
		if link := p.ntfy.Received()[1].Click; !strings.HasPrefix(link, "https://100.64.0.1:8444/") {
			t.Errorf("the link is %s", link)
		}
	})
}

func TestOnlyNewAndLongTasksAreNews(t *testing.T) {
	withPhone(t, func(p *phone) {
		p.raise(
			notify.Alert{Key: "short", Text: "Short", At: time.Now(), Took: 59 * time.Second},
			notify.Alert{Key: "old", Text: "Old", At: time.Now().Add(-time.Minute), Took: time.Hour},
			notify.Alert{Key: "long", Text: "Long", At: time.Now(), Took: time.Minute})
		p.after(time.Minute, "Long")
	})
}

func TestADeadServerIsTriedAgainForWhatStillWaits(t *testing.T) {
	withPhone(t, func(p *phone) {
		p.setDead(true)
		p.raise(ask("answered"), ask("waits"))
		p.after(5 * time.Minute)
		if problem := p.Status().Problem; !strings.Contains(problem, "cannot be reached") ||
			strings.Contains(problem, "tides") {
			t.Errorf("the problem is %q", problem)
		}
		p.raise(ask("waits"))
		p.after(time.Minute)
		p.setDead(false)
		p.after(20*time.Minute, "Asks waits")
	})
}

func TestAFloodIsGatheredAndBoundedAndLeavesRoomForRequests(t *testing.T) {
	withPhone(t, func(p *phone) {
		for i := range 100 {
			p.raise(notify.Alert{Key: fmt.Sprint(i), Text: "News", At: time.Now()})
			time.Sleep(2 * time.Second)
		}
		p.after(0, slices.Repeat([]string{"News"}, 6)...)
		p.raise(ask("a"), ask("b"), ask("c"), ask("d"))
		p.after(time.Minute, "There are 4 things to see.\nAsks a\nAsks b\nAsks c\nAsks d")
	})
}

func TestAMistakenAddressIsRefusedAndAPasswordIsNotShown(t *testing.T) {
	withPhone(t, func(p *phone) {
		mistakes := []string{"https://ntfy.test", "tides", "ftp://ntfy.test/a", "https://ntfy.test/a b", "https:///a"}
		for _, address := range mistakes {
			if err := p.Set(wire.NotifyRequest{URL: &address}, nil); wire.KindOf(err) != wire.Invalid {
				t.Errorf("%s gave %v", address, err)
			}
		}
		p.ntfy.Token = "tk_secret"
		if err := p.Test(p.t.Context()); wire.KindOf(err) != wire.Denied {
			t.Errorf("without the token, the test gave %v", err)
		}
		p.set(wire.NotifyRequest{URL: new(" https://:tk_secret@ntfy.test/tides/\r\n")})
		if err := p.Test(p.t.Context()); err != nil || p.Status().URL != "https://ntfy.test/tides" {
			t.Errorf("with it, the test gave %v, and the status is %+v", err, p.Status())
		}
	})
}
