package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

const finishedListed = 10

func headline(goal string) string { return shorten(words.LogLine(goal), 200, 0) }

func (a *app) runReports() []*cobra.Command {
	report := func(use string, do func(ctx context.Context, id string) error) *cobra.Command {
		return a.onRun(use, cobra.ExactArgs(1), func(ctx context.Context, id string, _ []string) error {
			return do(ctx, id)
		})
	}
	var all, rescan, takeover bool

	list := &cobra.Command{Use: "list", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return a.listRuns(cmd.Context(), all || a.json)
	}}
	list.Flags().BoolVar(&all, "all", false, "list every finished run, as --json does")

	graph := report("graph ID", func(ctx context.Context, id string) error {
		return a.printGraph(a.client.RunGraph(ctx, id, rescan, all))
	})
	graph.Flags().BoolVar(&rescan, "rescan", false, "read the source again")
	graph.Flags().BoolVar(&all, "all", false, "go beyond two hops")

	watch := report("watch ID", func(ctx context.Context, id string) error { return a.watchRun(ctx, id, takeover) })
	watch.Flags().BoolVar(&takeover, "takeover", false, "take the view from the terminal that has it")

	return []*cobra.Command{
		list, graph, watch,
		report("shell ID", a.runShell),
		report("show ID", func(ctx context.Context, id string) error { return a.printRun(a.client.Run(ctx, id)) }),
		report("log ID", func(ctx context.Context, id string) error { return a.printTimeline(a.client.Run(ctx, id)) }),
		report("diff ID", func(ctx context.Context, id string) error { return a.printEvidence(ctx, id, "") }),
		report("diagnose ID", func(ctx context.Context, id string) error {
			return a.printDiagnosis(a.client.DiagnoseRun(ctx, id))
		}),
		a.onRun("evidence ID NAME", cobra.ExactArgs(2), func(ctx context.Context, id string, rest []string) error {
			return a.printEvidence(ctx, id, rest[0])
		}),
	}
}

func (a *app) listRuns(ctx context.Context, all bool) error {
	finished := finishedListed
	if all {
		finished = -1
	}
	list, err := a.client.Runs(ctx, finished)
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
		changed := words.Ago(r.UpdatedAt, time.Now())
		rows = append(rows, []string{r.ID, string(r.State), r.Phase, changed, headline(r.Goal)})
	}
	if !all && list.Finished > finishedListed {
		notes += fmt.Sprintf("\n\n--all adds %d older ones.", list.Finished-finishedListed)
	}
	return a.print(list.Runs, wrapped(rows)+notes)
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

// printEvidence prints the newest evidence of a name or digest. With no name it prints the change as it now stands.
func (a *app) printEvidence(ctx context.Context, id, name string) error {
	digest, err := a.findEvidence(ctx, id, name)
	if err != nil {
		return err
	}
	text, err := a.client.RunEvidence(ctx, id, digest)
	if err != nil {
		return err
	}
	if onTerminal() {
		text = words.Printable(text)
	}
	return a.print(map[string]string{"digest": digest, "text": text}, strings.TrimSuffix(text, "\n"))
}

func (a *app) findEvidence(ctx context.Context, id, name string) (digest string, _ error) {
	if name == "" {
		return "", nil
	}
	r, err := a.client.Run(ctx, id)
	if err != nil {
		return "", err
	}
	var known []wire.Evidence
	for _, attempt := range r.Attempts {
		if attempt.Log != nil {
			known = append(known, *attempt.Log)
		}
	}
	for _, c := range r.Checkpoints {
		known = append(known, c.Evidence...)
	}
	for _, evidence := range slices.Backward(known) {
		if strings.HasSuffix("/"+evidence.Name, "/"+name) || strings.HasPrefix(evidence.Digest, name) {
			return evidence.Digest, nil
		}
	}
	return "", wire.Errorf(wire.NotFound,
		"The run has no evidence called %q. `archy run show --json` lists it all.", name)
}

func (a *app) printGraph(graph wire.SourceGraph, err error) error {
	if err != nil {
		return err
	}
	rows := [][]string{{"SOURCE", "MARK", "IMPORTS"}}
	for _, node := range graph.Nodes {
		mark := cmp.Or(words.Mark(node), unknown)
		imports := cmp.Or(strings.Join(node.Imports, ", "), unknown)
		rows = append(rows, []string{node.Path, mark, imports})
	}
	return a.print(graph, wrapped(rows)+"\n\n"+words.Graph(graph, time.Now()))
}

func (a *app) printDiagnosis(d wire.RunDiagnosis, err error) error {
	if err != nil {
		return err
	}
	size := words.Bytes(d.Bytes)
	if !d.Complete {
		size = "At least " + size
	}
	rows := [][]string{
		{"Ledger", fmt.Sprintf("%d events read", d.Events)},
		{"Problems", cmp.Or(strings.Join(d.Problems, " "), "None")},
		{"Disk", fmt.Sprintf("%s in %d files; %s free", size, d.Files, words.Bytes(d.FreeBytes))},
	}
	for _, file := range d.Largest {
		rows = append(rows, []string{words.Bytes(file.Bytes), file.Path})
	}
	return a.print(d, table(rows))
}

func (a *app) watchRun(ctx context.Context, id string, takeover bool) error {
	r, err := a.client.Run(ctx, id)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(r.Attempts, func(a wire.Attempt) bool { return a.Outcome == "" })
	if i < 0 {
		return wire.Errorf(wire.Conflict, "Nothing is running: the run is %s. %s", r.State, r.Reason)
	}
	session, err := a.client.Session(ctx, r.Attempts[i].Session)
	if err != nil {
		return err
	}
	return a.resume(ctx, session, takeover)
}

// runShell starts a session where the owner can mend a run, and attaches to it if there is a terminal.
func (a *app) runShell(ctx context.Context, id string) error {
	r, err := a.client.Run(ctx, id)
	if err != nil {
		return err
	}
	session, err := a.client.Create(ctx, wire.NewSession{Dir: r.MendIn()})
	if err != nil {
		return err
	}
	if a.json || !onTerminal() {
		return a.print(session, "The session "+session.ID+" is in "+plain(session.Workspace)+".")
	}
	return a.resume(ctx, session, false)
}
