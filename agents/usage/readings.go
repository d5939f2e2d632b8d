package usage

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
)

// clockSlack is how far ahead a stamp may be before its clock is called wrong.
const clockSlack = time.Minute

// window names an allowance of an account.
type window struct {
	home, family string
	minutes      int
}

// readings are the current one of each window.
type readings map[window]store.Reading

func windowOf(r store.Reading) window { return window{r.Home, r.Family, r.Minutes} }

// offer takes those of an account's readings that are better than the ones held.
// written is when their log was last written, which no true stamp is after.
func (held readings) offer(home string, windows []wire.Window, written time.Time) {
	horizon := time.Now().Add(clockSlack)
	for _, w := range windows {
		r := store.Reading{
			Home: home, Family: w.Limit, Minutes: w.Minutes, Percent: w.Percent,
			ResetsAt: w.ResetsAt.UnixMilli(), ObservedAt: w.ObservedAt.UnixMilli(),
		}
		if w.ObservedAt.After(written.Add(clockSlack)) && w.ObservedAt.Before(horizon) {
			// The stamp was ahead when it was written, though it no longer looks so.
			r.ObservedAt = written.UnixMilli()
		}
		if old, found := held[windowOf(r)]; !found || replaces(r, old, horizon.UnixMilli()) {
			held[windowOf(r)] = r
		}
	}
}

// replaces reports whether a reading is better than an old one. The newer is, except that
// a stamp after the horizon says nothing of when its reading was taken.
func replaces(r, old store.Reading, horizon int64) bool {
	ahead, oldAhead := r.ObservedAt > horizon, old.ObservedAt > horizon
	switch {
	case oldAhead && !ahead:
		return r.ResetsAt > horizon || r.Family == agents.UsageLimit && r.ObservedAt > horizon-recentMilliseconds
	case ahead && !oldAhead:
		return old.ResetsAt < horizon || r.Percent > old.Percent
	}
	return r.ObservedAt >= old.ObservedAt
}

// recentMilliseconds is how new an answer must be to end a usage limit whose own time is unknown.
const recentMilliseconds = 10 * 60 * 1000

// changedFrom returns the readings that differ from those of before.
func (held readings) changedFrom(before readings) []store.Reading {
	var changed []store.Reading
	for name, r := range held {
		if before[name] != r {
			changed = append(changed, r)
		}
	}
	return changed
}

// Observe stores readings that came from elsewhere than a log.
func (x *Index) Observe(home string, windows ...wire.Window) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.open(); err != nil {
		return err
	}
	current := maps.Clone(x.readings)
	current.offer(home, windows, time.Now())
	_, err := x.db.Import(func(im *store.Import) error { return im.PutReadings(current.changedFrom(x.readings)) })
	if err == nil {
		x.readings = current
	}
	return err
}

// Allowances gives accounts the vendors' readings that still hold.
func (x *Index) Allowances(accounts []wire.Account, now time.Time) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, err := os.Stat(x.path); err != nil {
		return nil // Nothing has ever been read.
	}
	if err := x.open(); err != nil {
		return err
	}
	byName := func(a, b store.Reading) int {
		return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.Minutes, b.Minutes))
	}
	for _, r := range slices.SortedFunc(maps.Values(x.readings), byName) {
		i := slices.IndexFunc(accounts, func(a wire.Account) bool { return a.Home == r.Home })
		reset := time.UnixMilli(r.ResetsAt).UTC()
		isAnswer := r.Family == agents.UsageLimit && r.ResetsAt <= r.ObservedAt
		switch {
		case i < 0 || isAnswer || !reset.After(now):
		case r.Family == agents.UsageLimit:
			accounts[i].WallUntil = &reset
		default:
			accounts[i].Windows = append(accounts[i].Windows, wire.Window{
				Limit: r.Family, Minutes: r.Minutes, Percent: r.Percent, ResetsAt: reset,
				ObservedAt: time.UnixMilli(min(r.ObservedAt, now.UnixMilli())).UTC(),
			})
		}
	}
	return nil
}
