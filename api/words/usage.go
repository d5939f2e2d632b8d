package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// Tokens writes a count in three figures or fewer.
func Tokens(n int64) string {
	size, unit := float64(n), 0
	for ; size >= 999.5 && unit < 4; unit++ {
		size /= 1000
	}
	return fmt.Sprintf("%.3g", size) + []string{"", "k", "M", "B", "T"}[unit]
}

// Until says how long it is to a time, rounded up to a minute.
func Until(then, now time.Time) string {
	switch minutes := int(max(then.Sub(now)+time.Minute-1, time.Minute) / time.Minute); {
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes < 48*60:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", minutes/60, minutes%60), " 0 min")
	default:
		return fmt.Sprintf("%d days", (minutes+12*60)/(24*60))
	}
}

// WindowName names an allowance by its length, and by its family unless that is the vendor's usual one.
func WindowName(w wire.Window) string {
	name := fmt.Sprintf("%d-hour", (w.Minutes+30)/60)
	if w.Minutes >= 24*60 {
		name = fmt.Sprintf("%d-day", (w.Minutes+12*60)/(24*60))
	}
	if w.Limit != "codex" && w.Limit != "claude" {
		name += " " + LogLine(w.Limit)
	}
	return name
}

// Pace says when a window resets, and whether it will last until then.
func Pace(w wire.Window, now time.Time) string {
	text := "Resets in " + Until(w.ResetsAt, now) + "."
	switch out, early := w.RunsOut(); {
	case w.Percent >= 100:
		return text
	case early && out.After(now):
		return text + " At this pace it runs out in " + Until(out, now) + "."
	case early:
		return text + " At its last pace it would have run out."
	}
	return text + " At this pace it will not run out."
}

// WindowTone warns of an allowance that is nearly used, or that will not last at its pace.
func WindowTone(w wire.Window) Tone {
	_, early := w.RunsOut()
	switch {
	case w.Percent >= 100:
		return Danger
	case w.Percent >= wire.WarningPercent || early:
		return Warning
	}
	return Success
}

// Obstacle says why an account cannot take work now, or is "".
func Obstacle(account wire.Account, now time.Time) string {
	switch {
	case account.WallUntil != nil:
		return "At its limit for " + Until(*account.WallUntil, now)
	case account.SignedOut:
		return "Signed out"
	}
	return ""
}

// NoUsage says why a report has no figures, or is "" if it has some.
func NoUsage(usage wire.Usage) string {
	switch {
	case usage.Coverage == wire.NotMeasured:
		return "No agent has written a log yet, so use is unknown. " +
			"It appears here after Codex or Claude Code first answers."
	case usage.Totals.Total == 0:
		return "Nothing was used in this range. " + Coverage(usage.Coverage) + "."
	}
	return ""
}

// Verdict says in one sentence how much allowance is left.
func Verdict(accounts []wire.Account, now time.Time) string {
	var walled, open []wire.Account
	for _, account := range accounts {
		if account.WallUntil != nil {
			walled = append(walled, account)
		} else if account.Installed || len(account.Windows) > 0 {
			open = append(open, account)
		}
	}
	slices.SortStableFunc(open, func(a, b wire.Account) int {
		x, _ := a.Fullest()
		y, _ := b.Fullest()
		return cmp.Or(cmp.Compare(y.Percent, x.Percent), cmp.Compare(len(b.Windows), len(a.Windows)))
	})
	var parts []string
	if walled != nil {
		first := slices.MinFunc(walled, func(a, b wire.Account) int { return a.WallUntil.Compare(*b.WallUntil) })
		if open == nil {
			wait := Until(*first.WallUntil, now)
			return "Every agent is at its limit, and " + first.Title + " is back first, in " + wait + "."
		}
		parts = append(parts, first.Title+" is at its limit for "+Until(*first.WallUntil, now))
	}
	if open != nil && len(open[0].Windows) > 0 {
		w, _ := open[0].Fullest()
		const used = "%s has used %.0f %% of its %s allowance, as read %s"
		parts = append(parts, fmt.Sprintf(used, open[0].Title, w.Percent, WindowName(w), Ago(w.ObservedAt, now)))
	}
	return cmp.Or(strings.Join(parts, ", and "), "No vendor has reported an allowance yet") + "."
}

// Cost writes the estimate, and says what it leaves out.
func Cost(u wire.Usage) (figure, caveat string) {
	switch {
	case u.EstimatedCost == nil:
		return "Unknown", "No model here has a price yet"
	case u.UnpricedTokens > 0:
		return "Over " + dollars(*u.EstimatedCost), "An estimate; " + Tokens(u.UnpricedTokens) + " tokens have no price"
	}
	return dollars(*u.EstimatedCost), "An estimate at API prices, not a bill"
}

func dollars(amount float64) string { return fmt.Sprintf("$%.2f", amount) }

// PriceTable says where the list prices come from, and how old they are.
func PriceTable(table wire.PriceTable) string {
	date, _ := time.Parse(time.DateOnly, table.Date)
	return fmt.Sprintf("List prices are from %s of %s, in US dollars for a million tokens.",
		table.Source, date.Format("2 January 2006"))
}

// ModelPrice writes what a model's use cost, and at what price.
func ModelPrice(m wire.ModelPrice) (cost, detail string) {
	if m.Price == nil {
		return "Unknown", "It has no price. Enter one."
	}
	source := "List price"
	switch m.Source {
	case wire.PriceEntered:
		source = "Your price"
	case wire.PriceInFile:
		source = "In agents.toml"
	}
	return dollars(*m.Cost), fmt.Sprintf("%s: $%g input, $%g output", source, *m.Price.Input, *m.Price.Output)
}

// Coverage explains how far the counts can be trusted.
func Coverage(c wire.Coverage) string {
	return map[wire.Coverage]string{
		wire.Measured:    "Measured from the agents' logs",
		wire.Partial:     "Partial: some log lines could not be read",
		wire.NotMeasured: "Unavailable: no log was found",
	}[c]
}

// Agent says what a session's agent is waiting for, and what can be done. It may be empty.
func Agent(s wire.Session, now time.Time) string {
	a := s.Agent
	switch {
	case a == nil:
		return ""
	case s.Resumable():
		return "Its " + a.Title + " conversation can be resumed."
	case a.AtLimit && a.Next != "":
		return a.Title + " is at its limit. It can hand off to " + a.Next + "."
	case a.AtLimit && a.NextAt != nil:
		wait := Until(*a.NextAt, now)
		return a.Title + " is at its limit, and no other agent is next in line. The first reset is in " + wait + "."
	case a.AtLimit:
		return a.Title + "'s limit has reset. Tell it to carry on."
	case a.Detail != "":
		return strings.TrimSpace(a.Detail + ". " + a.Warning)
	}
	return a.Warning
}
