package usage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/agents/prices"
	"archipelago-terminal/api/wire"
)

// longestList bounds the workspaces and sessions of a report. The rest are summed in a last entry.
const longestList = 20

// Start returns when a range begins: at midnight, today or some days before.
func Start(span string, now time.Time) (time.Time, error) {
	days, known := map[string]int{"day": 1, "week": 7, "month": 30, "all": 100 * 365}[span]
	if !known {
		return now, wire.Errorf(wire.Invalid, "%q is not a range. Use day, week, month or all.", span)
	}
	return time.Date(now.Year(), now.Month(), now.Day()+1-days, 0, 0, 0, 0, now.Location()), nil
}

func shortened(list []wire.Share) []wire.Share {
	if len(list) <= longestList {
		return list
	}
	rest := wire.Share{Name: "all others"}
	for _, share := range list[longestList-1:] {
		rest.Add(share.Tokens)
	}
	return append(list[:longestList-1], rest)
}

// Report sums what was used since a time, and fills in the accounts.
// sessionOf names the session that ran a conversation.
func (x *Index) Report(report *wire.Usage, since time.Time, book prices.Book, sessionOf map[string]string) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.open(); err != nil {
		return err
	}
	t := x.tallySince(since, report.Range == "day")
	sessions := make(sums, len(t.conversations))
	for id, c := range t.conversations {
		sessions.add(cmp.Or(sessionOf[id], c.name), c.Tokens)
	}
	report.Days, report.Hours = t.days.sorted(), t.hours.sorted()
	report.Models = t.models.largestFirst()
	report.Workspaces = shortened(t.workspaces.largestFirst())
	report.Sessions = shortened(sessions.largestFirst())
	for _, model := range report.Models {
		report.Totals.Add(model.Tokens)
	}
	addPrices(report, t.charges, book)
	coverage := x.coverage()
	report.Coverage = wire.NotMeasured
	for i := range report.Accounts {
		account := &report.Accounts[i]
		account.Coverage = cmp.Or(coverage[account.Home], wire.NotMeasured)
		if account.Coverage != wire.NotMeasured {
			account.Totals = new(t.byHome[account.Home])
		}
	}
	for _, of := range coverage {
		if report.Coverage != wire.Partial {
			report.Coverage = of
		}
	}
	return nil
}

func (x *Index) coverage() map[string]wire.Coverage {
	coverage := map[string]wire.Coverage{}
	for _, file := range x.files {
		if file.Unreadable > 0 {
			coverage[file.Home] = wire.Partial
		} else if coverage[file.Home] == "" {
			coverage[file.Home] = wire.Measured
		}
	}
	for home, blind := range x.blind {
		if blind && x.watcher != nil {
			coverage[home] = wire.Partial
		}
	}
	return coverage
}

// Conversations returns the tokens of each conversation and its subagents. One with no log is left out.
func (x *Index) Conversations(ids []string) map[string]wire.Spending {
	x.mu.Lock()
	defer x.mu.Unlock()
	found := map[string]wire.Spending{}
	for _, file := range x.files {
		if !slices.ContainsFunc(ids, func(id string) bool { return id != "" && strings.Contains(file.Context, id) }) {
			continue
		}
		id, coverage := contextOf(file).Conversation, wire.Measured
		if file.Unreadable > 0 || found[id].Coverage == wire.Partial {
			coverage = wire.Partial
		}
		// A fork's context also names the conversation that it came from.
		if slices.Contains(ids, id) {
			found[id] = wire.Spending{Coverage: coverage, Tokens: new(wire.Tokens)}
		}
	}
	for key, used := range x.sums {
		if spending, wanted := found[key.Conversation]; wanted {
			spending.Tokens.Add(tokensOf(used))
		}
	}
	return found
}
