package usage

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/agents/prices"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
)

// longestList bounds the workspaces and sessions of a report. The rest are summed in a last entry.
const longestList = 20

// counts are the sums since some time.
type counts struct {
	days, hours                               []wire.Period
	models, workspaces, conversations, byHome map[string]wire.Tokens
	began                                     map[string]store.Bucket // Each conversation's first.
	charges                                   map[string]charges      // By model.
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
	c := counts{
		models: map[string]wire.Tokens{}, workspaces: map[string]wire.Tokens{},
		conversations: map[string]wire.Tokens{}, byHome: map[string]wire.Tokens{},
		began: map[string]store.Bucket{}, charges: map[string]charges{},
	}
	days, hours := periods{}, periods{}
	for bucket, used := range x.sums {
		if bucket.Start < since.Unix() {
			continue
		}
		at := time.Unix(bucket.Start, 0).In(since.Location())
		model, tokens := cmp.Or(bucket.Model, "unknown"), tokensOf(used)
		days.add(at.Format(time.DateOnly), model, tokens)
		if hourly {
			hours.add(at.Format("2006-01-02T15"), model, tokens)
		}
		add(c.models, model, tokens)
		add(c.workspaces, cmp.Or(bucket.Workspace, "unknown"), tokens)
		add(c.conversations, bucket.Conversation, tokens)
		add(c.byHome, bucket.Home, tokens)
		if first, seen := c.began[bucket.Conversation]; !seen || bucket.Start < first.Start {
			c.began[bucket.Conversation] = bucket
		}
		if c.charges[model] == nil {
			c.charges[model] = charges{}
		}
		c.charges[model].add(bucket, used)
	}
	c.days, c.hours = days.sorted(), hours.sorted()
	x.cached = cachedCounts{c, x.version, name}
	return c
}

func tokensOf(c store.Counts) wire.Tokens {
	return wire.Tokens{
		Input: c.Input, CachedInput: c.Cached, CacheWrite: c.CacheWrite,
		Output: c.Output, Reasoning: c.Reasoning, Total: c.Input + c.Output,
	}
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

// Report sums what was used since a time, and fills in the accounts.
// sessionOf names the session that ran a conversation.
func (x *Index) Report(report *wire.Usage, since time.Time, book prices.Book, sessionOf map[string]string) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.open(); err != nil {
		return err
	}
	c := x.count(since, report.Range == "day")
	sessions := make(map[string]wire.Tokens, len(c.conversations))
	for id, tokens := range c.conversations {
		name := sessionOf[id]
		if name == "" { // It ran outside any session that is remembered.
			first := c.began[id]
			date := time.Unix(first.Start, 0).In(since.Location()).Format("2 Jan")
			name = filepath.Base(first.Workspace) + ", " + date + ", #" + id[max(len(id)-4, 0):]
		}
		add(sessions, name, tokens)
	}
	report.Days, report.Hours, report.Models = c.days, c.hours, largestFirst(c.models)
	report.Workspaces, report.Sessions = shortened(largestFirst(c.workspaces)), shortened(largestFirst(sessions))
	for _, model := range report.Models {
		report.Totals.Add(model.Tokens)
	}
	addPrices(report, c.charges, book)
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

// Conversations returns the tokens of those of some conversations that have a log, with their subagents'.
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
