package roster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/talk/codex"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
	"archipelago-terminal/internal/process/login"
)

// RefreshAllowances asks the vendor for the gauges of each Codex account. It fails only if none has any.
func (r *Roster) RefreshAllowances(ctx context.Context) error {
	accounts, err := r.Accounts()
	if err != nil {
		return err
	}
	defer r.Refresh()
	config, _ := r.config()
	adapter := config.Adapter(agents.CodexName)

	problems := []string{"Only Codex, signed in with ChatGPT, can be asked for its allowance."}
	refreshed := false
	for _, account := range accounts {
		if account.Agent != agents.CodexName || !account.Installed || !adapter.HoldsSignIn(account.Home) {
			continue
		}
		if err := r.refreshAllowance(ctx, adapter.Describe(), account); err != nil {
			problems = append(problems, fmt.Sprintf("%s: %.200s.", account.Title, markup.OneLine(err.Error())))
		} else {
			refreshed = true
		}
	}
	if !refreshed {
		return wire.Errorf(wire.Unavailable, "%s", strings.Join(problems, " "))
	}
	return nil
}

func (r *Roster) refreshAllowance(ctx context.Context, d agents.Description, account wire.Account) error {
	windows, err := codex.ReadAllowance(ctx, r.Codex().Path, r.environmentOf(d, account))
	if err != nil {
		return err
	}
	if len(windows) == 0 {
		return errors.New("the vendor reports no limit")
	}
	return r.index.Observe(account.Home, windows...)
}

// environmentOf returns the variables with which an agent uses an account.
func (r *Roster) environmentOf(d agents.Description, account wire.Account) []string {
	env := slices.Clone(login.Environ())
	for name, value := range d.Enter(r.Dirs, account.Home) {
		env = append(env, name+"="+value)
	}
	return env
}
