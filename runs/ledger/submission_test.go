package ledger

import (
	"fmt"
	"strings"
	"testing"

	"archipelago-terminal/api/wire"
)

func TestASubmissionIsRefusedWithItsCause(t *testing.T) {
	terms := Terms{Needs: []string{"tasks"}, Criteria: []wire.Criterion{{ID: "C1"}}, Scope: []string{"src"}}
	task := func(id, path string, needs ...string) wire.Task {
		return wire.Task{ID: id, Title: "t", Paths: []string{path}, Needs: needs, Criteria: []string{"C1"}}
	}
	for want, tasks := range map[string][]wire.Task{
		"": {
			task("A", "src/a"), task("B", "src/[id].vue"), task("C", "src/a", "D"), task("D", "src/d", "A"),
		},
		"form a cycle":           {task("A", "src/a", "C"), task("B", "src/b", "A"), task("C", "src/c", "B")},
		"not a task":             {task("A", "src/a", "Z")},
		"shares a file":          {task("A", "src/a"), task("B", "src/a")},
		"inside the run's scope": {task("A", "srcs/a")},
		"escapes":                {task("A", "src/../../a")},
		"is a pattern":           {task("A", "src/*.go")},
		"must be unique":         {task("A", "src/a"), task("A", "src/b")},
		"covers the criterion":   {{ID: "A", Title: "t", Paths: []string{"src/a"}}},
		"tasks is missing":       nil,
	} {
		err := terms.Check(wire.Submission{Summary: "s", Tasks: tasks})
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
