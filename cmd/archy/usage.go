package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// callersUsageRequest asks for a report in this process's time zone, with the config folders that it names.
func callersUsageRequest() wire.UsageRequest {
	request := wire.UsageRequest{Zone: strings.TrimPrefix(os.Getenv("TZ"), ":"), Homes: map[string]string{}}
	for _, agent := range agents.BuiltIn() {
		named := os.Getenv(agent.HomeVariable)
		if home, err := filepath.Abs(named); err == nil && named != "" {
			request.Homes[agent.Name] = home
		}
	}
	return request
}

func (a *app) usageCommand() *cobra.Command {
	request := callersUsageRequest()
	cmd := &cobra.Command{Use: "usage", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&request.Range, "range", "all", "day, week, month or all")
	by := cmd.Flags().String("by", "day", "the table's rows: day, model, workspace or session")
	asCSV := cmd.Flags().Bool("csv", false, "print the table as CSV")
	refresh := cmd.Flags().Bool("refresh", false, "first ask Codex's vendor how much allowance is left")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *refresh {
			if err := a.client.RefreshAllowances(cmd.Context()); err != nil {
				return err
			}
		}
		usage, err := a.client.Usage(cmd.Context(), request)
		if err != nil {
			return err
		}
		var days []wire.Share
		for _, day := range usage.Days {
			days = append(days, wire.Share{Name: day.Date, Tokens: day.Tokens})
		}
		tables := map[string][]wire.Share{
			"day": days, "model": usage.Models, "workspace": usage.Workspaces, "session": usage.Sessions,
		}
		shares, known := tables[*by]
		switch {
		case !known:
			return wire.Errorf(wire.Invalid, "%q is not a way to group. Use day, model, workspace or session.", *by)
		case *asCSV && a.json:
			return wire.Errorf(wire.Invalid, "Choose one of --csv and --json.")
		case *asCSV:
			inFull := func(n int64) string { return strconv.FormatInt(n, 10) }
			return csv.NewWriter(os.Stdout).WriteAll(tokenRows(*by, shares, inFull, inertCell))
		case usage.Problem != "":
			fmt.Fprintln(os.Stderr, "archy:", usage.Problem)
		}
		if a.json {
			return a.print(usage, "")
		}
		return a.print(usage, usageText(usage, *by, shares))
	}
	return cmd
}

// inertCell keeps a spreadsheet from running a name as a formula.
func inertCell(name string) string {
	if strings.IndexAny(name, "=+-@\t\r") == 0 {
		return "'" + name
	}
	return name
}

func tokenRows(heading string, shares []wire.Share, number func(int64) string, name func(string) string) [][]string {
	rows := [][]string{{heading, "input", "cached_input", "cache_write", "output", "reasoning", "total"}}
	for _, s := range shares {
		row := []string{name(s.Name)}
		for _, count := range []int64{s.Input, s.CachedInput, s.CacheWrite, s.Output, s.Reasoning, s.Total} {
			row = append(row, number(count))
		}
		rows = append(rows, row)
	}
	return rows
}

func usageText(usage wire.Usage, by string, shares []wire.Share) string {
	parts := []string{paragraph(usage.Verdict), accountTable(usage.Accounts)}
	if usage.Coverage == wire.NotMeasured {
		return strings.Join(append(parts, words.Coverage(usage.Coverage)+"."), "\n\n")
	}
	home, _ := os.UserHomeDir()
	shortName := func(name string) string { return shorten(words.Path(name, home), 28, 27) }
	total := wire.Share{Name: "Total", Tokens: usage.Totals}
	rows := tokenRows(by, append(shares, total), words.Tokens, shortName)
	rows[0] = []string{strings.ToUpper(by), "INPUT", "CACHED", "STORED", "OUTPUT", "THOUGHT", "TOTAL"}
	cost, caveat := words.Cost(usage)
	notes := fmt.Sprintf("%s tokens. INPUT includes what was read from the cache and stored in it, "+
		"and OUTPUT includes THOUGHT. %s. Cost: %s. %s.",
		humanize.Comma(usage.Totals.Total), words.Coverage(usage.Coverage), cost, caveat)
	parts = append(parts, table(rows), paragraph(notes), paragraph(priceNotes(usage)))
	return strings.Join(parts, "\n\n")
}

func priceNotes(usage wire.Usage) string {
	var unpriced []string
	for _, model := range usage.Prices {
		if model.Price == nil {
			unpriced = append(unpriced, plain(model.Model))
		}
	}
	notes := words.PriceTable(usage.PriceTable)
	if unpriced != nil {
		notes += " There is none for " + strings.Join(unpriced, ", ") + "; `archy price set` enters one."
	}
	return notes
}

func accountTable(accounts []wire.Account) string {
	rows, now := [][]string{{"ACCOUNT", "WINDOW", "USED", ""}}, time.Now()
	for _, account := range accounts {
		if account.SignedOut {
			rows = append(rows, []string{account.ID, unknown, unknown, "Signed out."})
		}
		if account.WallUntil != nil {
			wait := words.Until(*account.WallUntil, now)
			rows = append(rows, []string{account.ID, unknown, unknown, "At its limit for " + wait + "."})
		}
		for _, w := range account.Windows {
			used := fmt.Sprintf("%.0f%%", w.Percent)
			rows = append(rows, []string{account.ID, words.WindowName(w), used, words.Pace(w, now)})
		}
		if rows[len(rows)-1][0] != account.ID {
			why := "Not installed."
			if account.Installed {
				why = "No reading."
			}
			rows = append(rows, []string{account.ID, unknown, unknown, why})
		}
	}
	return wrapped(rows)
}

func (a *app) accountCommand() *cobra.Command {
	list := func(cmd *cobra.Command, err error) error {
		if err != nil {
			return err
		}
		usage, err := a.client.Usage(cmd.Context(), wire.UsageRequest{SignIns: true})
		if err != nil {
			return err
		}
		return a.print(usage.Accounts, accountTable(usage.Accounts))
	}
	remove := &cobra.Command{Use: "remove AGENT/NAME", Args: cobra.ExactArgs(1)}
	yes := remove.Flags().BoolP("yes", "y", false, "do not ask")
	remove.RunE = func(cmd *cobra.Command, args []string) error {
		usage, err := a.client.Usage(cmd.Context(), wire.UsageRequest{})
		// The helper explains an id that is no named login.
		if err != nil {
			return err
		}
		exists := slices.ContainsFunc(usage.Accounts, func(a wire.Account) bool { return a.ID == args[0] })
		named := exists && strings.Contains(args[0], "/")
		question := "This deletes the sign-in and conversations of " + plain(args[0]) + ". Remove it?"
		if named && !*yes && !confirm(question) {
			return wire.Errorf(wire.Conflict, "The account is kept. "+
				"Add --yes to delete its sign-in and conversations without being asked.")
		}
		return list(cmd, a.client.RemoveAccount(cmd.Context(), args[0]))
	}
	return group(
		"account",
		"Keep several logins of an agent",
		remove,
		&cobra.Command{
			Use:  "list",
			Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return list(cmd, nil) },
		},
		&cobra.Command{
			Use:  "add AGENT/NAME",
			Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				err := list(cmd, a.client.AddAccount(cmd.Context(), args[0]))
				if err == nil && !a.json {
					fmt.Printf("\nNext, sign it in: archy account login %s\n", args[0])
				}
				return err
			},
		},
		&cobra.Command{
			Use:  "login ACCOUNT",
			Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				session, err := a.client.StartAgent(cmd.Context(), wire.NewAgent{Account: args[0], SignIn: true})
				if err != nil {
					return err
				}
				return a.enter(cmd.Context(), session.ID)
			},
		},
	)
}

// attentionCommands belong under `agent`.
func (a *app) attentionCommands() []*cobra.Command {
	var to string
	handoff := a.onSession("handoff ID", func(ctx context.Context, s wire.Session) error {
		return a.show(ctx, s.ID, a.client.Handoff(ctx, s.ID, to))
	})
	handoff.Flags().StringVar(&to, "to", "", "the `ACCOUNT` that takes over (default: the next available)")
	return []*cobra.Command{
		handoff,
		a.onSession("resume ID", func(ctx context.Context, s wire.Session) error {
			if _, err := a.client.ResumeConversation(ctx, s.ID); err != nil {
				return err
			}
			return a.enter(ctx, s.ID)
		}),
		{Use: "next", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			sessions, err := a.client.Sessions(cmd.Context())
			if i := slices.IndexFunc(sessions, wire.Session.NeedsOwner); i >= 0 {
				return a.enter(cmd.Context(), sessions[i].ID)
			}
			if err != nil {
				return err
			}
			return wire.Errorf(wire.NotFound, "No agent needs you.")
		}},
		{
			Use:  "consent [QUESTION yes|no]",
			Args: cobra.MaximumNArgs(2),
			RunE: func(cmd *cobra.Command, args []string) error { return a.consent(cmd.Context(), args) },
		},
	}
}

func (a *app) consent(ctx context.Context, args []string) error {
	if len(args) > 0 && (len(args) != 2 || args[1] != "yes" && args[1] != "no") {
		return wire.Errorf(wire.Invalid, "Give a question and yes or no, as in `archy agent consent hooks yes`.")
	} else if len(args) > 0 {
		if err := a.client.Consent(ctx, args[0], args[1] == "yes"); err != nil {
			return err
		}
	}
	settings, err := a.client.Settings(ctx)
	if err != nil {
		return err
	}
	rows := [][]string{{"QUESTION", "ANSWER", ""}}
	for _, q := range wire.Questions {
		yes, answered := settings.Consents[q.Value]
		answer := "not asked"
		if yes {
			answer = "yes"
		} else if answered {
			answer = "no"
		}
		rows = append(rows, []string{q.Value, answer, q.Title + ". " + q.Detail})
	}
	return a.print(settings.Consents, wrapped(rows))
}
