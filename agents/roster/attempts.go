package roster

import (
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

// NoteUsageLimit records that the vendor has just refused an account.
// If the account's log gives the time of the reset, that is used.
func (r *Roster) NoteUsageLimit(id string) error {
	account, err := r.Account(id)
	if err != nil {
		return nil // It has been removed, so nothing will choose it.
	}
	r.index.Rescan(account.Home)
	accounts, err := r.Accounts()
	if accountOf(accounts, account.Home).WallUntil == nil {
		observeErr := r.index.Observe(account.Home, agents.UsageLimitFrom(time.Now()))
		if err == nil {
			err = observeErr
		}
	}
	r.Refresh()
	return err
}

// Spent returns the tokens that each conversation has used. One that has no log is left out.
func (r *Roster) Spent(conversations []string) map[string]wire.Spending {
	_, _ = r.Accounts() // If the logs cannot be read, what was counted before still stands.
	return r.index.Conversations(conversations)
}
