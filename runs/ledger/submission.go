package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"archipelago-terminal/helper/wire"
)

// maxItems bounds each list of a submission.
const maxItems = 100

var plainID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,31}$`)

// Terms are what a submission is judged by.
type Terms struct {
	Needs    []string
	Criteria []wire.Criterion
	Scope    []string
}

// Terms returns those of the present phase.
func (r Run) Terms() Terms { return Terms{r.Present().Needs, r.Criteria, r.Charter.Scope} }

// Check says all that is wrong with a submission.
func (t Terms) Check(s wire.Submission) error {
	var faults []error
	fault := func(format string, args ...any) { faults = append(faults, fmt.Errorf(format, args...)) }
	needs := func(field string) bool { return slices.Contains(t.Needs, field) }
	list := func(field string, allowed bool, ids, texts []string) {
		if len(ids) > maxItems {
			fault("%s has over %d entries", field, maxItems)
			return
		} else if len(ids) > 0 && !allowed {
			fault("%s does not belong in this phase", field)
		}
		for i, id := range ids {
			if !plainID.MatchString(id) || slices.Index(ids, id) != i {
				fault("%s: the id %q must be unique, of up to 32 letters, digits and dashes", field, id)
			} else if strings.TrimSpace(texts[i]) == "" {
				fault("%s: %s has no text or title", field, id)
			}
		}
	}
	criterion := func(c wire.Criterion) (string, string) { return c.ID, c.Text }
	known, _ := split(t.Criteria, criterion)
	covers := func(field string, ids []string) {
		for _, id := range known {
			if needs(field) && !slices.Contains(ids, id) {
				fault("%s: nothing covers the criterion %s", field, id)
			}
		}
		for _, id := range ids {
			if len(known) > 0 && !slices.Contains(known, id) {
				fault("%s: %q is not a criterion", field, id)
			}
		}
	}

	if len(t.Needs) > 0 && strings.TrimSpace(s.Summary) == "" {
		fault("summary is missing")
	}
	for field, count := range map[string]int{"criteria": len(s.Criteria), "tests": len(s.Tests), "tasks": len(s.Tasks)} {
		if needs(field) && count == 0 {
			fault("%s is missing", field)
		}
	}
	ids, texts := split(s.Criteria, criterion)
	list("criteria", needs("criteria"), ids, texts)
	ids, texts = split(s.Tests, criterion)
	list("tests", needs("tests"), ids, texts)
	covers("tests", ids)
	ids, texts = split(s.Results, func(a wire.Assessment) (string, string) { return a.ID, a.Text })
	list("results", needs("results"), ids, texts)
	covers("results", ids)
	ids, texts = split(s.Findings, func(c wire.Concern) (string, string) { return c.ID, c.Text })
	list("findings", needs("findings"), ids, texts)
	ids, texts = split(s.Tasks, func(t wire.Task) (string, string) { return t.ID, t.Title })
	list("tasks", needs("tasks"), ids, texts)

	for _, a := range s.Results {
		if !slices.Contains([]wire.Result{wire.Met, wire.NotMet, wire.NotKnown}, a.Result) {
			fault("results: %s must be pass, fail or unknown", a.ID)
		} else if a.Result == wire.Met && a.Evidence == "" {
			fault("results: %s passes without an evidence file", a.ID)
		}
	}
	for _, f := range s.Findings {
		if !slices.Contains([]string{"low", "medium", "high", "critical"}, f.Severity) {
			fault("findings: the severity of %s must be low, medium, high or critical", f.ID)
		}
	}
	var served []string
	for _, task := range s.Tasks {
		served = append(served, task.Criteria...)
	}
	if covers("tasks", served); len(s.Tasks) <= maxItems {
		faults = append(faults, t.checkTasks(s.Tasks)...)
	}
	return errors.Join(faults...)
}

func split[T any](items []T, parts func(T) (string, string)) (ids, texts []string) {
	for _, item := range items {
		id, text := parts(item)
		ids, texts = append(ids, id), append(texts, text)
	}
	return ids, texts
}

// checkTasks wants an order with no cycle, in which no two tasks could write one file at once.
func (t Terms) checkTasks(tasks []wire.Task) (faults []error) {
	needs := map[string][]string{}
	for _, task := range tasks {
		needs[task.ID] = task.Needs
	}
	earlier := func(id string) (found []string) {
		for next := needs[id]; len(next) > 0; next = next[1:] {
			if !slices.Contains(found, next[0]) {
				found, next = append(found, next[0]), append(slices.Clip(next), needs[next[0]]...)
			}
		}
		return found
	}
	for i, task := range tasks {
		var fault error
		for _, path := range task.Paths {
			if fault = cmp.Or(fault, CheckPath(path)); path == Everything || !Within(path, t.Scope) {
				fault = cmp.Or(fault, fmt.Errorf("%q is not a file inside the run's scope (%s)", path, Listed(t.Scope)))
			}
		}
		for _, id := range task.Needs {
			if _, known := needs[id]; !known {
				fault = fmt.Errorf("it needs %q, which is not a task", id)
			}
		}
		before := earlier(task.ID)
		for _, other := range tasks[:i] {
			if Overlap(task.Paths, other.Paths) && !slices.Contains(before, other.ID) && !slices.Contains(earlier(other.ID), task.ID) {
				fault = fmt.Errorf("it shares a file with %s, so one must need the other", other.ID)
			}
		}
		if slices.Contains(before, task.ID) {
			fault = fmt.Errorf("its needs form a cycle, through %s", Listed(before))
		} else if len(task.Paths) == 0 {
			fault = errors.New("it has no paths")
		}
		if fault != nil {
			faults = append(faults, fmt.Errorf("tasks: %s: %w", task.ID, fault))
		}
	}
	return faults
}
