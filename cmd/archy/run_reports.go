package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/words"
)

const finishedListed = 10

func headline(goal string) string { return shorten(words.LogLine(goal), 200, 0) }

func (a *app) runReports() []*cobra.Command {
	var all, rescan, takeover bool
	list := &cobra.Command{Use: "list", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return a.listRuns(cmd.Context(), all || a.json) }}
	list.Flags().BoolVar(&all, "all", false, "list every finished run, as --json does")
	one := cobra.ExactArgs(1)
	graph := a.onRun("graph ID", one, func(ctx context.Context, id string, _ []string) error {
		return a.printGraph(a.client.RunGraph(ctx, id, rescan, all))
	})
	graph.Flags().BoolVar(&rescan, "rescan", false, "read the source again")
	graph.Flags().BoolVar(&all, "all", false, "go beyond two hops")
	watch := a.onRun("watch ID", one, func(ctx context.Context, id string, _ []string) error { return a.watchRun(ctx, id, takeover) })
	watch.Flags().BoolVar(&takeover, "takeover", false, "take the view from the terminal that has it")
	return []*cobra.Command{
		list, graph, watch,
		a.onRun("show ID", one, func(ctx context.Context, id string, _ []string) error { return a.printRun(a.client.Run(ctx, id)) }),
		a.onRun("log ID", one, func(ctx context.Context, id string, _ []string) error { return a.printTimeline(a.client.Run(ctx, id)) }),
		a.onRun("diff ID", one, func(ctx context.Context, id string, _ []string) error { return a.printEvidence(ctx, id, "") }),
		a.onRun("evidence ID NAME", cobra.ExactArgs(2), func(ctx context.Context, id string, rest []string) error { return a.printEvidence(ctx, id, rest[0]) }),
		a.onRun("diagnose ID", one, func(ctx context.Context, id string, _ []string) error {
			return a.printDiagnosis(a.client.DiagnoseRun(ctx, id))
		}),
	}
}

func (a *app) listRuns(ctx context.Context, all bool) error {
	list, err := a.client.Runs(ctx, map[bool]int{true: -1, false: finishedListed}[all])
	if err != nil {
		return err
	} else if len(list.Runs) == 0 {
		return a.print(list.Runs, "No runs yet. `archy run start` gives an agent a goal.")
	}
	rows, notes := [][]string{{"ID", "STATE", "PHASE", "CHANGED", "GOAL"}}, ""
	for _, r := range list.Runs {
		if r.NeedsYou {
			r.State, notes = r.State+"*", "\n\n* needs you"
		}
		rows = append(rows, []string{r.ID, string(r.State), r.Phase, words.Ago(r.UpdatedAt, time.Now()), headline(r.Goal)})
	}
	if !all && list.Finished > finishedListed {
		notes += fmt.Sprintf("\n\n--all adds %d older ones.", list.Finished-finishedListed)
	}
	return a.print(list.Runs, wrapped(rows)+notes)
}

func (a *app) printRun(r wire.Run, err error) error {
	if err != nil {
		return err
	}
	home, _ := os.UserHomeDir()
	var rows [][]string
	add := func(label string, values ...string) {
		for _, value := range values {
			if value = strings.TrimSpace(words.LogLine(value)); value != "" {
				rows, label = append(rows, []string{label, value}), ""
			}
		}
	}
	add("ID", r.ID)
	add("Goal", r.Goal)
	add("State", string(r.State), r.Reason)
	add("Phases", strings.Join(each(r.Track, func(s wire.Station) string { return s.Phase + " (" + s.State + ")" }), ", "))
	add("Repository", words.Path(r.Workspace, home)+", on "+r.Charter.Trunk)
	if !r.Pruned {
		add("Worktree", words.Path(r.Charter.Worktree, home))
	}
	add("Scope", strings.Join(r.Charter.Scope, ", "))
	add("Check", cmp.Or(r.Charter.Check, "None, so the change is untested"))
	add("Prepare", r.Charter.Prepare)
	add("Agents", strings.Join(r.Charter.Chain(), ", "))
	if r.Charter.Unconfined {
		add("Sandbox", words.Unconfined)
	}
	add("Criteria", each(r.Criteria, func(c wire.Criterion) string { return c.ID + ": " + c.Text })...)
	add("Tasks", each(r.Tasks, func(t wire.Task) string { return t.ID + " (" + t.State + "): " + t.Title })...)
	add("Attempts", each(r.Attempts, func(a wire.Attempt) string { return words.Attempt(a) + ": " + cmp.Or(string(a.Outcome), "running") })...)
	if slices.ContainsFunc(r.Spending, func(s wire.Spending) bool { return s.Tokens != nil }) {
		add("Tokens", each(r.Spending, func(s wire.Spending) string { return cmp.Or(s.Phase, "in all") + ": " + words.Spending(s) })...)
	} else if len(r.Spending) > 0 {
		add("Tokens", "Unknown")
	}
	if r.Policy.Version > 0 {
		add("Policy", words.Policy(r.Policy))
	}
	if len(r.Spending) > 0 && r.State.Open() {
		add("Gates", words.Gate(r.Attempts))
	}
	if last := len(r.Attempts) - 1; r.State == wire.RunHeld && last >= 0 && r.Attempts[last].Log != nil {
		add("Read", fmt.Sprintf("archy run evidence %s %.12s  # %s", r.ID, r.Attempts[last].Log.Digest, r.Attempts[last].Log.Name))
	}
	if n := len(r.Timeline); n > 0 && strings.HasPrefix(r.Timeline[n-1].Text, "Resumed. ") {
		add("Latest", r.Timeline[n-1].Text)
	}
	if r.State == wire.RunReview {
		c := r.Checkpoints[len(r.Checkpoints)-1]
		add("Summary", c.Submission.Summary)
		add("Checks", each(c.Checks, func(v wire.Verdict) string { return string(v.Result) + ": " + v.Name })...)
		add("Findings", each(c.Submission.Findings, func(f wire.Concern) string { return f.ID + " (" + f.Severity + "): " + f.Text })...)
		add("Read", each(c.Evidence, func(e wire.Evidence) string {
			return fmt.Sprintf("archy run evidence %s %.12s  # %s", r.ID, e.Digest, e.Name)
		})...)
		add("Decide", fmt.Sprintf("archy run approve %s %.12s", r.ID, c.Digest), fmt.Sprintf("archy run request-changes %s %.12s REASON", r.ID, c.Digest))
	} else if r.State == wire.RunHeld {
		add("Next", "archy run resume "+r.ID+map[bool]string{true: " --discard | --scope PATH", false: " [ANSWER OR HINT] [--check COMMAND]"}[len(r.Strays) > 0])
	} else if r.State.Open() {
		add("Next", "archy run watch "+r.ID, "archy run wait "+r.ID)
	}
	return a.print(r, wrapped(rows))
}

func each[T any](items []T, write func(T) string) (lines []string) {
	for _, item := range items {
		lines = append(lines, write(item))
	}
	return lines
}

func (a *app) printTimeline(r wire.Run, err error) error {
	if err != nil {
		return err
	}
	var rows [][]string
	for _, moment := range r.Timeline {
		rows = append(rows, []string{moment.At.Local().Format("2 Jan 15:04:05"), words.LogLine(moment.Text)})
	}
	return a.print(r.Timeline, wrapped(rows))
}

// printEvidence finds the newest evidence of a name or digest. With no name it prints the change as it now stands.
func (a *app) printEvidence(ctx context.Context, id, name string) error {
	r, err := a.client.Run(ctx, id)
	var known []wire.Evidence
	for _, attempt := range r.Attempts {
		if attempt.Log != nil {
			known = append(known, *attempt.Log)
		}
	}
	for _, c := range r.Checkpoints {
		known = append(known, c.Evidence...)
	}
	slices.Reverse(known)
	i := slices.IndexFunc(known, func(e wire.Evidence) bool {
		return strings.HasSuffix("/"+e.Name, "/"+name) || strings.HasPrefix(e.Digest, name)
	})
	digest := ""
	if name != "" && i >= 0 {
		digest = known[i].Digest
	} else if name != "" {
		return cmp.Or(err, wire.Errorf(wire.NotFound, "The run has no evidence called %q. `archy run show --json` lists it all.", name))
	}
	text, err := a.client.RunEvidence(ctx, id, digest)
	if err != nil {
		return err
	} else if onTerminal() {
		text = words.Printable(text)
	}
	return a.print(map[string]string{"digest": digest, "text": text}, strings.TrimSuffix(text, "\n"))
}

func (a *app) printGraph(graph wire.SourceGraph, err error) error {
	if err != nil {
		return err
	}
	rows := [][]string{{"SOURCE", "MARK", "IMPORTS"}}
	for _, node := range graph.Nodes {
		rows = append(rows, []string{node.Path, cmp.Or(words.Mark(node), unknown), cmp.Or(strings.Join(node.Imports, ", "), unknown)})
	}
	return a.print(graph, wrapped(rows)+"\n\n"+words.Graph(graph, time.Now()))
}

func (a *app) printDiagnosis(d wire.RunDiagnosis, err error) error {
	if err != nil {
		return err
	}
	rows := [][]string{
		{"Ledger", fmt.Sprintf("%d events read", d.Events)}, {"Problems", cmp.Or(strings.Join(d.Problems, " "), "None")},
		{"Disk", fmt.Sprintf("%s%s in %d files; %s free", map[bool]string{false: "At least "}[d.Complete], words.Bytes(d.Bytes), d.Files, words.Bytes(d.FreeBytes))},
	}
	for _, file := range d.Largest {
		rows = append(rows, []string{words.Bytes(file.Bytes), file.Path})
	}
	return a.print(d, table(rows))
}

func (a *app) watchRun(ctx context.Context, id string, takeover bool) error {
	r, err := a.client.Run(ctx, id)
	i := slices.IndexFunc(r.Attempts, func(a wire.Attempt) bool { return a.Outcome == "" })
	if i < 0 {
		return cmp.Or(err, wire.Errorf(wire.Conflict, "Nothing is running: the run is %s. %s", r.State, r.Reason))
	}
	session, err := a.client.Session(ctx, r.Attempts[i].Session)
	if err != nil {
		return err
	}
	return a.resume(ctx, session, takeover)
}
