package roster

import (
	"cmp"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
)

// Wall notes that an account has just been refused. The reset in its log counts, if there is one.
func (r *Roster) Wall(id string) error {
	account, err := r.Account(id)
	if err != nil {
		return nil // It has been removed, so nothing will choose it.
	}
	r.index.Rescan(account.Home)
	accounts, err := r.Accounts()
	if accountOf(accounts, account.Home).WallUntil == nil {
		err = cmp.Or(err, r.index.Observe(account.Home, agents.WallFrom(time.Now())))
	}
	r.Refresh()
	return err
}

// Spent returns the tokens of those of some conversations that have a log.
func (r *Roster) Spent(conversations []string) map[string]wire.Spending {
	_, _ = r.Accounts() // If the logs cannot be read, what was counted before still stands.
	return r.index.Conversations(conversations)
}
