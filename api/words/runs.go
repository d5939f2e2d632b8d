package words

import (
	"fmt"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
)

// Printable keeps text's lines and tabs, and removes all that could control a terminal.
func Printable(text string) string {
	lines := strings.Split(strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\uFFFD"), "\n")
	for i, line := range lines {
		fields := strings.Split(line, "\t")
		for j := range fields {
			fields[j] = LogLine(fields[j])
		}
		lines[i] = strings.Join(fields, "\t")
	}
	return strings.Join(lines, "\n")
}

// Title turns a state, an outcome or a ruling into words.
func Title[T ~string](name T) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(string(name[:1])) + strings.ReplaceAll(string(name[1:]), "_", " ")
}

// Unconfined is what a run says of itself when it works outside the sandbox.
const Unconfined = "Unconfined: its agents and checks can reach all of this account's files and sign-ins."

// Policy says how a run's automatic approval is understood.
func Policy(p wire.Policy) string {
	phases := strings.Join(p.Phases, ", ")
	conditions := ""
	if len(p.Conditions) > 0 {
		conditions = " Your own conditions: " + strings.Join(p.Conditions, "; ")
	}
	switch {
	case phases == "":
		return "Off: every decision is yours."
	case p.Suspended != "":
		return "Stopped when " + p.Suspended + ". Set it again to carry on with: " + phases + "." + conditions
	}
	return "Approves " + phases + " when every check passes. " +
		"A failed or unknown check waits for you, as do the other phases." + conditions
}

// Gate says whether an agent has really run the hook that denies writes.
func Gate(attempts []wire.Attempt) string {
	calls, denied, ended := 0, 0, false
	for _, a := range attempts {
		calls, denied, ended = calls+a.HookCalls, denied+len(a.Denied), ended || a.Account != "" && a.Outcome != ""
	}
	switch {
	case calls > 0:
		const fired = "A real hook has fired (calls: %d, writes denied: %d). An audit follows every attempt."
		return fmt.Sprintf(fired, calls, denied)
	case ended:
		return "No hook has fired, so only the audit after each attempt guards the scope."
	}
	return "Whether a hook fires is known when the first attempt ends. An audit follows every attempt."
}

// Spending writes some tokens with their coverage.
func Spending(s wire.Spending) string {
	if s.Tokens == nil {
		return "Unknown"
	}
	return Tokens(s.Tokens.Total) + ", " + string(s.Coverage)
}

// Attempt names one.
func Attempt(a wire.Attempt) string {
	switch {
	case a.Condition != "":
		return fmt.Sprintf("%d. Your condition, for %s", a.Number, Title(a.Phase))
	case a.Account == "" && a.Phase == "land":
		return fmt.Sprintf("%d. The check, after the rebase", a.Number)
	case a.Account == "":
		return fmt.Sprintf("%d. The check", a.Number)
	}
	text := fmt.Sprintf("%d. %s, by %s", a.Number, strings.TrimSpace(Title(a.Phase)+" "+a.Task), a.Account)
	if a.Model != "" {
		text += " with " + a.Model
	}
	return text
}

// Decision says who decided what, or how a checkpoint stands without that.
func Decision(c wire.Checkpoint) string {
	text := "Sealed"
	if d := c.Decision; d != nil && d.Automatic {
		text = Title(d.Ruling) + " automatically"
	} else if d != nil {
		text = Title(d.Ruling) + " by you"
	}
	if c.Stale {
		return text + ", now void"
	}
	return text
}

// Mark says how a part of the source stands to a run's plan, or is empty.
func Mark(n wire.SourceNode) string {
	switch {
	case n.Planned && n.Changed:
		return "planned, changed"
	case n.Planned:
		return "planned"
	case n.Changed:
		return "changed"
	}
	return ""
}

// Graph says how much of the source a graph shows, and how fresh it is.
func Graph(g wire.SourceGraph, now time.Time) string {
	freshness := "Current"
	if g.Stale {
		freshness = "Stale: the files have changed since"
	}
	scanned := Ago(g.ScannedAt, now)
	return fmt.Sprintf("%d of %d parts of the source, read %s. %s.", len(g.Nodes), g.Total, scanned, freshness)
}
