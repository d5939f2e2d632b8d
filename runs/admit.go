package runs

import (
	"cmp"
	"fmt"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/config"
	"archipelago-terminal/runs/event"
	"archipelago-terminal/runs/ledger"
)

// claim is leave to take a step. For an attempt it holds a slot and a lease, until that is recorded.
type claim struct {
	step    ledger.Step
	paths   []string
	entry   int // In the chain.
	account wire.Account
}

func (e *Engine) limits() config.Limits {
	loaded, _ := config.Load(e.Dirs) // The helper reports any mistake.
	return loaded.Limits
}

// admit returns the first of a run's steps that nothing is in the way of. If there is none, it records why.
func (e *Engine) admit(r *run, steps []ledger.Step) (*claim, error) {
	var obstacle string
	for _, step := range steps {
		granted := &claim{step: step, paths: r.PathsOf(step)}
		switch {
		case step.Do == ledger.Stop:
			return nil, nil
		case step.Do == ledger.Carry:
			obstacle = e.landingObstacle(r)
		case step.Launches():
			obstacle = e.launchObstacle(r, granted.paths)
		}
		if obstacle != "" {
			continue
		}
		if step.Do != ledger.RunAgent {
			return granted, nil
		}
		var err error
		granted.entry, granted.account, err = e.choose(r)
		if err != nil {
			return nil, err
		}
		if granted.account.WallUntil == nil {
			return granted, nil
		}
		obstacle = "Its agents are at their limits until " +
			granted.account.WallUntil.Local().Format("15:04 on Mon 2 Jan") + "."
		break
	}
	if obstacle == "" {
		return nil, nil
	}
	return nil, e.record(r, event.Blocked{Reason: obstacle})
}

// launchObstacle says which slot or lease an attempt lacks, or is empty.
func (e *Engine) launchObstacle(r *run, paths []string) string {
	limit := e.limits().Attempts
	e.mu.Lock()
	defer e.mu.Unlock()
	slots, holder := 0, ""
	for _, other := range e.open {
		for _, lease := range e.leases(other) {
			slots++
			if other != r && other.Workspace == r.Workspace && ledger.Overlap(lease, paths) {
				holder = max(holder, other.ID)
			}
		}
	}
	switch {
	case holder != "":
		return fmt.Sprintf("The run %s is writing the same paths.", holder)
	case slots >= limit:
		return fmt.Sprintf("It waits for a slot: at most %d attempts run at once.", limit)
	}
	return ""
}

// leases returns the paths of each attempt of a run that is live or about to start. It needs mu.
func (e *Engine) leases(r *run) [][]string {
	var leases [][]string
	for _, a := range r.Live() {
		leases = append(leases, a.Paths)
	}
	if granted := e.turnOf(r.ID).claim; granted != nil && granted.step.Launches() {
		leases = append(leases, granted.paths)
	}
	return leases
}

// landingObstacle names the run that lands in the same repository first: one that has begun, or else came first.
func (e *Engine) landingObstacle(r *run) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	first := ""
	for _, other := range e.open {
		moving := other.State == wire.RunQueued || other.State == wire.RunWorking
		if other == r || !moving || other.Workspace != r.Workspace || other.Present().Kind != ledger.LandPhase {
			continue
		}
		begun := other.Landing != nil || e.turnOf(other.ID).claim != nil
		earlier := cmp.Or(other.EnteredAt.Compare(r.EnteredAt), cmp.Compare(other.ID, r.ID)) < 0
		if begun || earlier {
			first = max(first, other.ID)
		}
	}
	if first == "" {
		return ""
	}
	return fmt.Sprintf("The run %s is landing first.", first)
}

// choose returns the first account of the chain that can work, or else the one whose limit lifts first.
func (e *Engine) choose(r *run) (entry int, first wire.Account, err error) {
	accounts, _ := e.Roster.Accounts() // The logins are known even if their logs are not.
	rotate := e.Roster.Consents()[wire.Rotate]
	for i, name := range r.Charter.Agents {
		for _, account := range accounts {
			named := account.ID == name || rotate && account.Agent == name
			switch {
			case r.Spent(i) || !account.Installed || !named:
			case (i > 0 || account.ID != name) && e.Roster.SignedOut(account):
				// Only the first choice is tried while signed out, so that its failure tells the owner.
			case account.WallUntil == nil:
				return i, account, nil
			case first.WallUntil == nil || account.WallUntil.Before(*first.WallUntil):
				first = account
			}
		}
	}
	if first.WallUntil == nil {
		err = wire.Errorf(wire.NotFound, "None of its agents (%s) is installed, signed in and untried. "+
			"Install one, sign one in, or resume with another.",
			strings.Join(r.Charter.Agents, ", "))
	}
	return 0, first, err
}
