package roster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/proc"
	"archipelago-terminal/internal/words"
	"archipelago-terminal/sessions"
)

// look brings a run up to date with its process, its log, and the files in which it gives its state.
func (r *Roster) look(run *run, adapter agents.Adapter) {
	if run.over = !run.Process.Alive(); run.over {
		run.story = agents.Story{}
		return
	}
	described := adapter.Describe()
	if described.StateFolder != "" && r.watcher != nil {
		if r.watcher.Add(filepath.Join(run.Home, described.StateFolder)) != nil && time.Since(run.Began) < time.Minute {
			time.AfterFunc(time.Second, r.Refresh) // It is still starting.
		}
	}
	open, own := adapter.Present(run.Home, family(run.Process.PID))
	conversation, log := r.index.LogOf(run.Home, open...)
	if run.Conversation = cmp.Or(conversation, run.Conversation); described.LogFolders == nil {
		log = filepath.Join(run.Scope, wire.AgentLog(run.Process.PID))
	}
	if log != "" && log != run.log {
		run.log, run.readTo, run.story = log, 0, agents.Story{}
	}
	run.readStory(adapter)

	var sequence agents.Signal
	stored, _ := os.ReadFile(filepath.Join(run.Scope, sessions.StatusFile(run.Pane)))
	_ = json.Unmarshal(stored, &sequence) // An agent that sends none has no file.
	run.signal = agents.Signal{Attention: wire.UnknownAttention, At: run.Began}
	for _, signal := range []agents.Signal{run.story.Turn, own, run.Hook, sequence} {
		if signal.Attention != "" && signal.At.After(run.signal.At) {
			run.signal = signal
		}
	}
	// An agent goes idle after a failure too, and only its log says why.
	turn := run.story.Turn
	failed := turn.At.After(run.Began) && (turn.Attention == wire.Errored || run.story.AtLimit)
	if run.atLimit = failed && run.story.AtLimit; failed {
		run.signal = turn
	}
}

// family returns a process and its children, since npm's launchers run the agent as one.
func family(pid int) []int {
	pids := []int{pid}
	for _, p := range proc.All() {
		if p.Parent == pid {
			pids = append(pids, p.PID)
		}
	}
	return pids
}

func (run *run) readStory(adapter agents.Adapter) {
	file, err := os.Open(run.log)
	if err != nil {
		return
	}
	defer file.Close()
	described := adapter.Describe()
	read, _, _ := new(agents.LineReader).Read(io.NewSectionReader(file, run.readTo, 1<<62), []string{`"response_item"`}, func(line []byte) bool {
		whole := described.LogFolders == nil || json.Valid(line)
		if whole {
			adapter.Tell(line, &run.story)
		}
		return whole
	})
	run.readTo += read
}

// current returns the run that stands for a session: the live one that most wants the owner, or else the last that had a conversation.
func (r *Roster) current(session string) (chosen *run) {
	rank := func(run *run) int {
		if run.over {
			return min(len(run.Conversation), 1)
		}
		return 3 + slices.Index([]wire.Attention{wire.Finished, wire.Working, wire.Errored, wire.NeedsYou}, run.signal.Attention)
	}
	for _, run := range r.runs {
		if run.Session == session && (chosen == nil || rank(run) >= rank(chosen)) {
			chosen = run
		}
	}
	return chosen
}

func (r *Roster) publish(accounts []wire.Account) {
	config, _ := r.config()
	for _, run := range r.runs {
		adapter := config.Adapter(run.Agent)
		if r.current(run.Session) != run || adapter == nil {
			continue
		} else if run.over && run.Conversation == "" {
			r.views.Delete(run.Session)
			continue
		}
		account := accountOf(accounts, run.Home)
		view := &wire.SessionAgent{
			Title: adapter.Describe().Title, Account: cmp.Or(account.ID, run.Agent), Running: !run.over,
			Attention: wire.UnknownAttention, Conversation: run.Conversation, Note: run.Note,
		}
		if !run.over {
			view.Attention, view.Detail, view.AtLimit = cmp.Or(run.signal.Attention, wire.UnknownAttention), run.signal.Detail, run.atLimit
			view.Next = r.next(account, accounts, r.knownSignedOut).ID
			if view.Next == "" && run.atLimit {
				view.NextAt = firstReset(accounts)
			}
			view.Warning = cmp.Or(r.overlap(run), nearlySpent(account))
		}
		r.views.Store(run.Session, view)
	}
}

func nearlySpent(account wire.Account) string {
	if w, _ := account.Fullest(); w.Percent >= wire.WarningPercent && account.WallUntil == nil {
		return fmt.Sprintf("%s has used %.0f %% of its %s allowance.", account.Title, w.Percent, words.WindowName(w))
	}
	return ""
}

// overlap names a file that another live agent has edited too.
func (r *Roster) overlap(run *run) string {
	for _, other := range r.runs {
		if other == run || other.over {
			continue
		}
		for _, file := range slices.Sorted(maps.Keys(run.story.Edited)) {
			if other.story.Edited[file] {
				return fmt.Sprintf("The agent in “%s” has also edited %s.", r.Sessions.Name(other.Session), words.LogLine(words.Path(file, sessions.Home())))
			}
		}
	}
	return ""
}
