package usage

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

// tally holds the sums since some time, in each of the ways that a report groups them.
// The index adds each new response to the last one, so that the next report need not start again.
type tally struct {
	since  time.Time // Its location is the report's time zone.
	hourly bool

	days, hours                periods
	models, workspaces, byHome sums
	conversations              map[string]*conversation
	charges                    map[string]charges // By model.
}

type conversation struct {
	wire.Tokens
	began int64
	name  string // For one that ran outside any session that is remembered.
}

// tallySince returns the index's tally for a range, and makes it if the last one was for another.
func (x *Index) tallySince(since time.Time, hourly bool) *tally {
	if t := x.tally; t != nil && t.since.Equal(since) && t.hourly == hourly &&
		t.since.Location().String() == since.Location().String() {
		return t
	}
	x.tally = &tally{
		since: since, hourly: hourly, days: periods{}, hours: periods{},
		models: sums{}, workspaces: sums{}, byHome: sums{},
		conversations: map[string]*conversation{}, charges: map[string]charges{},
	}
	for bucket, used := range x.sums {
		x.tally.add(bucket, used)
	}
	return x.tally
}

func (t *tally) add(bucket store.Bucket, used store.Counts) {
	if bucket.Start < t.since.Unix() {
		return
	}
	at := time.Unix(bucket.Start, 0).In(t.since.Location())
	model, tokens := cmp.Or(bucket.Model, "unknown"), tokensOf(used)
	t.days.add(at.Format(time.DateOnly), model, tokens)
	if t.hourly {
		t.hours.add(at.Format("2006-01-02T15"), model, tokens)
	}
	t.models.add(model, tokens)
	t.workspaces.add(cmp.Or(bucket.Workspace, "unknown"), tokens)
	t.byHome.add(bucket.Home, tokens)
	if t.charges[model] == nil {
		t.charges[model] = charges{}
	}
	t.charges[model].add(bucket, used)

	id := bucket.Conversation
	c := t.conversations[id]
	if c == nil {
		c = &conversation{}
		t.conversations[id] = c
	}
	c.Add(tokens)
	if c.name == "" || bucket.Start < c.began {
		c.began = bucket.Start
		c.name = filepath.Base(bucket.Workspace) + at.Format(", 2 Jan, #") + id[max(len(id)-4, 0):]
	}
}

func tokensOf(c store.Counts) wire.Tokens {
	return wire.Tokens{
		Input: c.Input, CachedInput: c.Cached, CacheWrite: c.CacheWrite,
		Output: c.Output, Reasoning: c.Reasoning, Total: c.Input + c.Output,
	}
}

// sums are tokens by name.
type sums map[string]wire.Tokens

func (s sums) add(name string, tokens wire.Tokens) {
	tokens.Add(s[name])
	s[name] = tokens
}

func (s sums) largestFirst() []wire.Share {
	list := make([]wire.Share, 0, len(s))
	for name, tokens := range s {
		list = append(list, wire.Share{Name: name, Tokens: tokens})
	}
	slices.SortFunc(list, func(a, b wire.Share) int {
		if a.Total != b.Total {
			return cmp.Compare(b.Total, a.Total)
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return list
}

type periods map[string]*wire.Period

func (p periods) add(date, model string, tokens wire.Tokens) {
	period := p[date]
	if period == nil {
		period = &wire.Period{Date: date, Models: map[string]int64{}}
		p[date] = period
	}
	period.Add(tokens)
	period.Models[model] += tokens.Total
}

// sorted returns copies, because a report is sent while the tally goes on changing.
func (p periods) sorted() []wire.Period {
	list := make([]wire.Period, 0, len(p))
	for _, date := range slices.Sorted(maps.Keys(p)) {
		period := *p[date]
		period.Models = maps.Clone(period.Models)
		list = append(list, period)
	}
	return list
}
