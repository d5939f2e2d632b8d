package wire

import "time"

// Tokens are counts. Input includes both cache figures, and Output includes Reasoning.
type Tokens struct {
	Input       int64 `json:"input"`
	CachedInput int64 `json:"cached_input"`
	CacheWrite  int64 `json:"cache_write"`
	Output      int64 `json:"output"`
	Reasoning   int64 `json:"reasoning"`
	Total       int64 `json:"total"`
}

// Add adds other to t.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.CachedInput += other.CachedInput
	t.CacheWrite += other.CacheWrite
	t.Output += other.Output
	t.Reasoning += other.Reasoning
	t.Total += other.Total
}

// Coverage says how far counts can be trusted.
type Coverage string

// The coverages.
const (
	Measured    Coverage = "measured"
	Partial     Coverage = "partial" // Some lines or files could not be read.
	NotMeasured Coverage = "unavailable"
)

// UsageRequest asks for a report.
type UsageRequest struct {
	Range string `json:"range"` // day, week, month or all, ending today.
	Zone  string `json:"zone"`  // A time zone's name; by default the machine's.
	// Homes are config folders to read as well, by agent.
	Homes map[string]string `json:"homes"`
	// SignIns has the agents asked whether they are signed in, which may take some seconds.
	SignIns bool `json:"sign_ins"`
}

// Usage is what the agents have used.
type Usage struct {
	Range    string   `json:"range"`
	Verdict  string   `json:"verdict"`
	Coverage Coverage `json:"coverage"`
	Totals   Tokens   `json:"totals"`
	// EstimatedCost is in US dollars, for the priced tokens alone. It is nil if none is priced.
	EstimatedCost  *float64     `json:"estimated_cost"`
	UnpricedTokens int64        `json:"unpriced_tokens"`
	Prices         []ModelPrice `json:"prices"` // Of Models, and then of any other that has an entered price.
	PriceTable     PriceTable   `json:"price_table"`
	Days           []Period     `json:"days"`  // Only those with any use.
	Hours          []Period     `json:"hours"` // For the range day.
	Models         []Share      `json:"models"`
	Workspaces     []Share      `json:"workspaces"`
	Sessions       []Share      `json:"sessions"`
	Accounts       []Account    `json:"accounts"`
	Problem        string       `json:"problem"` // Why agents.toml does not apply.
}

// Period is a day or an hour, in local time.
type Period struct {
	Date string `json:"date"` // 2006-01-02, or 2006-01-02T15.
	Tokens
	Models map[string]int64 `json:"models"`
}

// Share is one model's, workspace's or session's part of the totals.
type Share struct {
	Name string `json:"name"`
	Tokens
}

// WarningPercent is how much of an allowance is used before the owner is warned.
const WarningPercent = 85

// Account is one login of one agent.
type Account struct {
	// ID is the agent's name, such as codex. A named login adds a slash and its name, as in
	// codex/work. A login in another folder adds a colon and that path.
	ID        string   `json:"id"`
	Agent     string   `json:"agent"`
	Title     string   `json:"title"`
	Home      string   `json:"home"`
	Installed bool     `json:"installed"`
	SignedOut bool     `json:"signed_out"` // As its agent last said; false if it was never asked.
	Coverage  Coverage `json:"coverage"`
	Totals    *Tokens  `json:"totals"`  // Nil if unknown.
	Windows   []Window `json:"windows"` // Those that have been read, and have not reset since.
	// WallUntil is when the account's usage limit ends. It is nil unless the account has hit one.
	WallUntil *time.Time `json:"wall_until"`
}

// Window is a vendor's reading of an allowance.
type Window struct {
	Limit      string    `json:"limit"` // The vendor's name for the family.
	Minutes    int       `json:"minutes"`
	Percent    float64   `json:"percent"`
	ResetsAt   time.Time `json:"resets_at"`
	ObservedAt time.Time `json:"observed_at"`
}

// Fullest returns the window that is nearest its limit.
func (a Account) Fullest() (fullest Window, found bool) {
	for _, w := range a.Windows {
		if !found || w.Percent > fullest.Percent {
			fullest = w
			found = true
		}
	}
	return fullest, found
}

// RunsOut returns when the window fills at its average pace so far, if that is before it resets.
func (w Window) RunsOut() (time.Time, bool) {
	elapsed := w.ObservedAt.Sub(w.ResetsAt.Add(-time.Duration(w.Minutes) * time.Minute))
	left := float64(elapsed) * (100 - w.Percent) / w.Percent
	if w.Percent <= 0 || elapsed <= 0 || left >= float64(w.ResetsAt.Sub(w.ObservedAt)) {
		return time.Time{}, false
	}
	return w.ObservedAt.Add(time.Duration(left)), true
}
