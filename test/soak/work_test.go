//go:build soak

package soak

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/fakelogs"
	"archipelago-terminal/test/testrig"
)

// counting writes its pid once, and then numbers to a file and 200 coloured lines a second to its terminal.
const counting = `echo $$ >>"$0.pid"
while sleep 0.1; do echo $((++n)) >>"$0.count"; printf "\e[3$((n % 7 + 1))mbuilding\e[m 漢字 $n.%s\n" {1..20}; done`

// counter is a busy session whose files show a gap or a second start.
type counter struct {
	wire.Session
	t    *testing.T
	home *testrig.Home
}

func startCounters(t *testing.T, home *testrig.Home) (all []counter) {
	for i := range 8 {
		c, name := counter{t: t, home: home}, fmt.Sprint("job", i)
		create := []string{"session", "new", "--json", "--name", name, "--dir", home.Dir}
		created := home.Archy(append(create, "--", "bash", "-c", counting, name)...)
		must(t, json.Unmarshal([]byte(created), &c.Session))
		all = append(all, c)
	}
	return all
}

// check returns how far it has counted.
func (c counter) check() int {
	pids, _ := os.ReadFile(filepath.Join(c.home.Dir, c.Name+".pid"))
	now := gjson.Get(c.home.Archy("session", "show", "--json", c.ID), "pid").Raw
	if string(pids) != fmt.Sprintln(*c.PID) || now != fmt.Sprint(*c.PID) {
		c.t.Errorf("%s began as %d, ran as %q and is %s", c.Name, *c.PID, pids, now)
	}
	text, _ := os.ReadFile(filepath.Join(c.home.Dir, c.Name+".count"))
	numbers := strings.Fields(string(text))
	for i, number := range numbers {
		if number != fmt.Sprint(i+1) {
			c.t.Fatalf("line %d of %s's count is %s", i+1, c.Name, number)
		}
	}
	testrig.Eventually(c.t, func() error {
		last := fmt.Sprintf(" %d.20\n", len(numbers)+1)
		if !strings.Contains(c.home.Archy("session", "capture", c.ID), last) {
			return fmt.Errorf("%s has not gone on to print %q", c.Name, last)
		}
		return nil
	})
	return len(numbers)
}

// The agent adds one line to its project, so an attempt that ran twice or was lost shows on trunk.
const agent = `[[agent]]
name = "script"
command = ["sh", "-c", "for n in $(seq 20); do echo working; sleep 1; done; echo line >>tally; archy run submit"]`

// runner keeps one run open in each of two projects.
type runner struct {
	t       *testing.T
	home    *testrig.Home
	open    map[string]string // By project.
	started map[string]int
}

func startRuns(t *testing.T, home *testrig.Home) *runner {
	home.Write(home.ArchyHome+"/config/agents.toml", agent)
	r := &runner{t, home, map[string]string{}, map[string]int{}}
	for _, name := range []string{"tides", "moorings"} {
		r.start(home.Repository(name, map[string]string{"tally": ""}))
	}
	return r
}

func (r *runner) start(project string) {
	run := r.home.Run("start", "--dir", project, "--agent", "script", "--check", "test -s tally", "Count on")
	r.open[project] = run.ID
	r.started[project]++
}

func (r *runner) keepGoing() {
	for project, id := range r.open {
		if run := r.home.Run("show", id); run.State == wire.RunDone {
			r.start(project)
		} else if run.NeedsYou || !run.State.Open() {
			r.t.Fatalf("a run is %s (%s):\n%s", run.State, run.Reason, r.home.Archy("run", "log", id))
		}
	}
}

func (r *runner) count() (runs int) {
	for _, started := range r.started {
		runs += started
	}
	return runs
}

func (r *runner) check() {
	for project, id := range r.open {
		if run := r.home.Run("wait", id, "--timeout", "3m"); run.State != wire.RunDone {
			r.t.Errorf("the last run is %s (%s)", run.State, run.Reason)
		}
		if lines := strings.Count(r.home.Git(project, "show", "main:tally"), "line"); lines != r.started[project] {
			r.t.Errorf("%d runs landed %d lines", r.started[project], lines)
		}
	}
}

// logs is a history that reaches the agents' folders a piece at a time, cut in the middle of lines.
type logs struct {
	t       *testing.T
	home    *testrig.Home
	totals  wire.Tokens
	pending []piece
}

type piece struct {
	file string
	text []byte
}

func newLogs(t *testing.T, home *testrig.Home) *logs {
	l, stock := &logs{t: t, home: home}, t.TempDir()
	history := fakelogs.History{
		Codex: stock + "/.codex", Claude: stock + "/.claude", Workspaces: []string{"/a", "/b"},
		Conversations: int(length.Minutes() * 10), Days: 20, End: time.Now(), Bulk: 5000,
	}
	var err error
	l.totals, err = history.Write()
	must(t, err)
	must(t, fs.WalkDir(os.DirFS(stock), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(stock, name))
			file := filepath.Join(home.Dir, name)
			l.pending = append(l.pending, piece{file, text[:len(text)/2]}, piece{file, text[len(text)/2:]})
		}
		return err
	}))
	return l
}

func (l *logs) grow() {
	if len(l.pending) == 0 {
		return
	}
	next := l.pending[0]
	l.pending = l.pending[1:]
	must(l.t, os.MkdirAll(filepath.Dir(next.file), 0o700))
	file, err := os.OpenFile(next.file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(l.t, err)
	defer file.Close()
	_, err = file.Write(next.text)
	must(l.t, err)
}

func (l *logs) check() {
	for len(l.pending) > 0 {
		l.grow()
	}
	// The real agent's tokens are in another workspace.
	var got int64
	for _, total := range gjson.Get(l.home.Archy("usage", "--json"), `workspaces.#(name%"/?")#.total`).Array() {
		got += total.Int()
	}
	if got != l.totals.Total {
		l.t.Errorf("usage is %d tokens, and the logs hold %d", got, l.totals.Total)
	}
}
