package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

// maxItems bounds each list of a submission.
const maxItems = 100

var plainID = pattern.New(`^[A-Za-z0-9][A-Za-z0-9._-]{0,31}$`)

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
	v := &vetting{Terms: t}
	if len(t.Needs) > 0 && strings.TrimSpace(s.Summary) == "" {
		v.fault("summary is missing")
	}
	v.require("criteria", len(s.Criteria))
	v.require("tests", len(s.Tests))
	v.require("tasks", len(s.Tasks))

	criterion := func(c wire.Criterion) item { return item{c.ID, c.Text} }
	v.list("criteria", convertAll(s.Criteria, criterion))
	v.list("tests", convertAll(s.Tests, criterion))
	v.covers("tests", convertAll(s.Tests, func(c wire.Criterion) string { return c.ID }))
	v.list("results", convertAll(s.Results, func(a wire.Assessment) item { return item{a.ID, a.Text} }))
	v.covers("results", convertAll(s.Results, func(a wire.Assessment) string { return a.ID }))
	v.list("findings", convertAll(s.Findings, func(c wire.Concern) item { return item{c.ID, c.Text} }))
	v.list("tasks", convertAll(s.Tasks, func(t wire.Task) item { return item{t.ID, t.Title} }))

	for _, a := range s.Results {
		if !slices.Contains([]wire.Result{wire.Met, wire.NotMet, wire.NotKnown}, a.Result) {
			v.fault("results: %s must be pass, fail or unknown", a.ID)
		} else if a.Result == wire.Met && a.Evidence == "" {
			v.fault("results: %s passes without an evidence file", a.ID)
		}
	}
	for _, f := range s.Findings {
		if !slices.Contains([]string{"low", "medium", "high", "critical"}, f.Severity) {
			v.fault("findings: the severity of %s must be low, medium, high or critical", f.ID)
		}
	}
	v.tasks(s.Tasks)
	return errors.Join(v.faults...)
}

// vetting gathers the faults of one submission.
type vetting struct {
	Terms
	faults []error
}

// item is an entry of any of a submission's lists.
type item struct{ id, text string }

func (v *vetting) fault(format string, args ...any) {
	v.faults = append(v.faults, fmt.Errorf(format, args...))
}

func (v *vetting) needs(field string) bool { return slices.Contains(v.Needs, field) }

func (v *vetting) require(field string, count int) {
	if v.needs(field) && count == 0 {
		v.fault("%s is missing", field)
	}
}

func (v *vetting) list(field string, items []item) {
	if len(items) > maxItems {
		v.fault("%s has over %d entries", field, maxItems)
		return
	}
	if len(items) > 0 && !v.needs(field) {
		v.fault("%s does not belong in this phase", field)
	}
	seen := map[string]bool{}
	for _, entry := range items {
		if !plainID().MatchString(entry.id) || seen[entry.id] {
			v.fault("%s: the id %q must be unique, of up to 32 letters, digits and dashes", field, entry.id)
		} else if strings.TrimSpace(entry.text) == "" {
			v.fault("%s: %s has no text or title", field, entry.id)
		}
		seen[entry.id] = true
	}
}

// covers wants a field to name every criterion, and nothing else.
func (v *vetting) covers(field string, ids []string) {
	known := convertAll(v.Criteria, func(c wire.Criterion) string { return c.ID })
	for _, id := range known {
		if v.needs(field) && !slices.Contains(ids, id) {
			v.fault("%s: nothing covers the criterion %s", field, id)
		}
	}
	for _, id := range ids {
		if len(known) > 0 && !slices.Contains(known, id) {
			v.fault("%s: %q is not a criterion", field, id)
		}
	}
}

// tasks wants an order with no cycle, in which no two tasks could write one file at once.
func (v *vetting) tasks(tasks []wire.Task) {
	var served []string
	order := taskOrder{}
	for _, task := range tasks {
		served = append(served, task.Criteria...)
		order[task.ID] = task.Needs
	}
	v.covers("tasks", served)
	if len(tasks) > maxItems {
		return
	}
	for i, task := range tasks {
		err := order.check(task, tasks[:i])
		if err == nil {
			err = v.checkPaths(task.Paths)
		}
		if err != nil {
			v.fault("tasks: %s: %w", task.ID, err)
		}
	}
}

func (t Terms) checkPaths(paths []string) error {
	if len(paths) == 0 {
		return errors.New("it has no paths")
	}
	for _, path := range paths {
		if err := CheckPath(path); err != nil {
			return err
		}
		if path == Everything || !Within(path, t.Scope) {
			return fmt.Errorf("%q is not a file inside the run's scope (%s)", path, Listed(t.Scope))
		}
	}
	return nil
}

// taskOrder holds what each task needs, by its id.
type taskOrder map[string][]string

// before returns all that a task needs, directly or not.
func (o taskOrder) before(id string) []string {
	var found []string
	queue := slices.Clone(o[id])
	for len(queue) > 0 {
		next := queue[0]
		queue = queue[1:]
		if !slices.Contains(found, next) {
			found = append(found, next)
			queue = append(queue, o[next]...)
		}
	}
	return found
}

func (o taskOrder) check(task wire.Task, others []wire.Task) error {
	before := o.before(task.ID)
	if slices.Contains(before, task.ID) {
		return fmt.Errorf("its needs form a cycle, through %s", Listed(before))
	}
	for _, other := range others {
		if !Overlap(task.Paths, other.Paths) {
			continue
		}
		if !slices.Contains(before, other.ID) && !slices.Contains(o.before(other.ID), task.ID) {
			return fmt.Errorf("it shares a file with %s, so one must need the other", other.ID)
		}
	}
	for _, id := range task.Needs {
		if _, known := o[id]; !known {
			return fmt.Errorf("it needs %q, which is not a task", id)
		}
	}
	return nil
}
