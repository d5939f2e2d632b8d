package usage

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/helper/wire"
)

// longestList bounds the workspaces and sessions of a report. The rest are summed in a last entry.
const longestList = 20

// counts are the sums since some time.
type counts struct {
	days, hours                               []wire.Period
	models, workspaces, conversations, byHome map[string]wire.Tokens
	began                                     map[string]bucket // Each conversation's first.
}

type cachedCounts struct {
	counts
	version int
	since   string
}

// Start returns when a range begins: at midnight, today or some days before.
func Start(span string, now time.Time) (time.Time, error) {
	days, known := map[string]int{"day": 1, "week": 7, "month": 30, "all": 100 * 365}[span]
	if !known {
		return now, wire.Errorf(wire.Invalid, "%q is not a range. Use day, week, month or all.", span)
	}
	return time.Date(now.Year(), now.Month(), now.Day()+1-days, 0, 0, 0, 0, now.Location()), nil
}

func (x *Index) count(since time.Time, hourly bool) counts {
	name := since.String() + since.Location().String()
	if x.cached.since == name && x.cached.version == x.version {
		return x.cached.counts
	}
	c := counts{models: map[string]wire.Tokens{}, workspaces: map[string]wire.Tokens{}, conversations: map[string]wire.Tokens{}, byHome: map[string]wire.Tokens{}}
	days, hours := periods{}, periods{}
	c.began = map[string]bucket{}
	for key, tokens := range x.sums {
		if key.quarter < since.Unix() {
			continue
		}
		at, model := time.Unix(key.quarter, 0).In(since.Location()), cmp.Or(key.Model, "unknown")
		if days.add(at.Format(time.DateOnly), model, tokens); hourly {
			hours.add(at.Format("2006-01-02T15"), model, tokens)
		}
		add(c.models, model, tokens)
		add(c.workspaces, cmp.Or(key.Workspace, "unknown"), tokens)
		add(c.conversations, key.Conversation, tokens)
		if first, seen := c.began[key.Conversation]; !seen || key.quarter < first.quarter {
			c.began[key.Conversation] = key
		}
		add(c.byHome, key.Home, tokens)
	}
	c.days, c.hours = days.sorted(), hours.sorted()
	x.cached = cachedCounts{c, x.version, name}
	return c
}

func add(sums map[string]wire.Tokens, name string, tokens wire.Tokens) {
	tokens.Add(sums[name])
	sums[name] = tokens
}

type periods map[string]*wire.Period

func (p periods) add(date, model string, tokens wire.Tokens) {
	if p[date] == nil {
		p[date] = &wire.Period{Date: date, Models: map[string]int64{}}
	}
	p[date].Add(tokens)
	p[date].Models[model] += tokens.Total
}

func (p periods) sorted() []wire.Period {
	list := []wire.Period{}
	for _, date := range slices.Sorted(maps.Keys(p)) {
		list = append(list, *p[date])
	}
	return list
}

func largestFirst(sums map[string]wire.Tokens) []wire.Share {
	list := []wire.Share{}
	for name, tokens := range sums {
		list = append(list, wire.Share{Name: name, Tokens: tokens})
	}
	slices.SortFunc(list, func(a, b wire.Share) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name)) })
	return list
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

// Report sums what was used since a time, and fills in the accounts. sessionOf names the session that ran a conversation.
func (x *Index) Report(report *wire.Usage, since time.Time, config agents.Config, sessionOf map[string]string) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.open(); err != nil {
		return err
	}
	c, sessions := x.count(since, report.Range == "day"), map[string]wire.Tokens{}
	for id, tokens := range c.conversations {
		name, first := sessionOf[id], c.began[id]
		if name == "" { // It ran outside any session that is remembered.
			name = filepath.Base(first.Workspace) + time.Unix(first.quarter, 0).In(since.Location()).Format(", 2 Jan, #") + id[max(len(id)-4, 0):]
		}
		add(sessions, name, tokens)
	}
	report.Days, report.Hours, report.Models = c.days, c.hours, largestFirst(c.models)
	report.Workspaces, report.Sessions = shortened(largestFirst(c.workspaces)), shortened(largestFirst(sessions))
	for _, model := range report.Models {
		report.Totals.Add(model.Tokens)
		if price, priced := config.PriceOf(model.Name); priced {
			report.EstimatedCost = new(*cmp.Or(report.EstimatedCost, new(0.0)) + price.Of(model.Tokens))
		} else {
			report.UnpricedTokens += model.Total
		}
	}
	coverage := x.coverage()
	report.Coverage = wire.NotMeasured
	for i := range report.Accounts {
		account := &report.Accounts[i]
		if account.Coverage = cmp.Or(coverage[account.Home], wire.NotMeasured); account.Coverage != wire.NotMeasured {
			account.Totals = new(c.byHome[account.Home])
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

// Allowances gives accounts the vendors' readings that still hold.
func (x *Index) Allowances(accounts []wire.Account, now time.Time) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, err := os.Stat(x.path); err != nil {
		return nil // Nothing has ever been read.
	} else if err := x.open(); err != nil {
		return err
	}
	stored, err := x.db.Readings()
	for _, r := range stored {
		i := slices.IndexFunc(accounts, func(a wire.Account) bool { return a.Home == r.Home })
		switch reset := time.UnixMilli(r.ResetsAt).UTC(); {
		case i < 0, !reset.After(now), r.Family == agents.Wall && r.ResetsAt == r.ObservedAt:
		case r.Family == agents.Wall:
			accounts[i].WallUntil = &reset
		default:
			accounts[i].Windows = append(accounts[i].Windows, wire.Window{
				Limit: r.Family, Minutes: r.Minutes, Percent: r.Percent, ResetsAt: reset, ObservedAt: time.UnixMilli(r.ObservedAt).UTC(),
			})
		}
	}
	return err
}

// Conversations returns the tokens of those of some conversations that have a log, with their subagents'.
func (x *Index) Conversations(ids []string) map[string]wire.Spending {
	x.mu.Lock()
	defer x.mu.Unlock()
	found := map[string]wire.Spending{}
	for _, file := range x.files {
		if !slices.ContainsFunc(ids, func(id string) bool { return id != "" && strings.Contains(file.Context, id) }) {
			continue
		} else if id := contextOf(file).Conversation; found[id].Coverage != wire.Partial {
			found[id] = wire.Spending{Coverage: map[bool]wire.Coverage{true: wire.Measured, false: wire.Partial}[file.Unreadable == 0], Tokens: new(wire.Tokens)}
		}
	}
	for key, tokens := range x.sums {
		if spending, wanted := found[key.Conversation]; wanted {
			spending.Tokens.Add(tokens)
		}
	}
	return found
}
