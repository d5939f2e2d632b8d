//go:build bench

package bench

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/sessions"
	"archipelago-terminal/test/testrig"
)

// TestBenchManySessions measures the helper, with the programs that it starts, while Home is open
// on many quiet sessions. Each agent is the real Codex, after one turn.
func TestBenchManySessions(t *testing.T) {
	const (
		shells, agents = 60, 20
		cpu, resident  = "CPU with 80 quiet sessions (% of a core)", "memory with 80 sessions (MB)"
		rounds, span   = 3, 2 * sessions.SampleInterval
	)
	r := newReport(t)
	home := testrig.NewHome(t)
	home.InstallCodex()
	home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"fake"}`)
	limits := fmt.Sprintf("[limits]\nsessions = %d\n", shells+agents)
	home.Write(filepath.Join(home.ArchyHome, "config", "config.toml"), limits)
	helper := home.Client()
	for range agents {
		program := []string{"bash", "-lic", "codex 'say hello'"}
		session, err := helper.Create(t.Context(), wire.NewSession{Program: program})
		must(t, err)
		awaitAnswer(t, helper, session.ID)
	}
	for range shells {
		_, err := helper.Create(t.Context(), wire.NewSession{})
		must(t, err)
	}
	status, err := helper.Status(t.Context())
	must(t, err)

	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	var fetches atomic.Int32
	watching.Go(func() {
		for range helper.Watch(ctx, client.WatchOptions{Usage: true}) {
			fetchAsHomeDoes(ctx, t, helper)
			fetches.Add(1)
		}
	})
	time.Sleep(span) // For the last sessions to come to rest.
	for range rounds {
		fetches.Store(0)
		before, _ := proc.Read(status.PID)
		time.Sleep(span)
		after, _ := proc.Read(status.PID)
		r.add(cpu, "helper", 100*float64(after.Ticks-before.Ticks)/proc.TicksPerSecond/span.Seconds())
		r.add("fetches a second", "helper", float64(fetches.Load())/span.Seconds())
	}
	stop()
	watching.Wait()
	r.add(resident, "helper", residentMB(t, status.PID))
	r.expect(cpu, r.figure(cpu, "helper").AtMost(5, "%"))

	list, err := helper.Sessions(t.Context())
	must(t, err)
	answered := 0
	for _, session := range list {
		if session.State.Live() && session.LastLine == testrig.ModelAnswer {
			answered++
		}
	}
	r.judge(cpu, answered == agents, "%d agents show their answer", answered)
}

// fetchAsHomeDoes makes the calls that the window makes at each event. It asks for the requests twice.
func fetchAsHomeDoes(ctx context.Context, t *testing.T, c *client.Client) {
	check := func(_ any, err error) {
		if err != nil && ctx.Err() == nil {
			t.Error(err)
		}
	}
	var requests sync.WaitGroup
	requests.Go(func() { check(c.Asks(ctx)) })
	requests.Go(func() { check(c.Sessions(ctx)) })
	requests.Go(func() { check(c.Node(ctx)) })
	requests.Go(func() { check(c.Settings(ctx)) })
	requests.Go(func() { check(c.Setup(ctx, false)) })
	requests.Go(func() { check(c.Runs(ctx, 0)) })
	requests.Go(func() { check(c.Backup(ctx)) })
	requests.Go(func() { check(c.Disk(ctx)) })
	requests.Go(func() { check(c.Asks(ctx)) })
	requests.Wait()
}
