package web

import (
	"io"
	"net/http"
	"slices"
	"time"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// eventPause is the least time between two events, so that a streaming reply costs a phone few requests.
const eventPause = 150 * time.Millisecond

// overview is what every screen of the page needs.
type overview struct {
	Name          string          `json:"name"`
	Home          string          `json:"home"`
	Workspace     string          `json:"workspace"` // The default one.
	Agent         string          `json:"agent"`     // The usual one, or "" if none is installed.
	Facts         []wire.Fact     `json:"facts"`
	Sessions      []listedSession `json:"sessions"`
	Asks          []wire.Ask      `json:"asks"`
	Runs          []listedRun     `json:"runs"`      // Those that need the owner.
	BusyRuns      []listedRun     `json:"busy_runs"` // The other open ones.
	Disk          wire.Disk       `json:"disk"`
	BackupProblem string          `json:"backup_problem"`
	// Waiting counts what needs the owner. A session or a run with requests counts as those.
	Waiting int `json:"waiting"`
}

// listedSession adds the words that the window uses too.
type listedSession struct {
	wire.Session
	Place     string      `json:"place"`
	Used      string      `json:"used"`
	LastUsed  int64       `json:"last_used"` // In Unix milliseconds.
	Badge     words.Badge `json:"badge"`
	Doing     string      `json:"doing"`
	NeedsYou  bool        `json:"needs_you"`
	Asking    bool        `json:"asking"`    // One of the requests is its own.
	Resumable bool        `json:"resumable"` // It has a conversation that no agent is running.
}

func (g *gateway) state(c call) (any, error) {
	node, err := g.helper.Node(c.Context())
	if err != nil {
		return nil, err
	}
	sessions, err := g.helper.Sessions(c.Context())
	if err != nil {
		return nil, err
	}
	runs, err := g.helper.Runs(c.Context(), 0)
	if err != nil {
		return nil, err
	}
	asks, err := g.helper.Asks(c.Context())
	if err != nil {
		return nil, err
	}
	o := overviewOf(node, sessions, runs.Runs, asks)
	g.addTroubles(c, &o)
	return o, nil
}

// addTroubles adds what is wrong with the machine itself. If that cannot be read, the sessions must still be reached.
func (g *gateway) addTroubles(c call, o *overview) {
	o.Disk, _ = g.helper.Disk(c.Context())
	o.Waiting += len(o.Disk.Paused)
	backup, _ := g.helper.Backup(c.Context())
	o.BackupProblem = backup.Problem
	if backup.Problem != "" {
		o.Waiting++
	}
}

func (g *gateway) resumePaused(c call, _ struct{}) (any, error) {
	return done(g.helper.ResumePaused(c.Context()))
}

func overviewOf(node wire.Node, sessions []wire.Session, runs []wire.RunSummary, asks []wire.Ask) overview {
	o := overview{
		Name: node.Name, Home: node.Home, Workspace: node.Workspace, Agent: node.Agent, Facts: factsOf(node),
		Sessions: []listedSession{}, Runs: []listedRun{}, BusyRuns: []listedRun{},
		Asks: asks, Waiting: len(asks),
	}
	asking := func(id string) bool {
		return slices.ContainsFunc(asks, func(ask wire.Ask) bool { return ask.Session == id || ask.Run == id })
	}
	for _, session := range sessions {
		listed := listSession(session, node.Home)
		listed.Asking = asking(session.ID)
		o.Sessions = append(o.Sessions, listed)
		if listed.NeedsYou && !listed.Asking {
			o.Waiting++
		}
	}
	for _, run := range runs {
		listed := listRun(run, node.Home)
		listed.Asking = asking(run.ID)
		if run.NeedsYou {
			o.Runs = append(o.Runs, listed)
		} else {
			o.BusyRuns = append(o.BusyRuns, listed)
		}
		if listed.NeedsYou && !listed.Asking {
			o.Waiting++
		}
	}
	return o
}

func listSession(s wire.Session, home string) listedSession {
	now := time.Now()
	listed := listedSession{
		Session:   s,
		Place:     words.Path(s.Workspace, home),
		Used:      words.Ago(s.LastUsed(), now),
		LastUsed:  s.LastUsed().UnixMilli(),
		Badge:     words.SessionBadge(s),
		Doing:     words.SessionDoing(s, now),
		NeedsYou:  s.NeedsOwner(),
		Resumable: s.Resumable(),
	}
	if s.Paused || !s.State.Live() {
		listed.Doing = words.SessionActivity(s)
	}
	return listed
}

func factsOf(node wire.Node) []wire.Fact {
	free := func(free, total *uint64) string {
		if free == nil || total == nil {
			return "Unknown"
		}
		return words.Bytes(*free) + " free of " + words.Bytes(*total)
	}
	return []wire.Fact{
		{Label: "Disk", Value: free(node.DiskFree, node.DiskTotal)},
		{Label: "Memory", Value: free(node.MemoryAvailable, node.MemoryTotal)},
		{Label: "Version", Value: words.Version()},
	}
}

// streamEvents writes "changed" on a line whenever the page should read again, and an empty line as a sign of life.
func (g *gateway) streamEvents(w http.ResponseWriter, c call) {
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("X-Accel-Buffering", "no") // A proxy must not hold the lines back.
	events := g.helper.Watch(c.Context(), client.WatchOptions{Streams: true})
	pulses := time.Tick(pulse)
	for {
		line := "\n"
		select {
		case <-pulses:
		case _, watching := <-events:
			if !watching {
				return
			}
			line = "changed\n"
		}
		extendDeadlines(w)
		_, _ = io.WriteString(w, line) // Flush reports a browser that has gone.
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		time.Sleep(eventPause)
	}
}
