package runs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/config"
	"archipelago-terminal/runs/ledger"
	"archipelago-terminal/sessions"
)

func (r *run) attemptDir(number int) string {
	return filepath.Join(r.dir, "attempts", strconv.Itoa(number))
}

func (e *Engine) limits() config.Limits {
	loaded, _ := config.Load(e.Dirs) // The helper reports any mistake.
	return loaded.Limits
}

// launch records the first step that nothing is in the way of. The next round starts its scope.
func (e *Engine) launch(r *run, steps []ledger.Step) error {
	var obstacle string
	i := slices.IndexFunc(steps, func(step ledger.Step) bool {
		obstacle = e.obstacle(r, step)
		return obstacle == ""
	})
	if i < 0 {
		return e.record(r, ledger.Event{Kind: ledger.Blocked, Reason: obstacle})
	}
	step, a := steps[i], wire.Attempt{Task: steps[i].Task, Session: sessions.NewID()}
	var account wire.Account
	if step.Do == ledger.RunAgent {
		var err error
		if a.Entry, account, err = e.choose(r); err != nil {
			return err
		} else if account.WallUntil != nil {
			return e.record(r, ledger.Event{Kind: ledger.Blocked, Reason: "Its agents are at their limits until " + account.WallUntil.Local().Format("15:04 on Mon 2 Jan") + "."})
		}
	}
	tree, held, err := e.audit(r)
	if held || err != nil {
		return err
	}
	if r.Landing != nil && tree != r.Landing.Tree {
		return errEdited
	}
	a.Source, a.Account = tree, account.ID
	if step.Do == ledger.RunAgent && a.Entry < len(r.Charter.Models) {
		a.Model = r.Charter.Models[a.Entry]
	}
	dir, job := r.attemptDir(len(r.Attempts)+1), r.job(step)
	job.Patience = time.Duration(e.limits().AttemptMinutes) * time.Minute
	if step.Do == ledger.RunCheck {
		err = e.checkJob(r, &job, job.Worktree, r.Charter.Check)
	} else {
		err = e.brief(r, &job, a, account, dir)
	}
	if err != nil {
		return err
	}
	if err := job.Write(dir); err != nil {
		return err
	}
	return e.record(r, ledger.Event{Kind: ledger.Launched, Attempt: &a})
}

// obstacle says which slot or lease a step lacks.
func (e *Engine) obstacle(r *run, step ledger.Step) string {
	live, holder := 0, ""
	for _, other := range e.open {
		for _, a := range other.Live() {
			if live++; other != r && other.Workspace == r.Workspace && ledger.Overlap(a.Paths, r.PathsOf(step)) {
				holder = max(holder, other.ID)
			}
		}
	}
	if holder != "" {
		return fmt.Sprintf("The run %s is writing the same paths.", holder)
	} else if limit := e.limits().Attempts; live >= limit {
		return fmt.Sprintf("It waits for a slot: at most %d attempts run at once.", limit)
	}
	return ""
}

// choose returns the first account of the chain that can work, or else the one whose limit lifts first.
func (e *Engine) choose(r *run) (entry int, first wire.Account, err error) {
	accounts, _ := e.Roster.Accounts() // The logins are known even if their logs are not.
	rotate := e.Roster.Consents()[wire.Rotate]
	for i, name := range r.Charter.Agents {
		for _, account := range accounts {
			switch {
			case r.Spent(i) || !account.Installed || account.ID != name && (!rotate || account.Agent != name):
			case account.WallUntil == nil:
				return i, account, nil
			case first.WallUntil == nil || account.WallUntil.Before(*first.WallUntil):
				first = account
			}
		}
	}
	if first.WallUntil == nil {
		err = wire.Errorf(wire.NotFound, "None of its agents (%s) is installed and untried. Install one, or resume with another.", strings.Join(r.Charter.Agents, ", "))
	}
	return 0, first, err
}
