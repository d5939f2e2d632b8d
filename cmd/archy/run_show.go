package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

// runReport is the rows that describe one run: a label, and one value to a row.
type runReport struct {
	wire.Run
	rows [][]string
}

func (a *app) printRun(r wire.Run, err error) error {
	if err != nil {
		return err
	}
	report := runReport{Run: r}
	report.addTerms()
	report.addProgress()
	switch {
	case r.State == wire.RunReview:
		report.addCheckpoint(r.Checkpoints[len(r.Checkpoints)-1])
	case r.State == wire.RunHeld:
		report.addCure()
	case r.State.Open():
		report.add("Next", "archy run watch "+r.ID, "archy run wait "+r.ID)
	case r.RevertedBy != "":
		report.add("Revert", "archy run show "+r.RevertedBy)
	case r.Landed != nil:
		report.add("Undo", "archy run revert "+r.ID)
	}
	return a.print(r, wrapped(report.rows))
}

// add leaves out the values that are empty.
func (r *runReport) add(label string, values ...string) {
	for _, value := range values {
		value = strings.TrimSpace(words.LogLine(value))
		if value != "" {
			r.rows = append(r.rows, []string{label, value})
			label = ""
		}
	}
}

func (r *runReport) addTerms() {
	home, _ := os.UserHomeDir() // Without it, paths are written in full.
	phases := each(r.Track, func(s wire.Station) string {
		return s.Phase + " (" + strings.ToLower(words.Station(r.Run, s).Text) + ")"
	})
	r.add("ID", r.ID)
	r.add("Goal", r.Goal)
	r.add("State", string(r.State), r.Reason)
	r.add("Phases", strings.Join(phases, ", "))
	r.add("Repository", words.Path(r.Workspace, home)+", on "+r.Charter.Trunk)
	if !r.Pruned {
		r.add("Worktree", words.Path(r.Charter.Worktree, home))
	}
	r.add("Scope", strings.Join(r.Charter.Scope, ", "))
	r.add("Prepare", r.Charter.Prepare)
	r.add("Check", cmp.Or(r.Charter.Check, "None, so the change is untested"))
	r.add("Agents", strings.Join(r.Charter.Chain(), ", "))
	if r.Charter.Unconfined {
		r.add("Sandbox", words.Unconfined)
	}
}

func (r *runReport) addProgress() {
	r.add("Criteria", each(r.Criteria, func(c wire.Criterion) string { return c.ID + ": " + c.Text })...)
	r.add("Tasks", each(r.Tasks, func(t wire.Task) string { return t.ID + " (" + t.State + "): " + t.Title })...)
	r.add("Attempts", each(r.Attempts, func(a wire.Attempt) string {
		return words.Attempt(a) + ": " + cmp.Or(string(a.Outcome), "running")
	})...)
	if slices.ContainsFunc(r.Spending, func(s wire.Spending) bool { return s.Tokens != nil }) {
		r.add("Tokens", each(r.Spending, func(s wire.Spending) string {
			return cmp.Or(s.Phase, "in all") + ": " + words.Spending(s)
		})...)
	} else if len(r.Spending) > 0 {
		r.add("Tokens", "Unknown")
	}
	if r.Policy.Version > 0 {
		r.add("Policy", words.Policy(r.Policy))
	}
	if len(r.Spending) > 0 && r.State.Open() {
		r.add("Gates", words.Gate(r.Attempts))
	}
	if n := len(r.Timeline); n > 0 && strings.HasPrefix(r.Timeline[n-1].Text, "Resumed. ") {
		r.add("Latest", r.Timeline[n-1].Text)
	}
}

func (r *runReport) howToRead(evidence wire.Evidence) string {
	return fmt.Sprintf("archy run evidence %s %.12s  # %s", r.ID, evidence.Digest, evidence.Name)
}

func (r *runReport) addCheckpoint(c wire.Checkpoint) {
	readable := c.Evidence
	if last := r.Attempts[len(r.Attempts)-1]; last.Condition != "" && last.Log != nil && last.Phase == c.Phase {
		readable = append(slices.Clone(readable), *last.Log)
	}
	r.add("Summary", c.Submission.Summary)
	r.add("Checks", each(c.Checks, func(v wire.Verdict) string { return string(v.Result) + ": " + v.Name })...)
	r.add("Findings", each(c.Submission.Findings, func(f wire.Concern) string {
		return f.ID + " (" + f.Severity + "): " + f.Text
	})...)
	r.add("Read", each(readable, r.howToRead)...)
	r.add("Decide",
		fmt.Sprintf("archy run approve %s %.12s", r.ID, c.Digest),
		fmt.Sprintf("archy run request-changes %s %.12s REASON", r.ID, c.Digest))
}

// addCure says what lets a held run go on.
func (r *runReport) addCure() {
	resume := "archy run resume " + r.ID
	switch {
	case r.Checkout != nil:
		r.add("In the way", r.Checkout.Paths...)
		r.add("Next", "archy run shell "+r.ID+"  # a terminal in your checkout", resume)
	case len(r.Strays) > 0:
		r.add("Next", resume+" --discard | --scope PATH")
	default:
		if last := len(r.Attempts) - 1; last >= 0 && r.Attempts[last].Log != nil {
			r.add("Read", r.howToRead(*r.Attempts[last].Log))
		}
		r.add("Next", resume+" [ANSWER OR HINT] [--check COMMAND]")
	}
}

func each[T any](items []T, write func(T) string) []string {
	var lines []string
	for _, item := range items {
		lines = append(lines, write(item))
	}
	return lines
}
