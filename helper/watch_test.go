package helper

import (
	"errors"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/test/testrig"
)

// await waits for an event that passes a test.
func await(t *testing.T, events <-chan client.Event, what string, test func(client.Event) bool) {
	t.Helper()
	for deadline := time.After(20 * time.Second); ; {
		select {
		case event := <-events:
			if test(event) {
				return
			}
		case <-deadline:
			t.Fatal("no event told of " + what)
		}
	}
}

func present(event client.Event) bool { return event.Err == nil }
func away(event client.Event) bool    { return event.Err != nil }

// settle drops events until they pause, so that the next one has a new cause.
func settle(events <-chan client.Event) {
	for {
		select {
		case <-events:
		case <-time.After(40 * signalGap):
			return
		}
	}
}

func TestEveryChangeIsSignalled(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	c, ctx := home.Client(), t.Context()
	events := home.Client().Watch(ctx, client.WatchOptions{})
	await(t, events, "the start", present)
	var session wire.Session
	var attachment *client.Attachment
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"create", func() (err error) { session, err = c.Create(ctx, wire.NewSession{}); return err }},
		{"rename", func() error { return c.Rename(ctx, session.ID, "blog") }},
		{"attach", func() (err error) { attachment, err = c.Attach(ctx, "blog", client.AttachOptions{}); return err }},
		{"detach", func() error { return attachment.Close() }},
		{"exit", func() error { return syscall.Kill(*session.PID, syscall.SIGKILL) }},
		{"forget", func() error { return c.Forget(ctx, "blog") }},
		{"a setting", func() error { return c.SetSkipWelcome(ctx, true) }},
		{"the config file", func() error {
			return os.WriteFile(paths.Resolve(home.ArchyHome).ConfigFile(), nil, 0o600)
		}},
	} {
		settle(events)
		testrig.Eventually(t, step.do)
		await(t, events, step.name, present)
	}
}

func TestAWatcherRestartsADeadHelperButNotAStoppedOne(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	c := home.Client()
	events := c.Watch(t.Context(), client.WatchOptions{})
	await(t, events, "the start", present)
	status, err := c.Status(t.Context())
	check(t, errors.Join(err, syscall.Kill(status.PID, syscall.SIGKILL)))
	await(t, events, "the new helper", func(event client.Event) bool {
		return present(event) && len(home.Processes()) == 2
	})

	check(t, c.Stop(t.Context()))
	await(t, events, "the stop", away)
	_, err = c.Sessions(client.Unasked(t.Context()))
	same(t, wire.KindOf(err), wire.Unavailable)
	time.Sleep(500 * time.Millisecond) // Several of the watcher's pauses.
	same(t, len(home.Processes()), 0)
	home.Archy("session", "list")
	await(t, events, "the return", present)
}

func TestUsageIsSampledOnlyForAWatcher(t *testing.T) {
	t.Parallel()
	c := testrig.NewHome(t).Client()
	busy := []string{"sh", "-c", "while :; do sleep 0.02; done"}
	session, err := c.Create(t.Context(), wire.NewSession{Program: busy})
	check(t, err)
	same(t, session.CPUPercent, (*float64)(nil))
	await(t, c.Watch(t.Context(), client.WatchOptions{Usage: true}), "CPU use", func(client.Event) bool {
		session, err = c.Session(t.Context(), session.ID)
		return err == nil && session.CPUPercent != nil && *session.CPUPercent > 0
	})
}

func TestSimultaneousClientsShareOneHelperAndOneRequest(t *testing.T) {
	t.Parallel()
	home := testrig.NewHome(t)
	var group sync.WaitGroup
	for range 6 {
		c := home.Client()
		group.Go(func() {
			if _, err := c.Create(t.Context(), wire.NewSession{RequestID: "one tap"}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	all, err := home.Client().Sessions(t.Context())
	check(t, err)
	same(t, len(all), 1)
}
