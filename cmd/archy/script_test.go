package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/rogpeppe/go-internal/testscript"

	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// TestScripts runs each transcript in testdata against the real program, in a home of its own.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			home := testrig.NewHome(env.T().(testing.TB))
			env.Defer(home.KillAll)
			env.Vars = append(env.Vars, home.Env()...)
			env.Vars = append(env.Vars, "ARCHY="+home.Program, "TAB=\t", "ESC=\x1b", "LF=\n")
			env.Values["test"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "await": await, "field": field, "keep": keep,
			"alive": alive, "sql": runSQL, "needs-mounts": needsMounts,
		},
	})
}

func testOf(ts *testscript.TestScript) testing.TB { return ts.Value("test").(testing.TB) }

// exits CODE PROGRAM ARG... expects a failure with that code, a reason, and nothing on standard output.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(failure.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if ts.ReadFile("stdout") != "" || ts.ReadFile("stderr") == "" {
		ts.Fatalf("a failure belongs on standard error alone")
	}
}

// await PATTERN PROGRAM ARG... runs a program until its output matches.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	testrig.Eventually(testOf(ts), func() error {
		if err := ts.Exec(args[1], args[2:]...); err != nil || !pattern.MatchString(ts.ReadFile("stdout")) {
			printed := ts.ReadFile("stdout") + ts.ReadFile("stderr")
			return fmt.Errorf("%q does not print %s in:\n%s", args[1:], args[0], printed)
		}
		return nil
	})
}

// lookUp follows a path such as 0.name through the JSON on standard output. # is an array's length.
func lookUp(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(path, ".") {
		found := false
		switch holder := value.(type) {
		case map[string]any:
			value, found = holder[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i < len(holder) {
				value, found = holder[i], true
			} else {
				value, found = len(holder), key == "#"
			}
		}
		if !found {
			ts.Fatalf("the output has no %s", path)
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	text, _ := json.Marshal(value)
	return string(text)
}

// field PATH VALUE checks a part of the JSON on standard output.
func field(ts *testscript.TestScript, negated bool, args []string) {
	if got := lookUp(ts, args[0]); (got == args[1]) == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// keep PATH VARIABLE stores a part of it.
func keep(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[1], lookUp(ts, args[0])) }

// alive PID checks the process table.
func alive(ts *testscript.TestScript, negated bool, args []string) {
	pid, err := strconv.Atoi(args[0])
	ts.Check(err)
	// A process lets go of its lock and its sockets a moment before it exits.
	testrig.Eventually(testOf(ts), func() error {
		if _, found := proc.Read(pid); found == negated {
			return fmt.Errorf("process %d alive: %v", pid, found)
		}
		return nil
	})
}

// sql FILE STATEMENT changes a database.
func runSQL(ts *testscript.TestScript, _ bool, args []string) {
	db := sqlx.MustOpen("sqlite", ts.MkAbs(args[0]))
	_, err := db.Exec(args[1])
	ts.Check(errors.Join(err, db.Close()))
}

// needs-mounts skips the script where an account cannot have a small disk of its own, except in CI.
func needsMounts(ts *testscript.TestScript, _ bool, _ []string) {
	t := testOf(ts)
	err := exec.Command(testrig.Need(t, "unshare"), "-rm", "mount", "-t", "tmpfs", "none", t.TempDir()).Run()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("user namespaces cannot mount here: %v", err)
	}
	ts.Check(err)
}
