package web

import (
	"cmp"
	"fmt"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// shownShares is how many workspaces, sessions and models a ranking has.
const shownShares = 8

// usageReport is the Usage screen, ready to draw.
type usageReport struct {
	Verdict  string        `json:"verdict"`
	Gauges   []gauge       `json:"gauges"`
	Nothing  string        `json:"nothing"` // Why there are no figures, if there are none.
	Figures  []figure      `json:"figures"`
	Series   []string      `json:"series"`
	Columns  []chartColumn `json:"columns"`
	Rankings []ranking     `json:"rankings"`
}

type gauge struct {
	Name    string     `json:"name"`
	Percent *float64   `json:"percent"` // Nil if unknown.
	Detail  string     `json:"detail"`
	Tone    words.Tone `json:"tone"`
}

type figure struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Detail string `json:"detail"`
}

// chartColumn adds a column's total and values in words.
type chartColumn struct {
	words.Column
	Amount  string   `json:"amount"`
	Amounts []string `json:"amounts"`
}

type ranking struct {
	Title  string  `json:"title"`
	Shares []share `json:"shares"`
}

type share struct {
	Name    string  `json:"name"`
	Amount  string  `json:"amount"`
	Percent float64 `json:"percent"`
}

func (g *gateway) usage(c call) (any, error) {
	usage, err := g.helper.Usage(c.Context(), wire.UsageRequest{Range: cmp.Or(c.query("range"), "day")})
	if err != nil {
		return nil, err
	}
	node, err := g.helper.Node(c.Context())
	return reportOf(usage, node.Home, time.Now()), err
}

func reportOf(usage wire.Usage, home string, now time.Time) usageReport {
	report := usageReport{Verdict: usage.Verdict, Gauges: gaugesOf(usage.Accounts, now), Nothing: words.NoUsage(usage)}
	if report.Nothing != "" {
		return report
	}

	total := usage.Totals.Total
	cost, caveat := words.Cost(usage)
	report.Figures = []figure{
		{"Total", words.Tokens(total), words.Coverage(usage.Coverage)},
		{"Output", words.Tokens(usage.Totals.Output), "The rest is input"},
		{"Cost", cost, caveat},
	}
	report.Series = words.Series(usage, nil)
	for _, column := range words.Columns(usage, report.Series, now) {
		described := chartColumn{Column: column, Amount: words.Tokens(column.Total())}
		for _, value := range column.Values {
			described.Amounts = append(described.Amounts, words.Tokens(value))
		}
		report.Columns = append(report.Columns, described)
	}
	report.Rankings = []ranking{
		{"By workspace", sharesOf(usage.Workspaces, total, home)},
		{"By session", sharesOf(usage.Sessions, total, home)},
		{"By model", sharesOf(usage.Models, total, home)},
	}
	return report
}

func gaugesOf(accounts []wire.Account, now time.Time) []gauge {
	gauges := []gauge{}
	for _, account := range accounts {
		for _, w := range account.Windows {
			title := account.Title + ", " + words.WindowName(w)
			gauges = append(gauges, gauge{title, &w.Percent, words.Pace(w, now), words.WindowTone(w)})
		}
		if len(account.Windows) == 0 && account.Installed {
			gauges = append(gauges, gauge{account.Title, nil, "It has not said how much is left.", words.Neutral})
		}
	}
	return gauges
}

func sharesOf(all []wire.Share, total int64, home string) []share {
	shares := []share{}
	for _, s := range all[:min(len(all), shownShares)] {
		percent := 100 * float64(s.Total) / float64(total)
		amount := words.Dotted(words.Tokens(s.Total), fmt.Sprintf("%.0f %%", percent))
		shares = append(shares, share{words.Path(s.Name, home), amount, percent})
	}
	return shares
}

// listedAccount is a login that could be given work.
type listedAccount struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Obstacle string `json:"obstacle"` // Why it cannot take any now.
}

func (g *gateway) accounts(c call) (any, error) {
	usage, err := g.helper.Usage(c.Context(), wire.UsageRequest{Range: "day", SignIns: c.flag("sign_ins")})
	accounts := []listedAccount{}
	for _, account := range usage.Accounts {
		if account.Installed {
			accounts = append(accounts, listedAccount{account.ID, account.Title, words.Obstacle(account, time.Now())})
		}
	}
	return accounts, err
}
